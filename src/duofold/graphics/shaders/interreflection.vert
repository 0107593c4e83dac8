#include frame.glsl
#include panel_part.glsl
#include pyramid_block.glsl
#include glass_vertex.glsl

in vec3 position;

out vec2 onHalf;             // from the hinge
flat out vec4 seenFrom;      // the eye in this half's axes, and the reflectance
flat out vec4 otherHalf;     // its normal's x and z, and the display's half size; the width is negative for the leaf
flat out vec4 pictureUnits;

void main() {
    mat4 deviceFromHalf = deviceFromMount[int(mount)];
    vec3 point = (deviceFromHalf * vec4(position, 1.0)).xyz;
    onHalf = position.xy;
    float grazing = 1.0 - incidence(deviceFromHalf[2].xyz).x;
    seenFrom = vec4(toLocal(deviceFromHalf, reflected(eye)), glare * surfaceMapping * (0.24 + 0.3 * grazing * grazing));
    otherHalf = vec4(sin(theta), cos(theta), mount == 1.0 ? halfSize.x : -halfSize.x, halfSize.y);
    pictureUnits = vec4(halfTexel, pictureSize);
    gl_Position = clipPosition(point);
}
