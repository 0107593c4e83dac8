// BT.709, limited range, 4:2:0. Each fragment converts four pixels in each of two rows.
uniform sampler2D source;

layout(location = 0) out vec4 upper;
layout(location = 1) out vec4 lower;
layout(location = 2) out vec2 blue;
layout(location = 3) out vec2 red;
#ifdef ALPHA
layout(location = 4) out vec4 upperAlpha;
layout(location = 5) out vec4 lowerAlpha;
#endif

const vec3 LUMA = vec3(0.2126, 0.7152, 0.0722);
const vec3 CB = (vec3(0.0, 0.0, 1.0) - LUMA) / 1.8556;
const vec3 CR = (vec3(1.0, 0.0, 0.0) - LUMA) / 1.5748;

mat4 row(ivec2 at) {
    return mat4(texelFetch(source, at, 0), texelFetch(source, at + ivec2(1, 0), 0),
                texelFetch(source, at + ivec2(2, 0), 0), texelFetch(source, at + ivec2(3, 0), 0));
}

void main() {
    ivec2 at = ivec2(gl_FragCoord.xy) * ivec2(4, 2);
    mat4 a = row(at), b = row(at + ivec2(0, 1));
    mat2x3 sums = mat2x3((a[0] + a[1] + b[0] + b[1]).rgb, (a[2] + a[3] + b[2] + b[3]).rgb);
    upper = LUMA * (219.0 / 255.0) * mat4x3(a);
    lower = LUMA * (219.0 / 255.0) * mat4x3(b);
    blue = CB * (56.0 / 255.0) * sums;
    red = CR * (56.0 / 255.0) * sums;
#ifdef ALPHA
    // The canvas is premultiplied, so each pixel weighs on its chroma by its alpha.
    upperAlpha = transpose(a)[3];
    lowerAlpha = transpose(b)[3];
    vec4 columns = upperAlpha + lowerAlpha;
    vec2 mean = max(0.25 * (columns.xz + columns.yw), 1e-6);
    upper /= max(upperAlpha, 1e-6);
    lower /= max(lowerAlpha, 1e-6);
    blue /= mean;
    red /= mean;
#endif
    upper += 16.0 / 255.0;
    lower += 16.0 / 255.0;
    blue += 128.0 / 255.0;
    red += 128.0 / 255.0;
}
