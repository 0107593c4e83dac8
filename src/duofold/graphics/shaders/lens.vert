#include frame.glsl
#include defocus.glsl
#include environment_vertex.glsl
#include glass_vertex.glsl

// A lens: model/parts.py's Lens.
layout(std140) uniform Part {
    mat4 mountFromPart;
    float radius;
    float mount;
    float isFlash;
};

in vec3 position;

out vec4 onDisc;  // xy: 1 at the rim; zw: the cover glass's sheen
out vec3 sight;
flat out vec3 optic;  // 1 for the flash, the defocus in radii, and the glare
flat out mat3x4 toLights;
flat out vec4 lights;

void main() {
    mat4 deviceFromPart = deviceFromMount[int(mount)] * mountFromPart;
    optic = vec3(isFlash, widened(0.0, defocusAt(deviceFromPart[3].xyz)) / radius, glare);
    vec3 local = vec3(position.xy * radius * (1.12 + 0.5 * optic.y), 0.0), point = (deviceFromPart * vec4(local, 1.0)).xyz;
    onDisc = vec4(local.xy / radius, sheenAt(point, deviceFromPart[2].xyz) * vec2(1.0, 0.25 * min(2.0 * glare, 1.0)));
    sight = local - toLocal(deviceFromPart, reflected(eye));
    toLights = toLightsFrom(deviceFromPart);
    lights = vec4(1.0, 0.05, 0.0, SWEEP_REACH * sweep);
    gl_Position = clipPosition(point);
}
