// One piece of a display: model/parts.py's Face, and where it is mounted.
layout(std140) uniform Part {
    vec2 halfSize;
    vec2 reach;
    vec2 bulge;
    float centreX;
    float border;
    float mount;
    float isCover;
    float lit;       // 0 for the back of the bend
};

// Where each stored blur level lies in the atlas.
layout(std140) uniform Stack {
    vec4 levels[STORED_LEVELS];  // atlas = picture · xy + zw
    vec2 halfTexel;              // of level 0, in the picture's coordinates
    vec2 pictureSize;            // in the pixels that σ is measured in
    float sharpPixel;            // the largest output pixel, in those units, for which level 0 does not alias
};

// The standard deviation that stands in for a Lanczos filter, as a share of the pixel that it filters for.
const float PIXEL_SIGMA = 0.36;

// The blur that a pixel of this size needs on top of level 0's own.
float minifiedSigma(float pixel) {
    return PIXEL_SIGMA * sqrt(max(pixel * pixel - sharpPixel * sharpPixel, 0.0));
}
