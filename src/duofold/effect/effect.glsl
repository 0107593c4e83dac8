// The fold transition, as pure functions in the notation of docs/model.md. They read no uniform and no texture, so they
// can be lifted into another engine. A display pixel's colour is
//
//     uv = picturePoint(e, pixel);  d = focusDistance(e, pixel);  σ = blurSigma(e, d);
//     colour = (the picture at uv, blurred by σ) · insidePicture(e, uv, σ) · e.gain · leafGain(e, d)
//
// where `pixel` is (x, y, 1) and the picture runs from 0 to 1. Lengths are millimetres; σ is in picture pixels.
struct Effect {
    mat3 pictureFromPixel;  // a homography
    vec2 pictureSize;       // in picture pixels
    vec3 pictureLimits;     // black lies left of u = x, right of u = y, and more than z from v = ½
    float pixelSize;        // an output pixel, in picture pixels
    mat3 leafRayFromPixel;  // the pixel's ray in the leaf's axes: x from the hinge, z out of the inner face
    vec4 leafEye;           // xy: the eye in those axes; zw: from it to the face that it sees, and to the focus plane
    vec3 leafShape;         // width, half the height, and the free corners' radius
    float edgeSigma;        // σ at the free edge: 96·sin θ by default
    float blurExponent;     // 3 by default
    float gain;
    float leafDim;          // what the leaf's inner face loses at the free edge: 0.5·sin θ by default
    float fade;
};

float ease(float x) {
    float s = clamp(x, 0.0, 1.0);
    return s * s * (3.0 - 2.0 * s);
}

// Q, where the pixel's ray meets the picture's plane. The ray's z is negative for any eye that sees the picture.
vec2 picturePoint(Effect e, vec3 pixel) {
    vec3 q = e.pictureFromPixel * pixel;
    return q.xy * (1.0 / (q.z - 1e-20));
}

// d: how far along the leaf the ray meets the focus plane. It is 0 unless the ray strikes the face that the eye sees,
// and is clamped if it does, so that no sharp sliver shows where the plane's hit runs past the rim.
float focusDistance(Effect e, vec3 pixel) {
    vec3 r = e.leafRayFromPixel * pixel;
    float d = clamp((e.leafEye.x + e.leafEye.w * r.x / r.z) * (1.0 / e.leafShape.x), 0.0, 1.0);
    vec2 hit = e.leafEye.xy + e.leafEye.z * r.xy / r.z;
    vec2 past = max(vec2(hit.x, abs(hit.y)) - e.leafShape.xy + e.leafShape.z, 0.0);
    bool onLeaf = e.leafEye.z * r.z > 0.0 && hit.x > 0.0 && dot(past, past) < e.leafShape.z * e.leafShape.z;
    return onLeaf ? d : 0.0;
}

// σ = 96·sin θ·d³, by default.
float blurSigma(Effect e, float d) {
    return d > 0.0 ? e.edgeSigma * pow(d, e.blurExponent) : 0.0;
}

// The leaf's own share of the gain: 1 − 0.5·sin θ·d on its inner face, and the fade toward its free edge.
float leafGain(Effect e, float d) {
    return (1.0 - e.leafDim * d) * (1.0 - e.fade * ease(1.22 * d - 0.12));
}

// The CDF at x of a normal distribution, within 0.008.
float gaussianEdge(float x, float sigma) {
    const vec4 K = vec4(-420.0, 378.0, -180.0, 35.0) / 256.0;
    float t = 2.0 * clamp(0.5 + x / (6.3 * sigma), 0.0, 1.0) - 1.0, u = t * t;
    return 0.5 + t * (315.0 / 256.0 + u * ((K.x + u * K.y) + u * u * (K.z + u * K.w)));
}

// How much picture there is, against the black outside it. The border moves out by half a pixel, so that it does not
// darken the edge of a display that the picture fills exactly.
float insidePicture(Effect e, vec2 uv, float sigma) {
    vec2 depth = vec2(min(uv.x - e.pictureLimits.x, e.pictureLimits.y - uv.x), e.pictureLimits.z - abs(uv.y - 0.5));
    depth *= e.pictureSize;
    return gaussianEdge(min(depth.x, depth.y) + 0.5 * e.pixelSize, max(sigma, 0.3 * e.pixelSize));
}
