// One half of the inner display, as the other mirrors it.
#include pyramid_block.glsl

in vec2 onHalf;
flat in vec4 seenFrom;
flat in vec4 otherHalf;
flat in vec4 pictureUnits;

#include pyramid.glsl

out vec4 colour;

void main() {
    vec3 ray = vec3(onHalf - seenFrom.xy, seenFrom.z);
    float t = onHalf.x / max(-dot(ray.xz, otherHalf.xy), 1e-3);
    vec2 hit = t * vec2(ray.z, otherHalf.x * ray.y) + vec2(0.0, onHalf.y);
    float travel = min(t * otherHalf.x * length(ray), 2.0 * HALF_WIDTH);
    const vec2 SIGMAS = vec2(INTERREFLECTION_SIGMAS);
    vec3 mirrored = blurred(levelsAround(mix(SIGMAS.x, SIGMAS.y, travel / (2.0 * HALF_WIDTH))), 0.5 + 0.5 * hit / vec2(otherHalf.z, -otherHalf.w));

    vec2 inside = smoothstep(0.0, 2.0 + 0.1 * travel, abs(otherHalf.zw) - abs(hit));
    float onGlass = smoothstep(0.0, 1.5, otherHalf.w + 1.5 - abs(onHalf.y)) * smoothstep(0.4, 1.0, onHalf.x / BEND_LENGTH);
    float fading = max(1.0 - onHalf.x / (abs(otherHalf.z) - CORNER_RADIUS), 0.0);
    mirrored *= seenFrom.w * inside.x * inside.y * onGlass * fading * smoothstep(0.0, 0.5, otherHalf.x);
    colour = vec4(mirrored, max(mirrored.r, max(mirrored.g, mirrored.b)));
}
