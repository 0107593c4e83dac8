// A display and its border. With no switch it is the whole shared projection. SHARP is for where no blur can fall, LEAF
// for the leaf under the published exponent, and GLUED for pictures that leave the shared plane. llvmpipe runs both
// sides of a branch, so only a choice made here saves time.
#define PASS in
#include face.glsl
#include screen.glsl

out vec4 colour;

#ifdef GLUED
// A glued picture is seen at a slant, so a pixel covers a long patch of it: take four samples along the patch.
vec3 slanted(vec2 uv, float sigma) {
    vec2 dx = dFdx(uv), dy = dFdy(uv);
    float x = length(dx * pictureUnits.zw), y = length(dy * pictureUnits.zw), longer = max(max(x, y), 1e-6);
    float across = max(min(x, y), longer / 4.0), filtered = max(across, glued.w);
    vec2 stride = (x > y ? dx : dy) * 0.32 * sqrt(max(1.0 - filtered * filtered / (longer * longer), 0.0));
    sigma = max(sigma, minifiedSigma(across, glued.w));
    return (blurred(uv - 1.5 * stride, sigma) + blurred(uv - 0.5 * stride, sigma) +
            blurred(uv + 0.5 * stride, sigma) + blurred(uv + 1.5 * stride, sigma)) / 4.0;
}
#endif

#ifdef PREFETCH
#include prefetch.glsl

// Eight pixels span less than a cache line of texels, and two rows of them span four of level 0 at most.
void main() {
    vec3 pixel = vec3(gl_FragCoord.x, standsFor(ivec2(gl_FragCoord.xy), 8), 1.0);
    vec2 uv = picturePoint(pixel), size = vec2(textureSize(atlas, 0));
#ifdef SHARP
    colour = vec4(touch(atlas, ivec2(inAtlas(firstLevel, uv) * size), 4));
#else
    Pair pair = levelsAround(focusSigma(focusDistance(pixel)));
    colour = vec4(touch(atlas, ivec2(inAtlas(pair.lower, uv) * size), 4) +
                  touch(atlas, ivec2(inAtlas(pair.upper, uv) * size), 3));
#endif
}
#else
void main() {
    vec3 pixel = vec3(gl_FragCoord.xy, 1.0);
    vec2 uv = picturePoint(pixel);
#ifdef SHARP
    vec3 picture = level(firstLevel, uv).rgb * (insidePicture(uv, 0.0) * faceShape.z);
#else
    float d = focusDistance(pixel), sigma = focusSigma(d);
#ifdef GLUED
    // Coordinates are blended, not colours, so that there is never a second image or a second border.
    uv = mix(clamp(uv, -4.0, 5.0), glued.xy, glued.z);
    vec3 picture = slanted(uv, sigma);
#elif defined(LEAF)
    vec3 picture = blurred(uv, sigma);
#else
    vec3 picture = blurred(uv, max(sigma, leastSigma));
#endif
    picture *= insidePicture(uv, sigma) * faceShape.z * leafGain(d);
#endif

    float covered = 1.0;
#ifndef CORE
    // The display's outline is x³ + y³ = ½³ in each corner: no curvature where it meets an edge, and no roots to take.
    vec2 corner = onFace.x > 0.0 ? faceCorners.xz : faceCorners.yw;
    vec2 c = clamp((abs(onFace.xy) - faceShape.xy) * corner.x + 0.5, 0.0, 1.0);
    vec2 gradient = (3.0 * corner.x * c * c) * vec2(1.0, onFace.x * onFace.y < 0.0 ? -1.0 : 1.0);
    vec2 dx = dFdx(onFace.xy), dy = dFdy(onFace.xy), slope = gradient * mat2(dx, dy);
    float edge = dot(c * c, c) - 0.125, perPixel = inversesqrt(dot(slope, slope) + 1e-16);
    // That field is level inside its corners' reach, which near edge-on is under a pixel. The straight edges' is not.
    vec2 pixels = inversesqrt(dx * dx + dy * dy + 1e-16), inward = (faceShape.xy - abs(onFace.xy)) * pixels;
    picture = mix(vec3(GLASS), picture, clamp(0.5 + min(-edge * perPixel, min(inward.x, inward.y)), 0.0, 1.0));
    inward += faceShape.w * pixels;
    covered = clamp(min((corner.y - edge) * perPixel, min(inward.x, inward.y)), 0.0, 1.0);
#endif
#ifndef SHARP
    picture += (1.0 - picture) * (ease(1.25 - 3.7 * abs(abs(onFace.z - 0.1) - 0.62)) * clamp(onFace.w, 0.0, 1.0));
#endif
    colour = vec4(picture, 1.0) * covered;
}
#endif
