// The three blur levels of one zone of a panel's interior.
flat in vec4 zoneLevels[3];
flat in vec4 zoneSteps;

Pair levelsInZone(float sigma) {
    bool first = sigma < zoneSteps.z;
    vec2 stride = first ? zoneSteps.xy : zoneSteps.zw;
    return Pair(first ? zoneLevels[0] : zoneLevels[1], first ? zoneLevels[1] : zoneLevels[2],
                (sigma - stride.x) * stride.y, stride.x == 0.0);
}
