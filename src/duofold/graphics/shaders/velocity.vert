// A corner of one of smear.py's boxes.
in vec3 position;  // on the canvas, from −1 to 1, and its depth
in vec4 extra;     // xy: its step, in pixels

out vec2 velocity;

void main() {
    velocity = extra.xy;
    gl_Position = vec4(position.xy, 0.0, 1.0) * position.z;
}
