// What is cut into or set in a half's frame, each as the share of a pixel that it covers. Points are in the slab's axes.

// `blur` is a pixel's size there.
float antennaBand(vec3 p, float blur) {
    const vec2 BANDS = vec2(HALF_WIDTH, HEIGHT) / 2.0 - max(CORNER_REACH, 12.0) - vec2(2.65, 2.4);  // just past the corner
    float across = abs(p.y) > HEIGHT / 2.0 - 8.0 ? p.x - BANDS.x : abs(p.y) - BANDS.y;
    return coverage(0.45 - abs(across), blur) * min(0.9 / blur, 1.0) * step(0.0, p.x);
}

// The port and the speaker holes at (x, z) on the bottom wall, of which the pixel spans `span`.
float opening(vec2 at, vec2 span, bool still) {
    const float PITCH = 2.3, HOLE = 0.62;
    vec2 q = vec2(abs(at.x + 3.0), at.y + PORT_DEPTH), row = still ? vec2(4.0, 7.0) : vec2(0.0, 3.0);
    bool port = still && q.x < PORT_WIDTH * 0.75;
    float inRow = coverage(PITCH * (0.5 + min(q.x / PITCH - row.x + (still ? 0.0 : 9.0), row.y - q.x / PITCH)), span.x);
    q.x = port ? max(q.x - (PORT_WIDTH - PORT_HEIGHT) / 2.0, 0.0) : q.x - PITCH * clamp(floor(q.x / PITCH + 0.5), row.x, row.y);
    // At a graze an opening is thinner than a pixel, so it is drawn as large as one, and that much fainter.
    float radius = port ? PORT_HEIGHT / 2.0 : HOLE;
    vec2 squeeze = min(1.6 * radius / span, 1.0), size = span * squeeze;
    float one = squeeze.x * coverage(radius - length(q * squeeze), max(size.x, size.y));
    // Holes that are less than two pixels apart would beat against the pixels, so they merge into an even stripe.
    float stripe = inRow * (1.5708 * HOLE / PITCH) * coverage(HOLE - abs(q.y * squeeze.y), size.y);
    return squeeze.y * mix(one, stripe, port ? 0.0 : clamp(4.0 * span.x / PITCH - 1.4, 0.0, 1.0));
}

// A dark seal lines the hinge, out to the end of the half's corners there, and back to its rear bevel.
float seal(float pastCorner, float pastBevel, float pixel) {
    return min(coverage(-pastCorner, pixel), coverage(-pastBevel, pixel));
}
