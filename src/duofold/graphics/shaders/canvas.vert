// One square over the whole viewport.
in vec3 position;

#ifdef PREFETCH
#include prefetch.glsl

uniform vec2 rows;  // the viewport's first, and how many it has

flat out int lastRow;
#endif

void main() {
    gl_Position = vec4(position, 1.0);
#ifdef PREFETCH
    gl_Position.y = stripEdge(gl_InstanceID, position.y > 0.0, rows);
    lastRow = int(rows.x + rows.y) - 1;
#endif
}
