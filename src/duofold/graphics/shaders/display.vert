#include display_vertex.glsl

void main() {
    placeVertex(position);
}
