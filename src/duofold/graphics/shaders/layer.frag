uniform sampler2D layer;  // premultiplied

in vec3 onLayer;

out vec4 colour;

void main() {
    colour = textureLod(layer, onLayer.xy, 0.0) * onLayer.z;
}
