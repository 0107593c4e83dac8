#include frame.glsl

in vec3 position;

out vec3 inStill;
out vec3 inLeaf;
flat out vec3 centre;

void main() {
    vec2 onFloor = mix(shadowRect.xy, shadowRect.zw, position.xy * vec2(0.5, -0.5) + 0.5);
    inStill = vec3(onFloor.x, floorY, onFloor.y) * mat3(worldFromDevice);
    inLeaf = toLocal(deviceFromMount[1], inStill);
    centre = view.xyw;
    gl_Position = clipPosition(inStill);
}
