#include frame.glsl
#include panel_part.glsl
#include pyramid_block.glsl
#include glass_vertex.glsl

in vec3 position;

out vec2 onHalf;             // from the hinge
flat out vec4 seenFrom;      // the eye in this half's axes, lowered by SCATTER; and the reflectance
flat out vec4 otherHalf;     // its normal's x and z, and the display's half size; the width is negative for the leaf
flat out vec4 pictureUnits;

// The display has an anti-glare finish. What it scatters below the mirror direction, by this factor, still reaches the
// other half when the fold is too open for a true mirror image.
const float SCATTER = 0.4;

void main() {
    mat4 deviceFromHalf = deviceFromMount[int(mount)];
    float grazing = 1.0 - incidence(deviceFromHalf[2].xyz).x;
    seenFrom = vec4(toLocal(deviceFromHalf, reflected(eye)) * vec3(1.0, 1.0, SCATTER), glare * surfaceMapping * (0.24 + 0.3 * grazing * grazing));
    // Farther from the hinge than this, the mirrored ray passes the other half's free edge.
    float rise = max(seenFrom.z, 1e-3);
    float reach = halfSize.x * (seenFrom.x * sin(theta) - rise * cos(theta)) / (rise + halfSize.x * sin(theta));
    onHalf = vec2(clamp(reach, 0.0, position.x), position.y);
    vec3 point = (deviceFromHalf * vec4(onHalf, 0.0, 1.0)).xyz;
    otherHalf = vec4(sin(theta), cos(theta), mount == 1.0 ? halfSize.x : -halfSize.x, halfSize.y);
    pictureUnits = vec4(halfTexel, pictureSize);
    gl_Position = clipPosition(point);
}
