// What polished glass mirrors: a row of tilted soft boxes, each with one hard edge, from which it fades to the next.

// The linear light that glass reflects, where `sheen` is the place in that row and the reflectance.
float softBox(vec2 sheen, float softness) {
    float t = fract(sheen.x), left = 1.0 - t;
    return sheen.y * (0.07 + left * left * left * min(t * (1.0 / softness), 1.0));
}

// An encoded colour with linear `light` reflected over it. White stays white.
vec3 withReflected(vec3 colour, float light) {
    return sqrt(colour * colour * (1.0 - light) + light);
}
