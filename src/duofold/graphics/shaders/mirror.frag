// How much of the device's mirror image the floor keeps back. The image fades with its depth below the floor.
#include floor.glsl

in vec3 inStill;
in vec3 inLeaf;
in vec3 toEye;  // in the world's axes
flat in vec4 centre;

out vec4 colour;

void main() {
    // A ray goes on under the floor for about as far as it is from the device.
    float depth = min(length(gapTo(inStill)), length(gapTo(inLeaf))) * toEye.y / max(length(toEye.xz), 0.5 * toEye.y);
    float left = max(1.0 - depth / (0.42 * HEIGHT), 0.0), reflectance = mix(0.5, 0.36, centre.w) * left * left;
    colour = vec4(0.0, 0.0, 0.0, 1.0 - reflectance);
}
