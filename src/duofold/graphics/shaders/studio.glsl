// The studio that the hardware reflects: soft boxes and black flags, in linear light.

// A strip of light from `a` to `b`. Softening spreads it without adding light, so a highlight never sparkles.
float strip(float x, float a, float b, float soft) {
    vec2 s = clamp(0.5 + (x - vec2(a, b)) / soft, 0.0, 1.0);
    s *= s * (3.0 - 2.0 * s);
    return s.x - s.y;
}

// The light that arrives at `point` from `direction`, both in the world's axes, averaged over an angle of `spread`.
float studio(vec3 point, vec3 direction, float spread) {
    // The lights stand at a finite distance, so that their reflections run along a straight edge as it moves.
    vec3 r = normalize(direction + point / 260.0);
    float soft = 0.22 + spread;
    float walls = strip(r.y, -0.45, 0.62, soft + 0.25);
    float key = strip(r.x + 0.25 * r.y, -0.86, -0.42, soft), rim = strip(r.x - 0.3 * r.y, 0.55, 0.84, soft);
    float fill = strip(r.x + 0.35 * r.y, -0.06, 0.26, soft + 0.1);
    float behind = cover(-0.45 - r.z, soft + 0.3);
    float ceiling = cover(r.y - 0.62, soft + 0.1), ground = cover(-0.5 - r.y, soft + 0.35);
    float front = 0.10 + walls * (2.3 * key + 1.7 * rim + 0.75 * fill) + 1.7 * ceiling + (0.16 + 0.5 * groundLight) * ground;
    return mix(front, 0.14 + 0.30 * groundLight + 0.5 * (key + ceiling), behind);
}

// Display values for linear light, with a shoulder so that highlights keep their shape.
vec3 develop(vec3 light) {
    return sqrt(light * inversesqrt(1.0 + 0.8 * light * light));
}
