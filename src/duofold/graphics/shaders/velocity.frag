// The depth test keeps the fastest.
in vec2 velocity;

out vec2 fastest;

void main() {
    fastest = velocity;
    gl_FragDepth = 1.0 / (2.0 + length(velocity));
}
