// Places a vertex of a slab's hull, and describes the slab to the fragment shader.
#define VARYING out
#include frame.glsl
#include slab_varyings.glsl

// A piece of hardware: model/parts.py's Slab.
layout(std140) uniform Part {
    mat4 mountFromPart;
    vec4 frontMaterial;
    vec4 backMaterial;
    vec4 rimMaterial;
    vec2 halfSize;
    vec2 reach;
    vec2 bevel;
    float bulge;
    float depth;
    float mount;
    float stands;
};

in vec3 position;
in vec4 extra;

const vec4 NO_PLANE = vec4(0.0, 0.0, 0.0, 1e3);

// What is sunk into another part is cut off at that part's surface when the eye can see the surface: the spine by a
// plane, and a fitting by its depth. When the eye cannot, the other part is drawn later and covers it.
vec4 seen(vec4 plane) {
    return dot(plane, vec4(slabEye.xyz, 1.0)) > 0.0 ? plane : NO_PLANE;
}

vec4 hingeWall(int side, mat4 deviceFromPart) {
    vec3 outward = -deviceFromMount[side][0].xyz;
    return vec4(outward, -dot(outward, deviceFromMount[side][3].xyz)) * deviceFromPart;
}

void placeVertex() {
    mat4 deviceFromPart = deviceFromMount[int(mount)] * mountFromPart;
    slabEye = vec4(toLocal(deviceFromPart, eye), depth);
    float pixel = pixelAt((deviceFromPart * vec4(position, 1.0)).xyz);

    // The hull grows by the pixels that its outline touches. Round a display it is only a ring, which widens at a
    // slant until it reaches under the panel's soft edge.
    float slant = max(abs(slabEye.z - position.z) / length(slabEye.xyz), 1e-4);
    onHull = vec4(position + extra.xyz * (0.6 * pixel), pixel);
    onHull.xy *= 1.0 - extra.w * min((0.1 + 1.7 * pixel / slant) / halfSize.x, 1.0);
    gl_Position = clipPosition((deviceFromPart * vec4(onHull.xyz, 1.0)).xyz);

    bool spine = mount == 2.0 && rimMaterial.a == 1.0;  // the seals on its mount are drawn before both halves
    clipA = spine ? seen(hingeWall(0, deviceFromPart)) : NO_PLANE;
    clipB = spine ? seen(hingeWall(1, deviceFromPart)) : NO_PLANE;
    if (stands > 0.0 && slabEye.z > -stands) slabEye.w = min(depth, stands + 0.5 * pixel);
    slabShape = vec4(halfSize, reach);
    slabRim = vec4(bevel, bulge, mount);
    // The lights turn with the camera, as if the device stood on a turntable, so that every side is lit as well.
    vec3 r = mat3(worldFromDevice) * right;
    mat4 lightsFromWorld = mat4(mat3(r.x, 0.0, -r.z, 0.0, 1.0, 0.0, r.z, 0.0, r.x));
    toLights = mat3x4(transpose(lightsFromWorld * worldFromDevice * deviceFromPart));
    rimSurface = rimMaterial;
    faceSurface = slabEye.z > -depth / 2.0 ? frontMaterial : backMaterial;
    ambient = vec2(backgroundLight, stands > 0.0 ? 0.45 : 0.0);
}
