// A camera's lens, as rings and glints at different depths behind the glass; the flash; the under-display camera.
#include outline.glsl

in vec2 onDisc;
in vec3 sight;
flat in vec2 kind;  // 1 in x for a camera, in y for the flash

out vec4 colour;

float glint(vec2 offset, float size, float pixel) {
    float spread = size * size + 0.3 * pixel * pixel;
    return size * size / spread * exp(-dot(offset, offset) / spread);
}

void main() {
    float r = length(onDisc), pixel = max(length(vec2(dFdx(r), dFdy(r))), 0.7 * length(dFdy(onDisc)));
    vec2 slant = normalize(sight).xy * 0.42;  // how far the view shifts for each radius of depth, after refraction
    vec2 barrel = onDisc + 0.35 * slant, element = onDisc + 0.8 * slant;
    float b = length(barrel), e = length(element);
    float sweep = 0.5 - 0.5 * dot(barrel, vec2(0.6, 0.8)) / max(b, 1e-3);

    vec3 lens = vec3(0.02);
    lens += coverage(0.70 - b, pixel) * vec3(0.030, 0.032, 0.040) * (0.4 + 1.4 * sweep * sweep);
    lens += (coverage(0.72 - b, pixel) - coverage(0.67 - b, pixel)) * (0.035 + 0.09 * sweep * sweep);
    vec3 coating = mix(vec3(0.010, 0.014, 0.040), vec3(0.050, 0.075, 0.185), smoothstep(0.1, 0.46, e) * (1.15 - sweep));
    coating += vec3(0.42, 0.52, 0.85) * 0.8 * glint(element - vec2(-0.15, -0.17) + 0.35 * slant, 0.075, pixel);
    coating += vec3(0.36, 0.20, 0.55) * 0.5 * glint(element - vec2(0.15, 0.16) - 0.3 * slant, 0.12, pixel);
    lens = mix(lens, coating, coverage(0.44 - e, pixel) * coverage(0.67 - b, pixel));

    vec3 flash = mix(vec3(0.97, 0.94, 0.84), vec3(0.80, 0.79, 0.76), smoothstep(0.2, 0.8, r));
    flash = mix(flash, vec3(0.52), coverage(r - 0.86, pixel));
    vec4 material = kind.x * vec4(lens, 1.0) + kind.y * vec4(flash, 1.0);
    colour = vec4(material.rgb, max(material.a, 2.0 / 255.0)) * coverage(1.0 - r, pixel);
}
