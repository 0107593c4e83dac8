// Depth of field. Every edge and highlight is already filtered over a pixel, so a wider pixel blurs them all.

// Millimetres. A slab must be thicker than this to cover a pixel fully.
const float MOST_DEFOCUS = 2.0;

// The size of a pixel on a surface, with a signed circle of confusion.
float widened(float pixel, float defocus) {
#ifdef DEFOCUS
    return length(vec2(pixel, min(abs(defocus), MOST_DEFOCUS)));
#else
    return pixel;
#endif
}
