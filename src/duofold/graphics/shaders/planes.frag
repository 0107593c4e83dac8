// A video frame's planes as upright RGB, pixel for pixel.
uniform sampler2D luma;
uniform sampler2D blue;
uniform sampler2D red;
uniform mat3x2 storedFromUpright;  // in pixels
uniform vec4 chroma;               // its texels to one of luma's, and its size without the padding of its rows
uniform mat4x3 rgbFromYuv;

out vec4 colour;

vec2 bilinear(float x, float y) {
    vec2 uv = min(vec2(x, y), chroma.zw - 0.5) / vec2(textureSize(blue, 0));
    return vec2(textureLod(blue, uv, 0.0).r, textureLod(red, uv, 0.0).r);
}

// Catmull-Rom, at `at` texels from the plane's corner. One bilinear lookup takes the two middle texels of a row or a
// column, and the four corners, which weigh under 2% together, are left out.
vec2 chromaAt(vec2 at) {
    vec2 first = floor(at - 0.5) + 0.5, t = at - first, s = 1.0 - t;
    vec2 before = -0.5 * t * s * s, after = -0.5 * t * t * s, between = 1.0 - before - after;
    vec2 middle = first + t * (0.5 + t * (2.0 - 1.5 * t)) / between;
    vec2 across = before.x * bilinear(first.x - 1.0, middle.y) + after.x * bilinear(first.x + 2.0, middle.y);
    vec2 down = before.y * bilinear(middle.x, first.y - 1.0) + after.y * bilinear(middle.x, first.y + 2.0);
    vec2 sum = between.y * across + between.x * (down + between.y * bilinear(middle.x, middle.y));
    return sum / (between.x + between.y - between.x * between.y);
}

void main() {
    vec2 at = storedFromUpright * vec3(gl_FragCoord.xy, 1.0);
    colour = vec4(rgbFromYuv * vec4(texelFetch(luma, ivec2(at), 0).r, chromaAt(at * chroma.xy), 1.0), 1.0);
}
