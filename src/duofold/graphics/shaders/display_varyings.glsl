// What a display's vertex shader hands to its fragment shader. VARYING is `out` in one and `in` in the other.

#include pyramid_block.glsl

VARYING vec4 onPanel;                // xy: from the display's centre; zw: its glass's sheen
VARYING vec4 onGlass;                // how deep the crease is, the border's own sheen, the defocus, and a pixel's size
flat VARYING vec4 panelShape;        // half the size, the gain, and the border's width
flat VARYING vec4 panelCorners;      // at +x and −x: the corner's scale, and the outline's field where the border ends
flat VARYING mat3 pictureFromPixel;  // these five fill effect.glsl's Effect
flat VARYING vec4 pictureLimits;
flat VARYING mat3 leafRayFromPixel;
flat VARYING vec4 leafEye;
flat VARYING vec4 focus;
flat VARYING vec4 pictureUnits;      // halfTexel and pictureSize
#ifdef MIRRORED
VARYING vec3 unmirrored;             // the pixel at which the point itself shows, homogeneous
#endif
#ifdef SURFACE_MAPPED
VARYING vec4 mapping;                // the surface's own uv, surfaceMapping, and sharpPixel
VARYING float viewingGain;           // a display is dimmer from the side
#else
flat VARYING float leastSigma;
#endif
