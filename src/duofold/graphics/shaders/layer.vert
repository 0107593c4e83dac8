uniform vec4 corners;  // the layer's top left and bottom right, in clip coordinates
uniform float opacity;

in vec3 position;

out vec3 onLayer;  // uv, and the opacity

void main() {
    onLayer = vec3(0.5 + 0.5 * position.xy, opacity);
    gl_Position = vec4(mix(corners.xy, corners.zw, onLayer.xy), 0.0, 1.0);
}
