#include slab_vertex.glsl

void main() {
    placeVertex();
}
