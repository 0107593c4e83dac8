// A display and its border. With no switch it is the whole shared projection. SHARP is for where no blur can fall, LEAF
// for the leaf under the published exponent, and GLUED for pictures that leave the shared plane. llvmpipe runs both
// sides of a branch, so only a choice made here saves time.
#define PASS in
#include outline.glsl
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

void main() {
    vec3 pixel = vec3(gl_FragCoord.xy, 1.0);
    vec2 uv = picturePoint(pixel);
#ifdef SHARP
    vec3 picture = level(firstLevel, uv).rgb * (insidePicture(uv, 0.0) * faceRim.w);
#else
    float d = focusDistance(pixel), sigma = focusSigma(d), inside = insidePicture(uv, sigma);
#ifdef GLUED
    // Coordinates are blended, not colours, so that there is never a second image.
    vec3 picture = slanted(mix(uv, glued.xy, glued.z), sigma);
    inside = mix(inside, 1.0, glued.z);
#else
    vec3 picture = blurred(uv, max(sigma, leastSigma));
#endif
    picture *= inside * faceRim.w * leafGain(d);
#endif

    vec3 rim = outline(onFace.xy, faceShape.xy, faceShape.zw, faceRim.xy);
    float edge = rim.z, stride = max(length(rim.xy * mat2(dFdx(onFace.xy), dFdy(onFace.xy))), 1e-6);
    picture = mix(vec3(GLASS), picture, cover(-edge, stride));
#ifndef SHARP
    float streak = max(1.0 - abs(abs(onFace.z - 0.1) - 0.62) / 0.34, 0.0);
    picture += (1.0 - picture) * (smoothstep(0.0, 0.8, streak) * max(onFace.w, 0.0));
#endif
    colour = vec4(picture, 1.0) * clamp((faceRim.z - edge) / stride, 0.0, 1.0);
}
