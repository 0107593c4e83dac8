#include frame.glsl
#include panel_part.glsl
#include pyramid_block.glsl

in vec3 position;

out vec4 fromPanel;         // the floor from the panel's centre, z outward; and how far it is before the other half
flat out vec4 floorNormal;  // in those axes; and the glow's strength
flat out vec4 panelShape;   // half its size, and the picture's u at its centre and over half its width
flat out vec4 pictureUnits;
flat out vec3 centre;

void main() {
    bool cover = isCover > 0.0, onLeaf = mount == 1.0;
    vec4 rect = shadowRect + (GLOW_REACH - SHADOW_REACH) * vec4(-1.0, -1.0, 1.0, 1.0);
    vec2 onFloor = mix(rect.xy, rect.zw, position.xy * vec2(0.5, onLeaf != cover ? 0.5 : -0.5) + 0.5);
    vec3 point = toLocal(worldFromDevice, vec3(onFloor.x, floorY, onFloor.y));
    gl_Position = clipPosition(point);

    mat4 deviceFromHalf = deviceFromMount[int(mount)];
    vec2 size = cover ? halfSize : halfSize * vec2(0.5, 1.0);
    vec3 middle = cover ? vec3(centreX, 0.0, -THICKNESS) : vec3(size.x, 0.0, 0.0), outward = vec3(1.0, 1.0, cover ? -1.0 : 1.0);
    float beforeOther = cover ? 1e3 : toLocal(deviceFromMount[1 - int(mount)], point).z;
    fromPanel = vec4((toLocal(deviceFromHalf, point) - middle) * outward, beforeOther);
    // Only a dark floor shows it. The cover of an open phone throws none, since it would draw a dark line between the two.
    float strength = gain[int(isCover)] * (1.0 - smoothstep(0.02, 0.2, backgroundLight));
    strength *= cover ? smoothstep(1.1, 1.9, theta) : 1.0;
    floorNormal = vec4((vec4(0.0, 1.0, 0.0, 0.0) * worldFromDevice * deviceFromHalf).xyz * outward, strength);
    vec2 us = cover ? coverWindow : vec2(0.5, onLeaf ? 0.0 : 1.0);
    panelShape = vec4(size, 0.5 * (us.x + us.y), 0.5 * (us.y - us.x));
    pictureUnits = vec4(halfTexel, pictureSize);
    centre = view.xyw;
}
