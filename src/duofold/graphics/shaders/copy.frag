// Copies a canvas pixel for pixel: weighted, to add into a mean, or with STRAIGHT alpha for a file.
uniform sampler2D source;
uniform float weight;

out vec4 colour;

void main() {
    colour = texelFetch(source, ivec2(gl_FragCoord.xy), 0);
#ifdef STRAIGHT
    colour.rgb /= max(colour.a, 1e-6);
#else
    colour *= weight;
#endif
}
