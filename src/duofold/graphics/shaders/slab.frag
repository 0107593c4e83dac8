// Finds where each pixel's ray meets a slab's exact surface, and how much of the pixel the slab covers.
#include slab_fragment.glsl

const int MOST_STEPS = 8;

// A ray's parameter, its signed distance from the slab there and that distance's slope; and the outline there.
struct Sample {
    vec3 along;
    vec3 edge;
};

Sample slabAt(vec3 ray, float t) {
    vec3 p = onHull.xyz + t * ray, o = outline(p.xy, slabShape.xy, slabShape.zw, vec2(slabRim.z, 0.0));
    float front = p.z + slabRim.x, back = slabRim.y - slabEye.w - p.z, radius = front > back ? slabRim.x : slabRim.y;
    vec3 c = fromCorner(vec2(o.z + radius, max(front, back)));
    return Sample(vec3(t, c.z - radius, dot(o.xy, ray.xy) * c.x + (front > back ? c.y : -c.y) * ray.z), o);
}

// Walks along the ray until it is half a pixel deep in the slab, or as near as it ever comes. The distance is convex
// along a ray, so Newton's steps never overshoot, and the tangents on either side of a near miss close in on it.
Sample approach(vec3 ray, float span, float pixel) {
    vec3 before = vec3(0.0, 0.0, -1e3), after = vec3(span, 0.0, 1e3);
    Sample best = Sample(vec3(0.0, 1e3, -1.0), vec3(0.0));
    float t = min(min(2.5 * pixel, 0.5), span);  // any first guess will do, and this one is often deep enough
    for (int i = 0; i < MOST_STEPS; i++) {
        Sample here = slabAt(ray, t);
        if (here.along.y < best.along.y) best = here;
        bool nearing = here.along.z < -1e-5;
        before = nearing ? here.along : before;
        after = nearing ? after : here.along;
        float newton = -(before.y + 0.75 * pixel) / before.z;
        float meeting = (after.y - before.y - after.z * (after.x - before.x)) / (before.z - after.z);
        t = clamp(before.x + min(newton, meeting), 0.0, span);
        // The tangents bound the distance from below; stop at full coverage, or when it is known to a thirtieth.
        float least = before.y + before.z * (t - before.x);
        if (best.along.y <= -0.5 * pixel || min(best.along.y, 0.5 * pixel) - least < 0.033 * pixel) break;
    }
    return best;
}

void main() {
    float pixel = widened(onHull.w, onSlab.z), depth = slabEye.w;
    vec3 ray = normalize(onHull.xyz - slabEye.xyz);
    vec3 rate = 1.0 / max(abs(ray), 1e-6), box = (vec3(slabShape.xy, depth / 2.0) + pixel) * rate;
    vec3 leave = (vec3(0.0, 0.0, -depth / 2.0) - onHull.xyz) * sign(ray) * rate + box;
    Sample nearest = approach(ray, max(min(leave.x, min(leave.y, leave.z)), 0.0), pixel);
    vec3 inside = onHull.xyz + nearest.along.x * ray;

    bool front = ray.z < 0.0;
    vec2 outward = normalize(nearest.edge.xy), section = vec2(nearest.edge.z, front ? inside.z : -depth - inside.z);
    vec2 toEye = vec2(-dot(outward, ray.xy), abs(ray.z)), radii = front ? slabRim.xy : slabRim.yx;
    toEye.y += max(0.1 - abs(toEye.x), 0.0);  // a ray along the rim has no direction of its own in the section
    float faceWidth = 2.0 * slabShape.x * max(front ? slabEye.z : -depth - slabEye.z, 0.0) / length(slabEye.xyz);
    bool acrossRim = abs(outward.x * outward.y) < 1e-3 && dot(toEye, toEye) > 0.16;
    if (acrossRim) faceWidth = 2.0 * (dot(abs(outward), slabShape.xy) - radii.x) * toEye.y / length(toEye);
    Shares shares = sharePixel(section, toEye / length(toEye), pixel, radii, depth, faceWidth);
    // Across a straight rim the section gives the middle of what the pixel holds. Elsewhere, step back to the surface.
    vec3 point = inside + ray * (acrossRim ? dot(section - shares.place, toEye) / dot(toEye, toEye)
                                           : -min(nearest.along.y, 0.0) / min(nearest.along.z, -0.2));
    colour = shadeHit(Hit(point, outward, toEye, nearest.along.y, shares), ray);
}
