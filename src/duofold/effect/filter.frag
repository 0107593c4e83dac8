// A pass that filter.vert describes, through the one kernel that is defined. passes.py says what each is for.
uniform sampler2D source;

flat in vec4 origins;
flat in vec4 grid;
flat in vec4 kernel;
flat in vec4 alignedWeights[2];

out vec4 colour;

const vec4 FOUR = vec4(0.0, 1.0, 2.0, 3.0);

#ifdef BOX
// Each bilinear lookup is the mean of four texels.
void main() {
    vec2 first = floor(gl_FragCoord.xy) * grid.x + grid.y + 1.0, at = first, texel = 1.0 / vec2(textureSize(source, 0));
    vec3 sum = vec3(0.0);
    while (at.y < first.y + grid.z) {
        sum += textureLod(source, clamp(at, vec2(0.5), kernel.zw - 0.5) * texel, 0.0).rgb;
        at = at.x + 2.0 < first.x + grid.z ? vec2(at.x + 2.0, at.y) : vec2(first.x, at.y + 2.0);
    }
    colour = vec4(sum * 4.0 / (grid.z * grid.z), 1.0);
}
#else

#ifdef DOWN
#define ALONG y
#else
#define ALONG x
#endif

// Texel `index` of the input, on the line through `own`. Across, its alpha is its luma.
vec4 tap(vec2 own, float index) {
    own.ALONG = clamp(index, 0.0, kernel.zw.ALONG - 1.0);
    vec4 texel = texelFetch(source, ivec2(own + origins.zw), 0);
#ifndef DOWN
    texel.a = dot(texel.rgb, vec3(LUMA_SHARES));
#endif
    return texel;
}

// sinc(x)·sinc(x / 3), less its constant factor. sin 3a = 3 sin a − 4 sin³ a.
vec4 lanczos(vec4 x) {
    vec4 angle = clamp(abs(x), 0.01, 3.0) * 1.04719755, sine = sin(angle), sinc = sine / angle;
    return sinc * sinc * (3.0 - 4.0 * sine * sine);
}

vec4 gaussian(vec4 x) {
    return exp2(-0.72134752 * x * x);
}

void main() {
    vec2 own = floor(gl_FragCoord.xy) - origins.xy;
#ifdef FINE_ALIGNED
    float at = own.ALONG;
    mat4 rings = mat4(tap(own, at), tap(own, at - 1.0) + tap(own, at + 1.0), tap(own, at - 2.0) + tap(own, at + 2.0),
                      tap(own, at - 3.0) + tap(own, at + 3.0));
    colour = vec4((rings * alignedWeights[0]).rgb, (rings * alignedWeights[1]).a);
#else
    float centre = own.ALONG * grid.x + grid.y, end = floor(centre + 1.0) + grid.z / 2.0, scale = 1.0 / kernel.x;
    vec4 taps = end - grid.z + FOUR, sum = vec4(0.0), totals = vec4(0.0), alphaTotals = vec4(0.0);
    // A Gaussian's weights, four taps on, are these times a ratio that itself changes by a constant factor.
    vec4 weights = gaussian((taps - centre) * scale);
    vec4 ratios = exp2(-5.7707802 * scale * scale * (taps - centre + 2.0));
    float factor = exp2(-23.083121 * scale * scale);
    for (; taps.x < end; taps += 4.0, weights *= ratios, ratios *= factor) {
        vec4 x = (taps - centre) * scale;
#if defined(LANCZOS)
        weights = lanczos(x);
#elif defined(SHARPENED)
        weights = (1.0 + 2.0 * kernel.y) * lanczos(x) - kernel.y * (lanczos(x - grid.x * scale) + lanczos(x + grid.x * scale));
#endif
        mat4 texels = mat4(tap(own, taps.x), tap(own, taps.y), tap(own, taps.z), tap(own, taps.w));
        vec4 alphaWeights = gaussian((taps - centre) / kernel.y);
        sum += vec4((texels * weights).rgb, (texels * alphaWeights).a);
        totals += weights;
        alphaTotals += alphaWeights;
    }
    colour = vec4(sum.rgb * (1.0 / dot(totals, vec4(1.0))), 1.0);
#ifdef FINE
    colour.a = sum.a / dot(alphaTotals, vec4(1.0));
#endif
#endif
}
#endif
