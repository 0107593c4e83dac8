// Sets up environment.glsl for a part.

const float SWEEP_REACH = 6.5;  // in half widths of the sweeping light: clear of any device, in any pose

// vec4(point, 1) times this is in the lights' axes. They turn with the camera, as if the device stood on a turntable,
// so that every side is lit as well. They follow the device about, and stay level when the camera rolls.
mat3x4 toLightsFrom(mat4 deviceFromPart) {
    mat3 turn = mat3(worldFromDevice);
    vec3 r = normalize(cross(turn * forward, vec3(0.0, 1.0, 0.0)) + 1e-4 * (turn * right) * vec3(1.0, 0.0, 1.0));
    mat4 lightsFromWorld = mat4(mat3(r.x, 0.0, -r.z, 0.0, 1.0, 0.0, r.z, 0.0, r.x));
    return mat3x4(transpose(lightsFromWorld * mat4(turn) * deviceFromPart));
}

// 1 on a background against which rim lights draw the device's outline, and 0 where black flags do.
float onDarkBackground() {
    return 1.0 - smoothstep(0.27, 0.28, backgroundLight);
}

// The soft boxes' strength, the floor's light, the light behind the device, and where the sweeping light is. On a dark
// background a dark `metal` gets more light.
vec4 lightsFor(vec3 metal) {
    float dark = onDarkBackground(), dull = 1.0 - sqrt(dot(metal, vec3(0.2, 0.7, 0.1)));
    return vec4(1.0 + 0.45 * dark * dull, 0.20 + 0.42 * backgroundLight, mix(0.19, 0.5 + 0.65 * dull, dark), SWEEP_REACH * sweep);
}

// The encoded colour of the line round `metal`: its own hue, well away from the background's level.
vec3 outlineFor(vec3 metal) {
    vec3 hue = sqrt(metal / max(metal.r, max(metal.g, metal.b) + 1e-6));
    float level = sqrt(backgroundLight);
    vec3 flag = hue * max(1.1 * level - 0.55, 0.0), rimLight = mix(hue, vec3(1.0), 0.4 + level) * min(0.68 + 0.9 * level, 1.0);
    return mix(flag, rimLight, onDarkBackground());
}
