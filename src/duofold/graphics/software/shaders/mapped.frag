// display.frag for a panel's interior, where the picture is wholly fixed to it and the first zone holds all its blur.
// The loop ends early, so a pixel pays only for those of its eight lookups that differ.
#include display_fragment.glsl
#include zone.glsl

void main() {
    Footprint f = footprint(mapping.xy, mapping.w);
    Pair pair = levelsInZone(f.sigma);
    float taps = f.stride == vec2(0.0) ? 1.0 : 4.0, lookups = f.sigma > 0.0 ? 2.0 * taps : taps, i = 0.0;
    vec4 lower = vec4(0.0), upper = vec4(0.0);
    do {
        bool first = i < taps;
        vec4 texel = level(first ? pair.lower : pair.upper, mapping.xy + (i - (first ? 0.5 : 1.5) * taps + 0.5) * f.stride);
        lower += first ? texel : vec4(0.0);
        upper += first ? vec4(0.0) : texel;
    } while (++i < lookups);
    vec3 picture = withCrease(between(pair, lower / taps, upper / taps), 1.0) * panelShape.z;
    colour = vec4(withReflected(picture, sheen(0.0)), 1.0);
}
