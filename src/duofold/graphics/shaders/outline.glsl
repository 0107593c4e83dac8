// Distance and direction from a box's inner corner, for a point q measured outward from it. Negative inside.
vec3 fromCorner(vec2 q) {
    float inside = min(max(q.x, q.y) - 1e-3, 0.0);
    vec2 m = max(q - inside, 0.0);
    float size = length(m);
    return vec3(m * (1.0 / size), size + inside);
}

// The outward normal and signed distance of a rounded outline about the origin: model/outline.py, as a field.
// `reach` and `bulge` hold the corners' figures at +x and at −x. The distance is at most 2% too large.
vec3 outline(vec2 p, vec2 halfSize, vec2 reach, vec2 bulge) {
    vec2 corner = p.x > 0.0 ? vec2(reach.x, bulge.x) : vec2(reach.y, bulge.y);
    vec3 c = fromCorner(abs(p) - halfSize + corner.x);
    float s = 2.0 * c.x * c.y, s2 = s * s;
    float lean = corner.y * (1.0 / CORNER_REACH) * s * (4.0 * CORNER_A + 8.0 * CORNER_B * s2) * (c.x * c.x - c.y * c.y);
    vec2 normal = c.xy + lean * vec2(c.y, -c.x);
    return vec3(p.x < 0.0 ? -normal.x : normal.x, p.y < 0.0 ? -normal.y : normal.y,
                c.z - corner.x - corner.y * s2 * (CORNER_A + CORNER_B * s2));
}

// The share of a pixel inside an edge that lies `depth` beyond its centre.
float coverage(float depth, float pixel) {
    return clamp(0.5 + depth / pixel, 0.0, 1.0);
}
