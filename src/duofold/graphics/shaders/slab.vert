#include pose.glsl
#include slab.glsl

in vec3 position;
in vec4 extra;

out vec3 onHull;  // in the part's axes, as are the eye and the planes
out float pixel;
flat out vec3 eyeInPart;
flat out vec4 clipA;
flat out vec4 clipB;
flat out mat3 worldFromPart;
flat out vec3 originInWorld;

const vec4 NO_PLANE = vec4(0.0, 0.0, 0.0, 1e3);

// What is sunk into another part is cut off at that part's surface when the eye can see the surface. When it cannot,
// the other part is drawn later and covers it.
vec4 seen(vec4 plane) {
    return dot(plane, vec4(eyeInPart, 1.0)) > 0.0 ? plane : NO_PLANE;
}

vec4 hingeWall(int side, mat4 deviceFromPart) {
    vec3 outward = -deviceFromMount[side][0].xyz;
    return vec4(outward, -dot(outward, deviceFromMount[side][3].xyz)) * deviceFromPart;
}

void main() {
    mat4 deviceFromPart = deviceFromMount[int(mount)] * mountFromPart;
    eyeInPart = intoFrame(deviceFromPart, eye);
    pixel = pixelAt((deviceFromPart * vec4(position, 1.0)).xyz);

    // The hull grows by the pixels that its outline touches. Round a display it is only a ring, which widens at a
    // slant until it reaches under the face's soft edge.
    float slant = max(abs(eyeInPart.z - position.z) / length(eyeInPart), 1e-4);
    onHull = position + extra.xyz * (0.75 * pixel);
    onHull.xy *= 1.0 - extra.w * min(2.0 * pixel / (slant * halfSize.x), 1.0);
    gl_Position = clipPosition((deviceFromPart * vec4(onHull, 1.0)).xyz);

    bool spine = mount == 2.0;
    clipA = spine ? seen(hingeWall(0, deviceFromPart)) : stands > 0.0 ? seen(vec4(0.0, 0.0, 1.0, stands)) : NO_PLANE;
    clipB = spine ? seen(hingeWall(1, deviceFromPart)) : NO_PLANE;
    worldFromPart = mat3(worldFromDevice) * mat3(deviceFromPart);
    originInWorld = mat3(worldFromDevice) * deviceFromPart[3].xyz;
}
