// What lies round and over a display's picture.
#define VARYING in
#include display_varyings.glsl
#include effect.glsl
#include pyramid.glsl

out vec4 colour;

Effect effect() {
    return Effect(pictureFromPixel, pictureUnits.zw, pictureLimits.xyz, pictureLimits.w, leafRayFromPixel, leafEye,
                  vec3(HALF_WIDTH, HEIGHT / 2.0, CORNER_RADIUS), focus.x, focus.y, panelShape.z, focus.z, focus.w);
}

// `picture` inside the display's outline and black glass outside it, and how much of the pixel the panel covers.
vec4 withBorder(vec3 picture) {
    // The outline is x³ + y³ = ½³ in each corner: no curvature where it meets an edge, and no roots to take.
    vec2 corner = onPanel.x > 0.0 ? panelCorners.xz : panelCorners.yw;
    vec2 c = clamp((abs(onPanel.xy) - panelShape.xy) * corner.x + 0.5, 0.0, 1.0);
    vec2 gradient = (3.0 * corner.x * c * c) * vec2(1.0, onPanel.x * onPanel.y < 0.0 ? -1.0 : 1.0);
    vec2 dx = dFdx(onPanel.xy), dy = dFdy(onPanel.xy), slope = gradient * mat2(dx, dy);
    float edge = dot(c * c, c) - 0.125, perPixel = inversesqrt(dot(slope, slope) + 1e-16);
    // That field is level inside its corners' reach, which near edge-on is under a pixel. The straight edges' is not.
    vec2 pixels = inversesqrt(dx * dx + dy * dy + 1e-16), inward = (panelShape.xy - abs(onPanel.xy)) * pixels;
    picture = mix(vec3(GLASS), picture, clamp(0.5 + min(-edge * perPixel, min(inward.x, inward.y)), 0.0, 1.0));
    inward += panelShape.w * pixels;
    return vec4(picture, clamp(min((corner.y - edge) * perPixel, min(inward.x, inward.y)), 0.0, 1.0));
}

vec3 withGlare(vec3 picture) {
    return picture + (1.0 - picture) * (ease(1.25 - 3.7 * abs(abs(onPanel.z - 0.1) - 0.62)) * clamp(onPanel.w, 0.0, 1.0));
}
