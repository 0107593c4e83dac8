// The light that one flat panel of a display throws on the floor.
#include floor.glsl
#include pyramid_block.glsl

in vec4 fromPanel;
flat in vec4 floorNormal;
flat in vec4 panelShape;
flat in vec4 pictureUnits;
flat in vec3 centre;

#include pyramid.glsl

out vec4 colour;

// One edge's term of Lambert's formula for the irradiance from a polygon. `a` and `b` point to the edge's ends.
float edgeTerm(vec3 a, vec3 b) {
    vec3 normal = cross(a, b);
    float sine = length(normal) + 1e-6;
    return atan(sine, dot(a, b)) / sine * dot(normal, floorNormal.xyz);
}

void main() {
    vec3 p = fromPanel.xyz, x = vec3(panelShape.x, 0.0, 0.0), y = vec3(0.0, panelShape.y, 0.0);
    vec3 a = normalize(x + y - p), b = normalize(x - y - p), c = normalize(-x - y - p), d = normalize(y - x - p);
    float irradiance = max(edgeTerm(a, b) + edgeTerm(b, c) + edgeTerm(c, d) + edgeTerm(d, a), 0.0) / 6.2832;

    // The colour is that of the picture near the floor point, and nearer the middle from farther away.
    vec2 nearest = clamp(p.xy, -panelShape.xy, panelShape.xy);
    float gap = length(p - vec3(nearest, 0.0)), left = max(1.0 - gap / GLOW_REACH, 0.0);
    nearest *= (0.5 + 0.3 * left) / panelShape.xy;
    vec3 light = blurred(levelsAround(90.0), vec2(panelShape.z + panelShape.w * nearest.x, 0.5 - 0.5 * nearest.y));
    float lit = smoothstep(0.0, 3.0 + 0.25 * gap, p.z) * smoothstep(0.0, 3.0 + 0.3 * gap, fromPanel.w);
    light *= 0.6 * floorNormal.w * sqrt(irradiance) * left * left * lit;
    light = max(light + dither(centre), 0.0);
    colour = vec4(light, max(light.r, max(light.g, light.b)));
}
