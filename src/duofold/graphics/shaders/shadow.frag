// The floor darkens with its nearness to either half: a tight contact shadow inside a wide, soft one.

in vec3 inStill;
in vec3 inLeaf;
flat in vec3 centre;  // of the canvas, and which way is up

out vec4 colour;

// From 1 at a half to 0 at the shadow's reach.
float nearness(vec3 p) {
    vec2 q = max(vec2(p.x - HALF_WIDTH, abs(p.y) - HEIGHT / 2.0) + CORNER_RADIUS, 0.0);
    vec3 gap = vec3(length(q) - CORNER_RADIUS, -p.x, abs(p.z + THICKNESS / 2.0) - THICKNESS / 2.0);
    vec3 outside = clamp(gap * (1.0 / SHADOW_REACH), 0.0, 1.0);
    return clamp(1.0 - length(outside), 0.0, 1.0);
}

void main() {
    float a = nearness(inStill), b = nearness(inLeaf);
    float near = max(a, b), other = min(a, b);
    float wide = near * near * (0.6 + 0.4 * near), tight = wide * wide;
    tight *= tight;
    float alpha = 0.22 * wide + 0.34 * tight * tight + 0.10 * other * other * near * (1.0 - near);
    // Interleaved gradient noise, of under one level, breaks up the bands.
    float noise = fract(52.9829189 * fract(dot(gl_FragCoord.xy - centre.xy, vec2(0.06711056, 0.00583715 * centre.z))));
    colour = vec4(0.0, 0.0, 0.0, max(alpha + (noise - 0.5) * (0.9 / 255.0), 0.0));
}
