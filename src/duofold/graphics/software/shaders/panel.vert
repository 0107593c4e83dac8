// A panel's edge or its interior, for panel.frag.
#include display_vertex.glsl
#include culling.glsl
#include prefetch.glsl

flat out vec3 focusAbove;     // d is the ratio of their products with a pixel
flat out vec3 focusBelow;     // this one is positive where the ray runs toward the leaf
flat out vec4 zoneLevels[3];  // the three that one zone of the leaf's interior lies between
flat out vec4 zoneSteps;      // from each to the next: the σ at its start, and 1 over its length

// A corner of a panel's interior. It moves in from the outline by `share` of what a pixel can cover at this slant.
vec2 inset(vec3 seenFrom, float share) {
    vec2 centre = vec2(centreX, 0.0), far = abs(seenFrom.xy) + max(HEIGHT, HALF_WIDTH);
    float height = abs(seenFrom.z - position.z) + 1e-4;
    vec2 margin = share * length(vec3(far, height)) / view.z * (1.0 + far / height);
    return centre + (position.xy - centre) * max(1.0 - margin / halfSize, 0.0);
}

// The x on the leaf's face at which the blur reaches `sigma`: the effect's focus, solved for the place.
float blurredFrom(float sigma) {
    float onPlane = HALF_WIDTH * pow(sigma / edgeSigma, 1.0 / blurExponent);
    return mix(eyeInLeaf.x, onPlane, (position.z - eyeInLeaf.z) / (focusZ - eyeInLeaf.z));
}

void main() {
    const float S[STORED_LEVELS] = float[](STORED_SIGMAS);
    bool onLeaf = mount == 1.0;
    vec3 local = position;
    if (extra.y > 0.0) local.xy = inset(onLeaf ? eyeInLeaf : eye, extra.y);
    float zoneEdge = S[int(extra.w)];
    if (zoneEdge > 0.0 && zoneEdge < edgeSigma) local.x = clamp(blurredFrom(zoneEdge), 2.0 * centreX - local.x, local.x);
    if (isCover + extra.x == 0.0) local.x = max(local.x, onLeaf ? panelsFrom : max(panelsFrom, hiddenTo));
    placeVertex(local);
#ifdef PREFETCH
    gl_Position.y = stripEdge(gl_InstanceID, position.y < 0.0, vec2(0.0, 2.0 * view.y)) * gl_Position.w;
#endif
    focusAbove = vec3(leafEye.w, 0.0, leafEye.x) * leafRayFromPixel * sign(leafEye.z);
    focusBelow = vec3(0.0, 0.0, HALF_WIDTH) * leafRayFromPixel * sign(leafEye.z);
    int first = int(extra.z);
    for (int i = 0; i < 3; i++) zoneLevels[i] = levels[first + i];
    zoneSteps = vec4(S[first], 1.0 / (S[first + 1] - S[first]), S[first + 1], 1.0 / (S[first + 2] - S[first + 1]));
}
