// The patch of floor that the shadow falls on; or with TO_EYE, all that lies between the eye and the device.
#include frame.glsl

in vec3 position;

out vec3 inStill;
out vec3 inLeaf;
out vec3 toEye;
out float falloff;  // from −1 at the patch's near edge to 1 at its far one, in the air; 0 on the floor
flat out vec4 centre;  // of the canvas; which way is up; the background's brightness
flat out vec2 spread;  // 1 over the shadow's reach, and its strength

void main() {
    vec3 worldEye = (worldFromDevice * vec4(eye, 1.0)).xyz;
    vec4 rect = shadowRect;
#ifdef TO_EYE
    rect = vec4(min(rect.xy, worldEye.xz), max(rect.zw, worldEye.xz));
#endif
    vec2 onFloor = mix(rect.xy, rect.zw, position.xy * vec2(0.5, -0.5) + 0.5);
    vec3 point = vec3(onFloor.x, floorY, onFloor.y);
    gl_Position = clipPosition(toLocal(worldFromDevice, point));
    toEye = worldEye - point;
#ifndef TO_EYE
    point.y += altitude;  // a device in the air casts the shadow that it would on the floor, but wider and fainter
#endif
    spread = vec2(1.0 / shadowReach, 1.0 / (1.0 + altitude / 60.0));
    falloff = position.y * sqrt(altitude / (altitude + 6.0));
    inStill = toLocal(worldFromDevice, point);
    inLeaf = toLocal(deviceFromMount[1], inStill);
    centre = vec4(view.xyw, backgroundLight);
}
