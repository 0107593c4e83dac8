// Prefetches the canvas for a program whose fragments each read one pixel of it, or with CELLS, 4 × 2 pixels.
#include prefetch.glsl

#ifdef CELLS
const ivec2 CELL = ivec2(4, 2);
#else
const ivec2 CELL = ivec2(1, 1);
#endif
const int GROUP = 16 / CELL.x;  // the fragments that span a cache line

uniform sampler2D source;

flat in int lastRow;

out vec4 colour;

void main() {
    ivec2 at = ivec2(gl_FragCoord.x, min(standsFor(ivec2(gl_FragCoord.xy), GROUP), lastRow));
    colour = vec4(touch(source, at * CELL, CELL.y * TILE / (GROUP * STRIP)));
}
