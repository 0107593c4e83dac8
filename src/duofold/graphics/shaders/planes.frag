// A video frame's planes as upright RGB, pixel for pixel.
uniform sampler2D luma;
uniform sampler2D blue;
uniform sampler2D red;
uniform mat3x2 storedFromUpright;  // in pixels
uniform vec4 chroma;               // its texels to one of luma's, and its size without the padding of its rows
uniform mat4x3 rgbFromYuv;

out vec4 colour;

// Catmull-Rom, at `at` texels from the plane's corner.
vec2 chromaAt(vec2 at) {
    vec2 first = floor(at - 0.5), t = at - 0.5 - first, sum = vec2(0.0);
    const mat4 SPLINE = mat4(0, 2, 0, 0, -1, 0, 1, 0, 2, -5, 4, -1, -1, 3, -3, 1) / 2.0;
    vec4 across = SPLINE * vec4(1.0, t.x, t.x * t.x, t.x * t.x * t.x);
    vec4 down = SPLINE * vec4(1.0, t.y, t.y * t.y, t.y * t.y * t.y);
    for (int i = 0; i < 16; i++) {
        ivec2 texel = clamp(ivec2(first) + ivec2(i & 3, i >> 2) - 1, ivec2(0), ivec2(chroma.zw) - 1);
        sum += across[i & 3] * down[i >> 2] * vec2(texelFetch(blue, texel, 0).r, texelFetch(red, texel, 0).r);
    }
    return sum;
}

void main() {
    vec2 at = storedFromUpright * vec3(gl_FragCoord.xy, 1.0);
    colour = vec4(rgbFromYuv * vec4(texelFetch(luma, ivec2(at), 0).r, chromaAt(at * chroma.xy), 1.0), 1.0);
}
