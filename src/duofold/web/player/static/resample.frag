// One pass of resampling.py: a weighted row of bilinear samples, the same on either side. With no pairs it is a copy.
uniform sampler2D source;
uniform vec4 pass[3];  // source = fragment · xy + zw; the source's bounds; the stride, the pairs and 1 for grey to alpha
uniform float weights[MOST_PAIRS];

out vec4 colour;

void main() {
    vec4 texel = 1.0 / vec2(textureSize(source, 0)).xyxy, bounds = pass[1] * texel;
    vec4 at = (gl_FragCoord.xy * pass[0].xy + pass[0].zw).xyxy * texel, stride = vec4(pass[2].xy, -pass[2].xy) * texel;
    vec4 middle = textureLod(source, clamp(at.xy, bounds.xy, bounds.zw), 0.0), sum = middle;
    for (int i = 0; i < int(pass[2].z); i++) {
        at += stride;
        vec4 pair = clamp(at, bounds.xyxy, bounds.zwzw);
        sum += weights[i] * (textureLod(source, pair.xy, 0.0) + textureLod(source, pair.zw, 0.0) - 2.0 * middle);
    }
    colour = mix(sum, sum.rrrr, pass[2].w);
}
