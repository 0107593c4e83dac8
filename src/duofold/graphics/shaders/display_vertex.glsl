// Places a vertex of a display, and sets up the effect for it.
#define VARYING out
#include frame.glsl
#include display_varyings.glsl
#include glass_vertex.glsl
#include panel_part.glsl

in vec3 position;
in vec4 extra;  // x is 1 on the bend

// The inner display crosses the hinge as a cubic that leaves each half along its face.
vec3 bent(vec2 point) {
    float end = BEND_LENGTH / 2.0, s = point.x / BEND_LENGTH + 0.5;
    float handle = end * mix(0.33, -0.25, theta * theta / 9.8696);
    vec3 a = (deviceFromMount[1] * vec4(end, point.y, 0.0, 1.0)).xyz;
    vec3 b = (deviceFromMount[1] * vec4(handle, point.y, 0.0, 1.0)).xyz;
    vec3 c = vec3(handle, point.y, 0.0), d = vec3(end, point.y, 0.0);
    return mix(mix(mix(a, b, s), mix(b, c, s), s), mix(mix(b, c, s), mix(c, d, s), s), s);
}

// Q = C + t·r with t = (z_image − C_z) / r_z, times r_z; then into the picture that fills `rect`.
mat3 pictureFromRay(vec4 rect) {
    float depth = pictureZ - eye.z;
    vec2 scale = vec2(1.0, -1.0) / rect.zw;
    return mat3(depth * scale.x, 0.0, 0.0, 0.0, depth * scale.y, 0.0, (eye.xy - rect.xy) * scale, 1.0);
}

// The sheen on a display, and the share of its light that it sends toward the camera. Square on it has all and no sheen.
vec3 displayGlass(vec3 point, vec3 normal) {
    vec2 seen = incidence(normal);
    float slant = glare * seen.y;
    return vec3(sheenAt(point, normal) * vec2(1.0, slant), 1.0 - 0.3 * slant * (1.0 - seen.x));
}

// `local` is in the mount's axes.
void placeVertex(vec3 local) {
    int display = int(isCover);
    bool onLeaf = mount == 1.0;
    if (display == 0 && extra.x == 0.0) local.x = max(local.x, INNER_LIP);  // the flat panels run on under the bend
    vec3 point = extra.x > 0.0 ? bent(vec2(position.x, local.y)) : (deviceFromMount[int(mount)] * vec4(local, 1.0)).xyz;
    gl_Position = clipPosition(point);

    // The bend's glass turns from the leaf's to the still half's.
    float toLeaf = extra.x > 0.0 ? 0.5 - position.x / BEND_LENGTH : mount;
    vec3 glass = mix(displayGlass(point, deviceFromMount[0][2].xyz),
                     displayGlass(point, deviceFromMount[1][2].xyz * (1.0 - 2.0 * isCover)), toLeaf);
    float crease = (1.0 - isCover) * smoothstep(0.0, 0.6, theta) * min(2.0 * glare, 1.0);
    onPanel = vec4(onLeaf && display == 0 ? -local.x : local.x - centreX, local.y, glass.xy);
    onGlass = vec4(crease, min(2.0 * glare, 1.0), defocusAt(point), pixelAt(point));
#ifdef MIRRORED
    unmirrored = inverse(rayFromPixel()) * (point - eye);
#endif
    panelShape = vec4(halfSize, gain[display] * lit, border);
    // At the hinge a half is almost square, so there the glass runs out past a cover's corner that is well rounded.
    vec2 outer = 0.5 + 0.5 * (border + vec2(0.0, isCover * max(reach.y - 2.0, 0.0))) / reach;
    panelCorners = vec4(0.5 / reach, outer * outer * outer - 0.125);

    vec4 rect = pictureRect[display];
    float pixel = pixelAt(vec3(0.0, 0.0, pictureZ)) / rect.w * pictureSize.y;
    pictureFromPixel = pictureFromRay(rect) * rayFromPixel();
    pictureUnits = vec4(halfTexel, pictureSize);
    pictureLimits = vec4((pictureBounds - rect.x) / rect.z, blackEdges > 0.0 ? 0.5 : 1e4, pixel);
    leafRayFromPixel = transpose(mat3(deviceFromMount[1])) * rayFromPixel();
    leafEye = vec4(eyeInLeaf.xy, vec2(eyeInLeaf.z > -THICKNESS / 2.0 ? 0.0 : -THICKNESS, focusZ) - eyeInLeaf.z);
    focus = vec4(edgeSigma, blurExponent, display == 0 ? leafDim : 0.0, fade);
#ifdef SURFACE_MAPPED
    vec2 window = display == 1 ? coverWindow : vec2(0.0, 1.0), across = 0.5 + 0.5 * onPanel.xy / halfSize;
    float band = (window.y - window.x) * (rect.z * halfSize.y) / (rect.w * halfSize.x);  // under 1 on a short cover
    mapping = vec4(mix(window.x, window.y, across.x), 0.5 + band * (0.5 - across.y), surfaceMapping, sharpPixel);
    viewingGain = glass.z;
    // The black round the picture steps back off the display as the picture is fixed to it.
    vec2 clear = vec2(min(pictureLimits.x, -0.02), max(pictureLimits.y, 1.02));
    pictureLimits.xyz = mix(pictureLimits.xyz, vec3(clear, pictureLimits.z + 0.02), surfaceMapping);
#else
    leastSigma = minifiedSigma(pixel, sharpPixel);
#endif
}
