// Where each stored blur level lies in the atlas.
layout(std140) uniform Pyramid {
    vec4 levels[STORED_LEVELS];  // atlas = picture · xy + zw
    vec2 halfTexel;              // of level 0, in the picture's coordinates
    vec2 pictureSize;            // in picture pixels, the unit of σ
    float sharpPixel;            // the largest output pixel, in that unit, for which level 0 does not alias
};

// The blur that a pixel needs on top of level 0's own. 0.36 of a pixel stands in for a Lanczos filter.
float minifiedSigma(float pixel, float sharpPixel) {
    return 0.36 * sqrt(max(pixel * pixel - sharpPixel * sharpPixel, 0.0));
}
