#include prefetch.glsl

uniform vec2 rows;  // the viewport's first, and how many it has

in vec3 position;

flat out int lastRow;

void main() {
    gl_Position = vec4(position.x, stripEdge(gl_InstanceID, position.y > 0.0, rows), 0.0, 1.0);
    lastRow = int(rows.x + rows.y) - 1;
}
