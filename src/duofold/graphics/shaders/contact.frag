// The contact shadow round a fitting, on the surface that carries it.
#include outline.glsl

in vec2 fromFitting;
flat in vec4 shape;

out vec4 colour;

void main() {
    float near = clamp(1.0 - outline(fromFitting, shape.xy, shape.zz, vec2(0.0)).z / shape.w, 0.0, 1.2);
    colour = vec4(0.0, 0.0, 0.0, 0.17 * near * near);
}
