#include frame.glsl
#include slab_part.glsl

in vec3 position;

out vec2 fromFitting;
flat out vec4 shape;  // half the outline's size, its corners' reach, and the shadow's

void main() {
    mat4 deviceFromPart = deviceFromMount[int(mount)] * mountFromPart;
    shape = vec4(halfSize, reach.x, 1.3 * stands);
    // The lights are overhead, so the shadow drops.
    vec2 drop = -0.4 * stands * (vec4(0.0, 1.0, 0.0, 0.0) * worldFromDevice * deviceFromPart).xy;
    fromFitting = position.xy * (halfSize + shape.w);
    gl_Position = clipPosition((deviceFromPart * vec4(fromFitting + drop, -stands, 1.0)).xyz);
}
