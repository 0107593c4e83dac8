// The floor darkens with its nearness to either half: a tight contact shadow inside a wide, soft one.
#include floor.glsl

in vec3 inStill;
in vec3 inLeaf;
in float falloff;
flat in vec4 centre;
flat in vec2 spread;

out vec4 colour;

// From the shadow's strength at a half to 0 at the shadow's reach. A device in the air hides less of the sky from the
// floor under its ends than under its middle; without that, the shadow of one seen end-on would be a box.
float nearness(vec3 p) {
    return spread.y * (1.0 - falloff * falloff) * clamp(1.0 - length(gapTo(p)) * spread.x, 0.0, 1.0);
}

void main() {
    float a = nearness(inStill), b = nearness(inLeaf);
    float near = max(a, b), other = min(a, b);
    float wide = near * near * (0.6 + 0.4 * near), tight = wide * wide;
    tight *= tight;
    float alpha = 0.22 * wide + 0.34 * tight * tight + 0.10 * other * other * near * (1.0 - near);
    colour = vec4(0.0, 0.0, 0.0, max(alpha + dither(centre.xyz), 0.0));
}
