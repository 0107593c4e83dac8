// Lookups in the blur pyramid of pyramid.py. `pictureUnits` comes from the vertex shader.
uniform sampler2D atlas;

vec2 inAtlas(vec4 place, vec2 uv) {
    return clamp(uv, pictureUnits.xy, 1.0 - pictureUnits.xy) * place.xy + place.zw;
}

vec4 level(vec4 place, vec2 uv) {
    return textureLod(atlas, inAtlas(place, uv), 0.0);
}

// The stored levels on either side of a σ, which lies `share` of the way from one to the other.
struct Pair {
    vec4 lower;
    vec4 upper;
    float share;
    bool fromSharp;
};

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

// From texels of the pair's lower and upper level.
vec3 between(Pair pair, vec4 a, vec4 b) {
    // The level σ = 0.5 is a mix of its neighbours but for its luma, which level 1 carries in its alpha.
    float halfway = pair.fromSharp ? 1.0 - abs(2.0 * pair.share - 1.0) : 0.0;
    float lacking = b.a - dot(mix(a.rgb, b.rgb, HALF_LEVEL_MIX), vec3(LUMA_SHARES));
    return mix(a.rgb, b.rgb, pair.share + halfway * (HALF_LEVEL_MIX - 0.5)) + halfway * lacking;
}

vec3 blurred(Pair pair, vec2 uv) {
    return between(pair, level(pair.lower, uv), level(pair.upper, uv));
}

// Seen at a slant, a pixel covers a long patch of the picture: four samples `stride` apart, each blurred by `sigma`.
struct Footprint {
    vec2 stride;
    float sigma;
};

Footprint footprint(vec2 uv, float sharpPixel) {
    vec2 dx = dFdx(uv), dy = dFdy(uv);
    float x = length(dx * pictureUnits.zw), y = length(dy * pictureUnits.zw), longer = max(max(x, y), 1e-6);
    float across = max(min(x, y), longer / 4.0), filtered = max(across, sharpPixel);
    vec2 stride = (x > y ? dx : dy) * 0.32 * sqrt(max(1.0 - filtered * filtered / (longer * longer), 0.0));
    return Footprint(stride, minifiedSigma(across, sharpPixel));
}

vec3 anisotropic(vec2 uv, float sigma, float sharpPixel) {
    Footprint f = footprint(uv, sharpPixel);
    Pair pair = levelsAround(max(sigma, f.sigma));
    return (blurred(pair, uv - 1.5 * f.stride) + blurred(pair, uv - 0.5 * f.stride) +
            blurred(pair, uv + 0.5 * f.stride) + blurred(pair, uv + 1.5 * f.stride)) / 4.0;
}
