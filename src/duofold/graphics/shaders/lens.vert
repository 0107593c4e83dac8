#include pose.glsl
#include disc.glsl

in vec3 position;

out vec2 onDisc;  // 1 at the rim
out vec3 sight;

void main() {
    mat4 deviceFromPart = deviceFromMount[int(mount)] * mountFromPart;
    onDisc = position.xy * 1.12;
    vec3 local = vec3(onDisc * radius, 0.0);
    sight = local - intoFrame(deviceFromPart, eye);
    gl_Position = clipPosition((deviceFromPart * vec4(local, 1.0)).xyz);
}
