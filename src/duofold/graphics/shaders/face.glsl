// What a display's vertex shader hands to its fragment shader. PASS is `out` in one and `in` in the other.

// Where each stored blur level lies in the atlas.
layout(std140) uniform Stack {
    vec4 levels[STORED_LEVELS];  // atlas = picture · xy + zw
    vec2 halfTexel;              // of level 0, in the picture's coordinates
    vec2 pictureSize;            // in picture pixels, the unit of σ
    float sharpPixel;            // the largest output pixel, in that unit, for which level 0 does not alias
};

PASS vec4 onFace;                 // xy: from the display's centre; zw: where it mirrors the glare, and how strongly
flat PASS vec4 faceShape;         // half the size, the gain, and the border's width
#ifndef CORE
flat PASS vec4 faceCorners;       // at +x and −x: the corner's scale, and the outline's field where the border ends
#endif
flat PASS mat3 pictureFromPixel;  // homogeneous; the picture runs from 0 to 1
flat PASS vec4 pictureUnits;      // halfTexel and pictureSize
flat PASS vec4 pictureLimits;     // black lies left of x, right of y, and over z from the middle; w is an output pixel
#ifdef SHARP
flat PASS vec4 firstLevel;
#elif defined(LEAF)
flat PASS vec3 focusAbove;        // d is the ratio of their products with a pixel
flat PASS vec3 focusBelow;        // this one is positive where the ray runs toward the leaf
flat PASS vec4 focus;             // blurSigma, blurExponent, leafDim and fade
#else
flat PASS mat3 leafRayFromPixel;
flat PASS vec4 leafEye;           // xy: the eye in the leaf's axes; zw: from it to the face it sees, and to the focus plane
flat PASS vec4 focus;
#endif
#ifdef ZONED
flat PASS vec4 zoneLevels[3];     // the three that one zone of the leaf's core lies between
flat PASS vec4 zoneSteps;         // from each to the next: the σ at its start, and 1 over its length
#endif
#ifdef GLUED
PASS vec4 glued;                  // the glued coordinates, the glue, and sharpPixel
#elif !defined(SHARP) && !defined(LEAF)
flat PASS float leastSigma;
#endif

// The blur that a pixel needs on top of level 0's own. 0.36 of a pixel stands in for a Lanczos filter.
float minifiedSigma(float pixel, float sharpPixel) {
    return 0.36 * sqrt(max(pixel * pixel - sharpPixel * sharpPixel, 0.0));
}
