// llvmpipe shades the canvas a TILE at a time, through all of a frame's draws. A shader that reads a texture waits for
// memory at each new cache line, a few lines at a time. So a prefetch draws a strip across the top of each tile, which
// asks for all the tile's lines at once and changes no pixel.
const int TILE = 64;
const int STRIP = 4;

// The clip y of the top or bottom of strip `index`, in a viewport with these first row and height.
float stripEdge(int index, bool bottom, vec2 rows) {
    float top = max(float((int(rows.x) / TILE + index) * TILE) - rows.x, 0.0);
    return (top + (bottom ? float(STRIP) : 0.0)) * 2.0 / rows.y - 1.0;
}

// The row of its tile that a strip's pixel stands for. Each `group` columns of the strip share the whole tile out.
int prefetchedRow(ivec2 pixel, int group) {
    return (pixel.y & -TILE) + ((pixel.x & (group - 1)) + group * (pixel.y & (STRIP - 1))) * (TILE / (group * STRIP));
}

// Reads `count` texels downward. The result rounds to nothing, but no compiler can leave the reads out.
float touch(sampler2D source, ivec2 first, int count) {
    float sum = 0.0;
    for (int i = 0; i < count; i++) sum += texelFetch(source, first + ivec2(0, i), 0).r;
    return sum * 1e-6;
}
