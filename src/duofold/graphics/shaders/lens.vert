#include frame.glsl

// A lens: model/parts.py's Lens.
layout(std140) uniform Part {
    mat4 mountFromPart;
    float radius;
    float mount;
    float isCamera;
    float isFlash;  // a lens that is neither lies under the display
};

in vec3 position;

out vec2 onDisc;  // 1 at the rim
out vec3 sight;
flat out vec2 kind;

void main() {
    mat4 deviceFromPart = deviceFromMount[int(mount)] * mountFromPart;
    kind = vec2(isCamera, isFlash);
    onDisc = position.xy * 1.12;
    vec3 local = vec3(onDisc * radius, 0.0);
    sight = local - toLocal(deviceFromPart, eye);
    gl_Position = clipPosition((deviceFromPart * vec4(local, 1.0)).xyz);
}
