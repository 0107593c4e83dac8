// A box filter along each pixel's velocity, as long as that. Its taps are a pixel apart along the velocity's major axis,
// and the last pair counts in part, so up to a length of one pixel it is a copy.
uniform sampler2D source;
uniform sampler2D velocities;
uniform int cell;
uniform ivec4 bounds;  // the first and last pixel that the device touches

out vec4 colour;

void main() {
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    vec2 velocity = texelFetch(velocities, pixel / cell, 0).xy;
    if (pixel != clamp(pixel, bounds.xy, bounds.zw)) velocity = vec2(0.0);
    float span = max(max(abs(velocity.x), abs(velocity.y)), 1.0), reach = min(0.5 * span + 0.5, 64.0), total = 1.0;
    colour = texelFetch(source, pixel, 0);
    for (float tap = 1.0; tap < reach; tap++) {
        ivec2 offset = ivec2(round(velocity * (tap / span)));
        vec4 pair = texelFetch(source, clamp(pixel + offset, bounds.xy, bounds.zw), 0);
        pair += texelFetch(source, clamp(pixel - offset, bounds.xy, bounds.zw), 0);
        colour += min(reach - tap, 1.0) * pair;
        total += 2.0 * min(reach - tap, 1.0);
    }
    colour /= total;
}
