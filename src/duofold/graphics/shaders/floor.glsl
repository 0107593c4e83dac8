// The way to a half from a point in its axes, along each axis.
vec3 gapTo(vec3 p) {
    vec2 q = max(vec2(p.x - HALF_WIDTH, abs(p.y) - HEIGHT / 2.0) + CORNER_RADIUS, 0.0);
    return max(vec3(length(q) - CORNER_RADIUS, -p.x, abs(p.z + THICKNESS / 2.0) - THICKNESS / 2.0), 0.0);
}

// Interleaved gradient noise, of under one level, which breaks up bands. `centre` is the canvas's, and which way is up.
float dither(vec3 centre) {
    float noise = fract(52.9829189 * fract(dot(gl_FragCoord.xy - centre.xy, vec2(0.06711056, 0.00583715 * centre.z))));
    return (noise - 0.5) * (0.9 / 255.0);
}
