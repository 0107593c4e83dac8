// display.frag with its branches decided beforehand, since llvmpipe runs both sides of each. SHARP is for where no blur
// can fall, and the rest for the leaf under the default exponent. An INTERIOR is clear of the outline, and has no
// sheen if it is SQUARE_ON.
#include display_fragment.glsl
#include prefetch.glsl
#include zone.glsl

flat in vec3 focusAbove;
flat in vec3 focusBelow;

void main() {
    Effect e = effect();
    vec3 pixel = vec3(gl_FragCoord.xy, 1.0);
#ifdef PREFETCH
    // Eight pixels span less than a cache line of texels, and two rows of them span four of level 0 at most.
    pixel.y = float(prefetchedRow(ivec2(gl_FragCoord.xy), 8));
#endif
    vec2 uv = picturePoint(e, pixel), size = vec2(textureSize(atlas, 0));
#ifdef SHARP
    vec4 panel = vec4(level(zoneLevels[0], uv).rgb * (insidePicture(e, uv, 0.0) * e.gain), 1.0);
    float touched = touch(atlas, ivec2(inAtlas(zoneLevels[0], uv) * size), 4);
#else
    // Every pixel of a panel on the leaf strikes it. One of the bend, on the still half's side, may point away from it.
    float below = dot(focusBelow, pixel), d = below > 0.0 ? clamp(dot(focusAbove, pixel) / below, 0.0, 1.0) : 0.0;
    float sigma = (e.edgeSigma * d) * (d * d);
#ifdef INTERIOR
    Pair pair = levelsInZone(sigma);
#else
    Pair pair = levelsAround(sigma);
#endif
    vec4 panel = vec4(blurred(pair, uv) * (insidePicture(e, uv, sigma) * e.gain * leafGain(e, d)), 1.0);
    float touched = touch(atlas, ivec2(inAtlas(pair.lower, uv) * size), 4) +
                    touch(atlas, ivec2(inAtlas(pair.upper, uv) * size), 3);
#endif
#ifndef INTERIOR
    panel = withBorder(panel.rgb);
#elif !defined(SQUARE_ON)
    panel.rgb = withReflected(panel.rgb, sheen(0.0));
#endif
#ifdef PREFETCH
    colour = vec4(touched);
#else
    colour = vec4(panel.rgb, 1.0) * panel.a;
#endif
}
