// The environment that the hardware reflects: soft boxes and black flags, in linear light.

float softStep(float x, float sharpness) {
    float s = clamp(0.5 + x * sharpness, 0.0, 1.0);
    return s * s * (3.0 - 2.0 * s);
}

// A strip of light from `a` to `b`. Softening spreads it without adding light, so a highlight never sparkles.
float stripLight(float x, float a, float b, float sharpness) {
    return softStep(x - a, sharpness) - softStep(x - b, sharpness);
}

// The light that arrives at `point` from `direction`, with y up and z toward the camera, averaged over an angle of `spread`.
// Past an angle that holds several lights, only their mean is left.
float environment(vec3 point, vec3 direction, float spread) {
    // The lights stand at a finite distance, so that their reflections run along a straight edge as it moves.
    vec3 r = normalize(direction + point * 0.00435);
    float sharpness = inversesqrt(0.035 + spread * spread), gentle = inversesqrt(0.25 + spread * spread);
    float walls = stripLight(r.y, -0.34, 0.48, gentle), across = r.x + 0.38 * r.y;
    float key = stripLight(across, -0.80, -0.47, sharpness), fill = stripLight(across, -0.04, 0.26, sharpness);
    float rim = stripLight(r.x - 0.35 * r.y, 0.62, 0.82, sharpness);
    float ceiling = softStep(r.y - 0.68, sharpness), floorLight = softStep(-0.60 - r.y, gentle);
    float front = 0.15 + walls * (2.6 * key + 2.1 * rim + 1.0 * fill) + ceiling * (1.0 + 1.3 * fill - 0.9 * r.x);
    front += floorLight * (0.20 + 0.42 * ambient.x) * (1.0 + 0.9 * key + 0.6 * fill);
    // Behind the device: dark flags that draw its outline on a light background, and rim lights for a dark one.
    float behind = mix(0.75, 0.19, ambient.x) + 0.6 * ceiling + 1.1 * walls * key + 0.25 * floorLight;
    return mix(front, behind, softStep(-0.40 - r.z, gentle));
}

// Display values for linear light, with a shoulder so that highlights keep their shape.
vec3 toneMap(vec3 light) {
    return sqrt(light * inversesqrt(1.0 + 0.85 * light * light));
}
