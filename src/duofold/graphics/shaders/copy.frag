// Copies a canvas pixel for pixel: weighted, to add into a mean, or with STRAIGHT alpha for a file.
// A CLAMPED source may be smaller than the target.
uniform sampler2D source;
uniform float weight;

out vec4 colour;

void main() {
    ivec2 pixel = ivec2(gl_FragCoord.xy);
#ifdef CLAMPED
    pixel = min(pixel, textureSize(source, 0) - 1);
#endif
    colour = texelFetch(source, pixel, 0);
#ifdef STRAIGHT
    colour.rgb /= max(colour.a, 1e-6);
#elif !defined(CLAMPED)
    colour *= weight;
#endif
}
