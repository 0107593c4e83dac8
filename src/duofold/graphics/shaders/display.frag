// A display and its border. Three programs: SHARP where no blur can fall, GLUED where the pictures leave the shared
// plane, and neither for the rest. llvmpipe runs both sides of a branch, so a choice made here saves the time.
#include pose.glsl
#include outline.glsl
#include face.glsl
#include screen.glsl

in vec2 onFace;
in vec2 sheen;
flat in vec4 uvFromPlane;
flat in vec4 gluedFromFace;
flat in vec4 surface;

out vec4 colour;

#ifdef GLUED
// A glued picture is seen at a slant, so a pixel covers a long patch of it: take four samples along the patch.
vec3 slanted(vec2 uv, float sigma) {
    vec2 dx = dFdx(uv), dy = dFdy(uv);
    float x = length(dx * pictureSize), y = length(dy * pictureSize), longer = max(max(x, y), 1e-6);
    float across = max(min(x, y), longer / 4.0), filtered = max(across, sharpPixel);
    vec2 stride = (x > y ? dx : dy) * 0.32 * sqrt(max(1.0 - filtered * filtered / (longer * longer), 0.0));
    sigma = max(sigma, minifiedSigma(across));
    return (blurred(uv - 1.5 * stride, sigma) + blurred(uv - 0.5 * stride, sigma) +
            blurred(uv + 0.5 * stride, sigma) + blurred(uv + 1.5 * stride, sigma)) / 4.0;
}
#endif

void main() {
    vec3 ray = pixelRay(gl_FragCoord.xy);
    vec2 q = picturePoint(ray), uv = q * uvFromPlane.xy + uvFromPlane.zw;
#ifdef SHARP
    vec3 picture = level(levels[0], uv).rgb * (insidePicture(q, 0.0, surface.z) * surface.x);
#else
    float d = focusDistance(ray), sigma = focusSigma(d), inside = insidePicture(q, sigma, surface.z);
#ifdef GLUED
    // Coordinates are blended, not colours, so that there is never a second image.
    vec3 picture = slanted(mix(uv, onFace * gluedFromFace.xy + gluedFromFace.zw, glue), sigma);
    inside = mix(inside, 1.0, glue);
#else
    vec3 picture = blurred(uv, max(sigma, surface.w));
#endif
    picture *= inside * surface.x * (1.0 - surface.y * d) * (1.0 - fade * smoothstep(0.1, 0.92, d));
#endif

    float edge = outline(onFace, halfSize, reach, bulge).z;
    float pixel = max(length(vec2(dFdx(edge), dFdy(edge))), 1e-6);
    picture = mix(vec3(GLASS), picture, cover(-edge, pixel));
#ifndef SHARP
    float streak = max(1.0 - abs(abs(sheen.x - 0.1) - 0.62) / 0.34, 0.0);
    picture += (1.0 - picture) * (smoothstep(0.0, 0.8, streak) * max(sheen.y, 0.0));
#endif
    colour = vec4(picture, 1.0) * clamp((border - edge) / pixel, 0.0, 1.0);
}
