// The screen model, in the notation of docs/model.md. `pixel` is (x, y, 1).

uniform sampler2D atlas;

// Q, where the pixel's ray meets the picture's plane. The ray's z is negative for any eye that sees the picture.
vec2 picturePoint(vec3 pixel) {
    vec3 q = pictureFromPixel * pixel;
    return q.xy * (1.0 / (q.z - 1e-20));
}

vec2 inAtlas(vec4 place, vec2 uv) {
    return clamp(uv, pictureUnits.xy, 1.0 - pictureUnits.xy) * place.xy + place.zw;
}

vec4 level(vec4 place, vec2 uv) {
    return textureLod(atlas, inAtlas(place, uv), 0.0);
}

// The CDF at x of a normal distribution, within 0.008.
float gaussianEdge(float x, float sigma) {
    const vec4 K = vec4(-420.0, 378.0, -180.0, 35.0) / 256.0;
    float t = 2.0 * clamp(0.5 + x / (6.3 * sigma), 0.0, 1.0) - 1.0, u = t * t;
    return 0.5 + t * (315.0 / 256.0 + u * ((K.x + u * K.y) + u * u * (K.z + u * K.w)));
}

// How much picture there is, against the black outside it. The border moves out by half a pixel, so that it does not
// darken the edge of a display that the picture fills exactly.
float insidePicture(vec2 uv, float sigma) {
    vec2 depth = vec2(min(uv.x - pictureLimits.x, pictureLimits.y - uv.x), pictureLimits.z - abs(uv.y - 0.5));
    depth *= pictureUnits.zw;
    return gaussianEdge(min(depth.x, depth.y) + 0.5 * pictureLimits.w, max(sigma, 0.3 * pictureLimits.w));
}

float ease(float x) {
    float s = clamp(x, 0.0, 1.0);
    return s * s * (3.0 - 2.0 * s);
}

#ifndef SHARP
// d: how far along the leaf the ray meets the focus plane. It is 0 unless the ray strikes the face that the eye sees,
// and is clamped if it does, so that no sharp sliver shows where the plane's hit runs past the rim.
float focusDistance(vec3 pixel) {
#ifdef LEAF
    // Every pixel of a face of the leaf strikes it. One of the bend, on the still half's side, may point away from it.
    float below = dot(focusBelow, pixel);
    return below > 0.0 ? clamp(dot(focusAbove, pixel) / below, 0.0, 1.0) : 0.0;
#else
    vec3 r = leafRayFromPixel * pixel;
    float d = clamp((leafEye.x + leafEye.w * r.x / r.z) * (1.0 / HALF_WIDTH), 0.0, 1.0);
    vec2 hit = leafEye.xy + leafEye.z * r.xy / r.z;
    vec2 past = max(vec2(hit.x - HALF_WIDTH, abs(hit.y) - HEIGHT / 2.0) + CORNER_RADIUS, 0.0);
    bool onLeaf = leafEye.z * r.z > 0.0 && hit.x > 0.0 && dot(past, past) < CORNER_RADIUS * CORNER_RADIUS;
    return onLeaf ? d : 0.0;
#endif
}

// σ = 96·sin θ·d³, by default.
float focusSigma(float d) {
#ifdef LEAF
    return (focus.x * d) * (d * d);
#else
    return d > 0.0 ? focus.x * pow(d, focus.y) : 0.0;
#endif
}

// The leaf's own share of the gain: 1 − 0.5·sin θ·d on its inner face, and the fade toward its free edge.
float leafGain(float d) {
    return (1.0 - focus.z * d) * (1.0 - focus.w * ease(1.22 * d - 0.12));
}

// The stored levels on either side of a σ, which lies `share` of the way from one to the other.
struct Pair {
    vec4 lower;
    vec4 upper;
    float share;
    bool fromSharp;
};

#ifdef ZONED
Pair levelsAround(float sigma) {
    bool first = sigma < zoneSteps.z;
    vec2 stride = first ? zoneSteps.xy : zoneSteps.zw;
    return Pair(first ? zoneLevels[0] : zoneLevels[1], first ? zoneLevels[1] : zoneLevels[2],
                (sigma - stride.x) * stride.y, stride.x == 0.0);
}
#else
// At σ, the four lines through the stored levels from `first` on, each from one level's index to the next one's.
vec4 indexLines(float sigma, int first) {
    const float S[STORED_LEVELS] = float[](STORED_SIGMAS);
    vec4 from = vec4(S[first], S[first + 1], S[first + 2], S[first + 3]);
    vec4 slope = 1.0 / (vec4(from.yzw, S[first + 4]) - from);
    return sigma * slope + (vec4(0.0, 1.0, 2.0, 3.0) + float(first) - from * slope);
}

Pair levelsAround(float sigma) {
    // The levels' spacing only grows, so the fractional index is the lowest of the lines through each pair.
    vec4 lines = min(min(indexLines(sigma, 0), indexLines(sigma, 4)), indexLines(sigma, 8));
    float index = min(min(lines.x, lines.y), min(lines.z, lines.w));
    int lower = min(int(index), STORED_LEVELS - 2);
    return Pair(levels[lower], levels[lower + 1], index - float(lower), lower == 0);
}
#endif

// The blend of the two levels on either side of σ.
vec3 blurred(vec2 uv, float sigma) {
    Pair pair = levelsAround(sigma);
    vec4 a = level(pair.lower, uv), b = level(pair.upper, uv);
    // The level σ = 0.5 is a mix of its neighbours plus a remainder, which level 0 carries in its alpha.
    float halfway = pair.fromSharp ? 1.0 - abs(2.0 * pair.share - 1.0) : 0.0;
    return mix(a.rgb, b.rgb, pair.share + halfway * (HALF_LEVEL_MIX - 0.5)) + halfway * (a.a - 128.0 / 255.0);
}
#endif
