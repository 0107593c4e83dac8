#define PASS out
#include pose.glsl
#include face.glsl
#ifdef PREFETCH
#include prefetch.glsl
#endif

// One piece of a display: model/parts.py's Face, and where it is mounted.
layout(std140) uniform Part {
    vec2 halfSize;
    vec2 reach;
    float centreX;
    float border;
    float mount;
    float isCover;
    float lit;  // 0 for the back of the bend
};

in vec3 position;
in vec4 extra;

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

// A corner of a face's core. It draws in from the outline by `share` of what a pixel can cover at this slant.
vec2 drawnIn(vec3 seenFrom, float share) {
    vec2 centre = vec2(centreX, 0.0), far = abs(seenFrom.xy) + HEIGHT;
    float height = abs(seenFrom.z - position.z) + 1e-4;
    vec2 inset = share * length(vec3(far, height)) / view.z * (1.0 + far / height);
    return centre + (position.xy - centre) * max(1.0 - inset / halfSize, 0.0);
}

// The x on the leaf's face at which the blur reaches `sigma`: the screen model's focus, solved for the place.
float blurredFrom(float sigma) {
    float onPlane = HALF_WIDTH * pow(sigma / blurSigma, 1.0 / blurExponent);
    return mix(eyeInLeaf.x, onPlane, (position.z - eyeInLeaf.z) / (focusZ - eyeInLeaf.z));
}

void main() {
    const float S[STORED_LEVELS] = float[](STORED_SIGMAS);
    int display = int(isCover);
    bool onLeaf = mount == 1.0;
    vec3 local = position;
    if (extra.y > 0.0) local.xy = drawnIn(onLeaf ? eyeInLeaf : eye, extra.y);
    float zoneEdge = S[int(extra.w)];
    if (zoneEdge > 0.0 && zoneEdge < blurSigma) local.x = clamp(blurredFrom(zoneEdge), 2.0 * centreX - local.x, local.x);
    if (display == 0 && extra.x == 0.0) local.x = max(local.x, onLeaf ? facesFrom : max(facesFrom, hiddenTo));
    vec3 point = extra.x > 0.0 ? bent(vec2(position.x, local.y)) : (deviceFromMount[int(mount)] * vec4(local, 1.0)).xyz;
    gl_Position = clipPosition(point);
#ifdef PREFETCH
    gl_Position.y = stripEdge(gl_InstanceID, position.y < 0.0, vec2(0.0, 2.0 * view.y)) * gl_Position.w;
#endif

    // The reflection is linear in the point, so it interpolates exactly. It starts where the bend ends.
    vec3 mirrored = reflect(point - eye, deviceFromMount[1][2].xyz) / length(eye);
    onFace = vec4(onLeaf && display == 0 ? -local.x : local.x - centreX, local.y, mirrored.x + 0.45 * mirrored.y,
                  onLeaf ? glare * (local.x - BEND_LENGTH / 2.0) / HALF_WIDTH : 0.0);
    faceShape = vec4(halfSize, gain[display] * lit, border);
#ifndef CORE
    vec2 outer = 0.5 + 0.5 * border / reach;
    faceCorners = vec4(0.5 / reach, outer * outer * outer - 0.125);
#endif

    vec4 rect = pictureRect[display];
    float pixel = pixelAt(vec3(0.0, 0.0, pictureZ)) / rect.w * pictureSize.y;
    pictureFromPixel = pictureFromRay(rect) * rayFromPixel();
    pictureUnits = vec4(halfTexel, pictureSize);
    pictureLimits = vec4((pictureBounds - rect.x) / rect.z, blackEdges > 0.0 ? 0.5 : 1e4, pixel);
#ifdef SHARP
    firstLevel = levels[0];
#else
    mat3 rays = transpose(mat3(deviceFromMount[1])) * rayFromPixel();
    vec2 depths = vec2(eyeInLeaf.z > -THICKNESS / 2.0 ? 0.0 : -THICKNESS, focusZ) - eyeInLeaf.z;
    focus = vec4(blurSigma, blurExponent, display == 0 ? leafDim : 0.0, fade);
#ifdef LEAF
    focusAbove = vec3(depths.y, 0.0, eyeInLeaf.x) * rays * sign(depths.x);
    focusBelow = vec3(0.0, 0.0, HALF_WIDTH) * rays * sign(depths.x);
#else
    leafRayFromPixel = rays;
    leafEye = vec4(eyeInLeaf.xy, depths);
#endif
#endif
#ifdef ZONED
    int first = int(extra.z);
    for (int i = 0; i < 3; i++) zoneLevels[i] = levels[first + i];
    zoneSteps = vec4(S[first], 1.0 / (S[first + 1] - S[first]), S[first + 1], 1.0 / (S[first + 2] - S[first + 1]));
#endif
#ifdef GLUED
    vec2 window = display == 1 ? coverWindow : vec2(0.0, 1.0), across = 0.5 + 0.5 * onFace.xy / halfSize;
    glued = vec4(mix(window.x, window.y, across.x), 1.0 - across.y, glue, sharpPixel);
    // The border steps back off the display as the picture is glued on.
    vec2 clear = vec2(min(pictureLimits.x, -0.02), max(pictureLimits.y, 1.02));
    pictureLimits.xyz = mix(pictureLimits.xyz, vec3(clear, pictureLimits.z + 0.02), glue);
#elif !defined(SHARP) && !defined(LEAF)
    leastSigma = minifiedSigma(pixel, sharpPixel);
#endif
}
