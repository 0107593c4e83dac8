// Prefetches the canvas for a program whose fragments each read one pixel of it, or with BLOCKS, 4 × 2 pixels.
#include prefetch.glsl

#ifdef BLOCKS
const ivec2 BLOCK = ivec2(4, 2);
#else
const ivec2 BLOCK = ivec2(1, 1);
#endif
const int GROUP = 16 / BLOCK.x;  // the fragments that span a cache line

uniform sampler2D source;

flat in int lastRow;

out vec4 colour;

void main() {
    ivec2 at = ivec2(gl_FragCoord.x, min(prefetchedRow(ivec2(gl_FragCoord.xy), GROUP), lastRow));
    colour = vec4(touch(source, at * BLOCK, BLOCK.y * TILE / (GROUP * STRIP)));
}
