// What lies round and over a display's picture.
#define VARYING in
#include display_varyings.glsl
#include effect.glsl
#include pyramid.glsl
#include defocus.glsl
#include glass.glsl

out vec4 colour;

Effect effect() {
    return Effect(pictureFromPixel, pictureUnits.zw, pictureLimits.xyz, pictureLimits.w, leafRayFromPixel, leafEye,
                  vec3(HALF_WIDTH, HEIGHT / 2.0, CORNER_RADIUS), focus.x, focus.y, panelShape.z, focus.z, focus.w);
}

// The light that the glass reflects, with `more` reflectance. None reaches the bottom of the crease.
float sheen(float more) {
    float shaded = onGlass.x * clamp(1.25 - abs(onPanel.x) * (0.5 / BEND_LENGTH), 0.0, 1.0);
    return softBox(vec2(onPanel.z, onPanel.w + more), 0.016) * (1.0 - shaded);
}

// `picture` inside the display's outline and black outside it, under glass; and how much of the pixel the panel covers.
vec4 withBorder(vec3 picture) {
    // The outline is x³ + y³ = ½³ in each corner: no curvature where it meets an edge, and no roots to take.
    vec2 corner = onPanel.x > 0.0 ? panelCorners.xz : panelCorners.yw;
    vec2 c = max((abs(onPanel.xy) - panelShape.xy) * corner.x + 0.5, 0.0);
    vec2 gradient = (3.0 * corner.x * c * c) * vec2(1.0, onPanel.x * onPanel.y < 0.0 ? -1.0 : 1.0);
    vec2 dx = dFdx(onPanel.xy), dy = dFdy(onPanel.xy), slope = gradient * mat2(dx, dy);
    float edge = dot(c * c, c) - 0.125, perPixel = inversesqrt(dot(slope, slope) + 1e-16);
    // That field is level inside its corners' reach, which near edge-on is under a pixel. The straight edges' is not.
    vec2 pixels = inversesqrt(dx * dx + dy * dy + 1e-16), inward = (panelShape.xy - abs(onPanel.xy)) * pixels;
    float sharpness = onGlass.w / widened(onGlass.w, onGlass.z);
    float shown = clamp(0.5 + sharpness * min(-edge * perPixel, min(inward.x, inward.y)), 0.0, 1.0);
    inward += panelShape.w * pixels;
    // The panel fades out inside its own edge, and leaves the rest of such a pixel to the slab's glass.
    float inside = sharpness * min((corner.y - edge) * perPixel, min(inward.x, inward.y));
    shown = min(shown / clamp(0.5 + inside, 0.5, 1.0), 1.0);
    // The glass curves down to the frame, so its edge is seen at a graze and gleams, unless that is too thin to draw.
    vec2 across = (abs(onPanel.xy) - panelShape.xy) / panelShape.w;
    float gleam = clamp(max(max(across.x, across.y), edge / corner.y), 0.0, 1.0);
    gleam *= gleam;
    gleam *= gleam * gleam * min(0.3 * sharpness * panelShape.w * (inward.x < inward.y ? pixels.x : pixels.y), 1.0);
    float light = sheen((1.0 - shown) * onGlass.y * (0.012 + 0.04 * gleam)) + gleam * (0.012 * onGlass.y + onPanel.w);
    return vec4(withReflected(mix(vec3(GLASS), picture, shown), light), clamp(inside, 0.0, 1.0));
}

#ifdef SURFACE_MAPPED
// The shared projection has a tone of its own, and no crease in its picture, so this comes in with the mapping.
vec3 withCrease(vec3 picture, float strength) {
    float x = onPanel.x / BEND_LENGTH, valley = 1.0 / (1.0 + 2.2 * x * x), line = max(1.0 - 40.0 * (x - 0.3) * (x - 0.3), 0.0);
    picture *= 1.0 - strength * (1.0 - viewingGain + 0.085 * onGlass.x * valley);
    return withReflected(picture, 0.014 * strength * onGlass.x * line * line);
}
#endif
