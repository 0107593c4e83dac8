// A camera's lens, as a barrel and coated elements at different depths behind its cover glass; or the flash.
#include environment.glsl
#include glass.glsl
#include outline.glsl

in vec4 onDisc;
in vec3 sight;
flat in vec3 optic;
flat in mat3x4 toLights;
flat in vec4 lights;

out vec4 colour;

// The light that a spherical surface mirrors at `at`. Its `curvature` is negative if it is concave.
float mirroredIn(vec2 at, float curvature, vec3 ray, float pixel) {
    vec3 normal = normalize(vec3(at * curvature, 1.0)), direction = vec4(reflect(ray, normal), 0.0) * toLights;
    vec3 point = vec4(0.0, 0.0, 0.0, 1.0) * toLights;
    return environment(point, direction, 3.0 * abs(curvature) * pixel, lights, 0.3 * sweepAt(point, lights));
}

void main() {
    float r = length(onDisc.xy), pixel = max(length(vec2(dFdx(r), dFdy(r))), 0.7 * length(dFdy(onDisc.xy)));
    pixel = length(vec2(pixel, optic.y));
    vec3 ray = refract(normalize(sight), vec3(0.0, 0.0, 1.0), 1.0 / 1.5);
    vec2 slant = 0.6 * ray.xy;  // how far the view shifts for each radius of depth
    vec2 barrel = onDisc.xy + 0.3 * slant, front = onDisc.xy + 0.55 * slant, inner = onDisc.xy + 0.9 * slant;
    float b = length(barrel), f = length(front), i = length(inner);

    // The barrel is a dull cone with a bright lip. Each coating mirrors the lights in its own colour.
    float cone = mirroredIn(barrel / max(b, 1e-3), -0.4, ray, 0.4);
    float lip = coverage(0.74 - b, pixel) - coverage(0.70 - b, pixel);
    vec3 light = vec3(0.0003 + (0.0016 * coverage(0.72 - b, pixel) + 0.012 * lip) * (0.3 + cone));
    float shallow = mirroredIn(front, 2.6, ray, pixel);
    vec3 coatings = vec3(0.0004, 0.0007, 0.004) + vec3(0.008, 0.013, 0.040) * (shallow * shallow);
    coatings *= 0.35 + 0.65 * smoothstep(0.1, 0.4, i);
    float deep = mirroredIn(inner, -5.5, ray, pixel);
    coatings += vec3(0.016, 0.005, 0.024) * (deep * deep * coverage(0.24 - i, pixel + 0.08));
    light = mix(light, coatings, coverage(0.5 - f, pixel) * coverage(0.70 - b, pixel));
    vec3 lens = withReflected(toneMap(light), softBox(onDisc.zw, 0.012));

    vec3 flash = mix(vec3(0.97, 0.94, 0.84), vec3(0.80, 0.79, 0.76), smoothstep(0.2, 0.8, r));
    flash = mix(flash, vec3(0.52), coverage(r - 0.86, pixel));
    colour = vec4(mix(lens, flash, optic.x), 1.0) * coverage(1.0 - r, pixel);
}
