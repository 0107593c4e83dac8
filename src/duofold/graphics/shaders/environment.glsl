// The environment that the hardware reflects: soft boxes and black flags, in linear light.

float beyond(float x, float sharpness) {
    float s = clamp(0.5 + x * sharpness, 0.0, 1.0);
    return s * s * (3.0 - 2.0 * s);
}

// A strip of light from `a` to `b`. Softening spreads it without adding light, so a highlight never sparkles.
float strip(float x, float a, float b, float sharpness) {
    return beyond(x - a, sharpness) - beyond(x - b, sharpness);
}

// From 0 to 1: a slanted band of light that passes over the device.
float sweepAt(vec3 point, vec4 lights) {
    float off = (point.x + 0.45 * point.y) * (3.0 / HALF_WIDTH) - lights.w, band = max(1.0 - off * off, 0.0);
    return band * band;
}

// The light that arrives at `point` from `direction`, with y up and z toward the camera, averaged over an angle of
// `spread`. Past an angle that holds several lights, only their mean is left. `lights` is from lightsFor.
float environment(vec3 point, vec3 direction, float spread, vec4 lights, float sweep) {
    // The lights stand at a finite distance, so that their reflections run along a straight edge as it moves.
    vec3 r = normalize(direction + point * 0.00435);
    float sharpness = inversesqrt(0.035 + spread * spread), gentle = inversesqrt(0.25 + spread * spread);
    float walls = strip(r.y, -0.34, 0.48, gentle), across = r.x + 0.38 * r.y;
    float key = strip(across, -0.80, -0.47, sharpness), fill = strip(across, -0.04, 0.26, sharpness);
    float rim = strip(r.x - 0.35 * r.y, 0.62, 0.82, sharpness);
    float ceiling = beyond(r.y - 0.68, sharpness), ground = beyond(-0.60 - r.y, gentle);
    float front = 0.15 + lights.x * (walls * (2.6 * key + 2.1 * rim + 1.0 * fill) + ceiling * (1.0 + 1.3 * fill - 0.9 * r.x));
    front += ground * lights.y * (1.0 + 0.9 * key + 0.6 * fill);
    float behind = lights.z + 0.7 * ceiling + 1.1 * walls * key + 0.25 * ground;
    return mix(front, behind, beyond(-0.40 - r.z, gentle)) + sweep * (3.6 + 3.0 * fill + 1.4 * r.y);
}

// Display values for linear light, with a shoulder so that highlights keep their shape.
vec3 toneMap(vec3 light) {
    return sqrt(light * inversesqrt(1.0 + 0.85 * light * light));
}
