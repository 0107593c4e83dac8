// What every program knows of the frame. Lengths are millimetres in the device's axes, unless a name says otherwise.
// uniforms.py fills this block by name. Only vertex shaders read it, and hand on what fragment shaders need.
layout(std140) uniform Frame {
    mat4 deviceFromMount[3];  // the still half, the leaf and the spine
    mat4 worldFromDevice;
    vec3 eye;
    float theta;              // the fold: 0 is flat and π closed
    vec3 right;
    float frameWidth;         // half of what every canvas shows, at unit depth
    vec3 up;
    float frameHeight;
    vec3 forward;
    float pictureZ;
    vec4 pictureRect[2];      // left, top, width and height of the inner picture and of the cover's
    vec2 pictureBounds;       // the x outside which the picture is black
    float blackEdges;         // 1: black above and below the picture; 0: its edge colour continues
    float surfaceMapping;     // from 0, the shared projection, to 1, pictures fixed to the displays
    vec3 eyeInLeaf;
    float focusZ;             // the focus plane, in the leaf's axes
    vec2 gain;                // of the inner display and of the cover
    float edgeSigma;          // σ at the free edge
    float blurExponent;
    vec2 coverWindow;         // the part of its picture's width that the cover shows when surface-mapped
    float leafDim;            // what the leaf's inner face loses at the free edge
    float fade;
    vec4 shadowRect;          // x and z from, x and z to, in the world's axes
    float floorY;
    float glare;              // from 0 to 1: how much the displays' glass reflects
    float backgroundLight;    // the background's linear brightness, which the metal reflects
    float sweep;              // where the sweeping light is, from left to right; at −1 and 1 it is off the device
    float aperture;           // the angle that the lens spans, seen from what is in focus
    float focusDepth;
    vec2 lensShift;           // how far the picture moves right and up, at unit depth
    float altitude;           // how far the device would drop to rest on the floor
    float shadowReach;
};

// Half the canvas in pixels, the focal length in pixels, and 1 where the first row is the bottom one (else −1).
uniform vec4 view;

// From (x, y, 1) in pixels to the ray at unit depth. It depends on no surface, so overlapping displays agree exactly.
mat3 rayFromPixel() {
    vec3 x = right / view.z, y = up * view.w / view.z;
    return mat3(x, y, forward - lensShift.x * right - lensShift.y * up - view.x * x - view.y * y);
}

vec3 toLocal(mat4 outerFromLocal, vec3 point) {
    return (point - outerFromLocal[3].xyz) * mat3(outerFromLocal);
}

// A MIRRORED program draws the device's image in the floor. For any other, these two change nothing.
vec3 reflectedVector(vec3 v) {
#ifdef MIRRORED
    v = reflect(v, toLocal(worldFromDevice, worldFromDevice[3].xyz + vec3(0.0, 1.0, 0.0)));
#endif
    return v;
}

vec3 reflected(vec3 point) {
#ifdef MIRRORED
    vec3 onFloor = toLocal(worldFromDevice, vec3(0.0, floorY, 0.0));
    point = onFloor + reflectedVector(point - onFloor);
#endif
    return point;
}

vec4 clipPosition(vec3 point) {
    const float NEAR = 1.0;
    vec3 v = reflected(point) - eye;
    float depth = dot(v, forward);
    vec2 across = vec2(dot(v, right), dot(v, up)) + lensShift * depth;
    return vec4(vec2(across.x, across.y * view.w) * view.z / view.xy, depth - 2.0 * NEAR, depth);
}

// The size of a pixel at a point.
float pixelAt(vec3 point) {
    return max(dot(reflected(point) - eye, forward), 1.0) / view.z;
}

// The circle of confusion at a point: signed, so that it is linear. A mirror floor is a little rough, and adds to it.
float defocusAt(vec3 point) {
    return aperture * (dot(point - eye, forward) - focusDepth) + 0.025 * distance(point, reflected(point));
}
