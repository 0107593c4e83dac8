// A lens: model/parts.py's Lens.
layout(std140) uniform Part {
    mat4 mountFromPart;
    float radius;
    float mount;
    float isCamera;
    float isFlash;  // a lens that is neither lies under the display
};
