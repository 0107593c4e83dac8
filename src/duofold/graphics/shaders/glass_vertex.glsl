// How flat glass lies to the camera and the soft boxes.

// The cosine of the angle at which the camera sees a surface, and from 0 to 1 how far that is from square on.
vec2 incidence(vec3 normal) {
    float facing = abs(dot(normal, reflectedVector(forward)));
    return vec2(facing, smoothstep(0.03, 0.26, sqrt(max(1.0 - facing * facing, 0.0))));
}

// glass.glsl's `sheen`. The place is linear in the point, so it interpolates exactly, and it slides as the glass turns.
vec2 sheenAt(vec3 point, vec3 normal) {
    vec3 across = 0.92 * right + 0.39 * up;
    float place = 0.86 + dot(point, across) / (2.2 * HALF_WIDTH) + 0.9 * asin(0.999 * dot(normal, across));
    // Fresnel's rise toward a graze, held well below a real one's so that a picture still shows through it.
    float grazing = 1.0 - incidence(normal).x;
    return vec2(place, 0.034 + 0.12 * grazing * grazing);
}
