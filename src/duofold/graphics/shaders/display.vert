#include pose.glsl
#include face.glsl

in vec3 position;
in vec4 extra;

out vec2 onFace;            // from the display's centre
out vec2 sheen;             // where the surface mirrors the glare's light, and how strongly
flat out vec4 uvFromPlane;  // picture = plane · xy + zw
flat out vec4 gluedFromFace;
flat out vec4 surface;      // gain, the leaf's dimming, an output pixel on the picture plane, and the least σ

// The inner display crosses the hinge as a cubic that leaves each half along its face.
vec3 bent(vec2 flatPoint) {
    float end = BEND_LENGTH / 2.0, handle = end * mix(0.33, -0.25, theta * theta / 9.8696), s = flatPoint.x / end * 0.5 + 0.5;
    vec3 a = (deviceFromMount[1] * vec4(end, flatPoint.y, 0.0, 1.0)).xyz;
    vec3 b = (deviceFromMount[1] * vec4(handle, flatPoint.y, 0.0, 1.0)).xyz;
    vec3 c = vec3(handle, flatPoint.y, 0.0), d = vec3(end, flatPoint.y, 0.0);
    return mix(mix(mix(a, b, s), mix(b, c, s), s), mix(mix(b, c, s), mix(c, d, s), s), s);
}

void main() {
    int display = int(isCover);
    bool onLeaf = mount == 1.0;
    vec3 local = position;
    if (!onLeaf && extra.x == 0.0) local.x = max(local.x, hiddenTo);
    vec3 point = extra.x > 0.0 ? bent(local.xy) : (deviceFromMount[int(mount)] * vec4(local, 1.0)).xyz;
    gl_Position = clipPosition(point);
    onFace = vec2(onLeaf && display == 0 ? -local.x : local.x - centreX, local.y);

    // The reflection is linear in the point, so it interpolates exactly. It starts where the bend ends.
    vec3 mirrored = reflect(point - eye, deviceFromMount[1][2].xyz) / length(eye);
    sheen = vec2(mirrored.x + 0.45 * mirrored.y, onLeaf ? glare * (local.x - BEND_LENGTH / 2.0) / HALF_WIDTH : 0.0);

    vec4 rect = pictureRect[display];
    uvFromPlane = vec4(1.0, -1.0, -rect.x, rect.y) / rect.zwzw;
    vec2 window = display == 1 ? coverWindow : vec2(0.0, 1.0);
    gluedFromFace = vec4(vec2(window.y - window.x, -1.0) / halfSize, window.x + window.y, 1.0) * 0.5;
    float pixel = pixelAt(vec3(0.0, 0.0, pictureZ));
    surface = vec4(gain[display] * lit, display == 0 ? leafDim : 0.0, pixel, minifiedSigma(pixel / rect.z * pictureSize.x));
}
