// One rectangle for each pass of passes.py, from six vertices with no attributes. A pass is, in texels:
//
//     the rectangle in the target: x, y, width and height
//     origins: where texel (0, 0) of the result lies in the target, and where that of the input lies in the source
//     grid: along the filter's axis, result texel i is centred at i·x + y of the input; z taps; the result is w wide
//     kernel: its width; its sharpening or its width for alpha; and the input's size, beyond which its edge continues
uniform vec4 passes[4 * MOST_PASSES];
uniform vec2 targetSize;
uniform vec2 skipped;  // the shares of the picture, at its left and at its right, that no lookup will read

flat out vec4 origins;
flat out vec4 grid;
flat out vec4 kernel;
flat out vec4 alignedWeights[2];  // for colour and for alpha, at 0 to 3 texels from the centre

vec4 weightsOf(float sigma) {
    vec4 weights = exp(vec4(0.0, -0.5, -2.0, -4.5) / (sigma * sigma));
    return weights / dot(weights, vec4(1.0, 2.0, 2.0, 2.0));
}

void main() {
    int first = gl_VertexID / 6 * 4, corner = gl_VertexID % 6 % 3 + gl_VertexID % 6 / 3;
    vec4 rect = passes[first];
    origins = passes[first + 1];
    grid = passes[first + 2];
    kernel = passes[first + 3];
    if (grid.w > 0.0) {
        vec2 kept = origins.x + floor(vec2(skipped.x, 1.0 - skipped.y) * grid.w) + vec2(-2.0, 3.0);
        kept = clamp(kept, rect.x, rect.x + rect.z);
        rect.xz = vec2(kept.x, kept.y - kept.x);
    }
    alignedWeights[0] = weightsOf(kernel.x);
    alignedWeights[1] = weightsOf(kernel.y);
    gl_Position = vec4((rect.xy + rect.zw * vec2(corner & 1, corner >> 1)) / targetSize * 2.0 - 1.0, 0.0, 1.0);
}
