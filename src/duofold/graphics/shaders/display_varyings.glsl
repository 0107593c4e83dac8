// What a display's vertex shader hands to its fragment shader. VARYING is `out` in one and `in` in the other.

// Where each stored blur level lies in the atlas.
layout(std140) uniform Pyramid {
    vec4 levels[STORED_LEVELS];  // atlas = picture · xy + zw
    vec2 halfTexel;              // of level 0, in the picture's coordinates
    vec2 pictureSize;            // in picture pixels, the unit of σ
    float sharpPixel;            // the largest output pixel, in that unit, for which level 0 does not alias
};

VARYING vec4 onPanel;                // xy: from the display's centre; zw: where it mirrors the glare, and how strongly
flat VARYING vec4 panelShape;        // half the size, the gain, and the border's width
flat VARYING vec4 panelCorners;      // at +x and −x: the corner's scale, and the outline's field where the border ends
flat VARYING mat3 pictureFromPixel;  // these five fill effect.glsl's Effect
flat VARYING vec4 pictureLimits;
flat VARYING mat3 leafRayFromPixel;
flat VARYING vec4 leafEye;
flat VARYING vec4 focus;
flat VARYING vec4 pictureUnits;      // halfTexel and pictureSize
#ifdef SURFACE_MAPPED
VARYING vec4 mapping;                // the surface's own uv, surfaceMapping, and sharpPixel
#else
flat VARYING float leastSigma;
#endif

// The blur that a pixel needs on top of level 0's own. 0.36 of a pixel stands in for a Lanczos filter.
float minifiedSigma(float pixel, float sharpPixel) {
    return 0.36 * sqrt(max(pixel * pixel - sharpPixel * sharpPixel, 0.0));
}
