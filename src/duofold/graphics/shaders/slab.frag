// Finds where each pixel's ray meets a slab's exact surface, and how much of the pixel the slab covers.
#define PASS in
#include outline.glsl
#include slab.glsl
#include studio.glsl

out vec4 colour;

const int MOST_STEPS = 8;

struct Sample {
    float gap;     // signed distance from the surface
    vec3 normal;
    float radius;  // of the nearer bevel
    vec2 past;     // how far the point lies beyond that bevel's centre line: outward, and toward the nearer face
};

Sample slabAt(vec3 p) {
    vec3 o = outline(p.xy, slabShape.xy, slabShape.zw, vec2(slabRim.z, 0.0));
    float front = p.z + slabRim.x, back = slabRim.y - slabEye.w - p.z;
    float radius = front > back ? slabRim.x : slabRim.y;
    vec2 past = vec2(o.z + radius, max(front, back));
    vec3 c = fromCorner(past);
    return Sample(c.z - radius, vec3(o.xy * c.x, front > back ? c.y : -c.y), radius, past);
}

// Walks along the ray until it is half a pixel deep in the slab, or as near as it ever comes. The distance is convex
// along a ray, so Newton's steps never overshoot, and the tangents on either side of a near miss close in on it.
// Each vec3 is a parameter along the ray, the distance there and its slope.
vec3 approach(vec3 start, vec3 ray, float span, float pixel) {
    vec3 before = vec3(0.0, 0.0, -1e3), after = vec3(span, 0.0, 1e3), best = vec3(0.0, 1e3, -1.0);
    float t = 0.0;
    for (int i = 0; i < MOST_STEPS; i++) {
        Sample s = slabAt(start + t * ray);
        vec3 here = vec3(t, s.gap, dot(s.normal, ray));
        best = here.y < best.y ? here : best;
        bool nearing = here.z < -1e-5;
        before = nearing ? here : before;
        after = nearing ? after : here;
        float newton = -(before.y + 0.75 * pixel) / before.z;
        float meeting = (after.y - before.y - after.z * (after.x - before.x)) / (before.z - after.z);
        t = clamp(before.x + min(newton, meeting), 0.0, span);
        // The tangents bound the distance from below; stop once the coverage is known to a fiftieth.
        float least = max(before.y + before.z * (t - before.x), -0.5 * pixel);
        if (min(best.y, 0.5 * pixel) - least < 0.02 * pixel) break;
    }
    return best;
}

// How much of a half's frame at `p` is antenna band (x), and port or speaker hole (y). `blur` is a pixel's size there.
vec2 frameMarks(vec3 p, vec3 normal, vec3 blur) {
    float band = abs(p.y) > HEIGHT / 2.0 - 8.0 ? cover(0.45 - abs(p.x - 22.5), blur.x)
                                               : cover(0.45 - abs(abs(p.y) - 40.5), blur.y) * step(0.0, p.x);
    bool still = slabRim.w == 0.0;
    vec2 q = vec2(abs(p.x + 3.0), p.z + 2.3);
    float hole = q.x - 2.3 * clamp(floor(q.x / 2.3 + 0.5), still ? 4.0 : 0.0, still ? 7.0 : 3.0);
    bool port = still && q.x < PORT_WIDTH * 0.75;
    q.x = port ? max(q.x - (PORT_WIDTH - PORT_HEIGHT) / 2.0, 0.0) : hole;
    float opening = cover((port ? PORT_HEIGHT / 2.0 : 0.62) - length(q), max(blur.x, blur.z));
    return vec2(band, normal.y < -0.5 ? opening : 0.0) * step(1.0, slabRim.z);
}

// A paint's linear colour under the mirrored `light`. Metal tints what it mirrors; glass adds a little to its own colour.
vec3 lit(vec4 paint, float light, float diffuse, float grazing) {
    vec3 metal = mix(paint.rgb, vec3(1.0), 0.6 * grazing) * light + 0.045 * light * light;
    return mix(paint.rgb * diffuse + (0.035 + 0.25 * grazing) * light, metal, paint.a);
}

void main() {
    float pixel = onHull.w, depth = slabEye.w;
    vec3 ray = normalize(onHull.xyz - slabEye.xyz);
    vec3 rate = 1.0 / max(abs(ray), 1e-6), box = (vec3(slabShape.xy, depth / 2.0) + pixel) * rate;
    vec3 leave = (vec3(0.0, 0.0, -depth / 2.0) - onHull.xyz) * sign(ray) * rate + box;
    vec3 nearest = approach(onHull.xyz, ray, max(min(leave.x, min(leave.y, leave.z)), 0.0), pixel);
    vec3 p = onHull.xyz + (nearest.x - min(nearest.y, 0.0) / min(nearest.z, -0.2)) * ray;
    float alpha = cover(-nearest.y, pixel);
    float clear = min(dot(clipA, vec4(p, 1.0)), dot(clipB, vec4(p, 1.0)));
    alpha *= cover(clear + 0.5 * pixel, pixel);

    Sample s = slabAt(p);
    float facing = clamp(-dot(s.normal, ray), 0.0, 1.0);
    vec3 along = (ray + s.normal * facing) / max(facing, 0.1);
    vec3 blur = pixel * sqrt(max(1.0 - s.normal * s.normal + along * along, 0.25));

    // A bevel turns so fast that one pixel mirrors a wide angle, and at the outline its mean normal is far from grazing.
    float footprint = pixel / max(facing, 0.3);
    float bevelled = cover(min(s.past.x, s.past.y) + 0.5 * footprint, footprint);
    float spread = min(mix(0.15, 2.0, bevelled) * footprint / s.radius, 2.5);
    float lean = bevelled * max(sqrt(min(1.2 * pixel / s.radius, 0.6)) - facing, 0.0);
    facing += lean;
    // Walls and the spine are polished to a slight crown.
    vec3 crown = vec3(slabRim.w == 2.0 ? 0.075 * p.x : 0.0, 0.0, (0.44 * p.z / depth + 0.22) * (1.0 - abs(s.normal.z)));
    vec3 normal = normalize(s.normal + crown - lean * ray);

    vec3 point = vec4(p, 1.0) * toWorld;
    float open = 0.55 + 0.45 * clamp(clear / (1.1 + pixel), 0.0, 1.0);  // less light reaches the foot of a fitting
    float light = open * studio(point, vec4(reflect(ray, normal), 0.0) * toWorld, spread);
    float grazing = (1.0 - facing) * (1.0 - facing);
    grazing *= grazing * (1.0 - facing);
    float diffuse = 1.0 + 0.3 * facing + dot(vec4(normal, 0.0) * toWorld, vec3(-0.15, 0.6, 0.0));
    diffuse = open * (diffuse + (point.y - 0.5 * point.x) / 300.0);

    vec2 marks = frameMarks(p, s.normal, blur);
    vec3 rim = mix(lit(rimPaint, light, diffuse, grazing), rimPaint.rgb * (0.42 * diffuse), 0.7 * marks.x);
    float onFace = abs(s.normal.z) > 0.5 ? cover(-s.past.x, max(blur.x, blur.y)) : 0.0;
    // The glass round a display stays as black as the face that is drawn over it.
    bool black = facePaint.r == 0.0;
    vec3 shade = develop(mix(rim * (1.0 - 0.99 * marks.y), lit(facePaint, light, diffuse, grazing), black ? 0.0 : onFace));
    colour = vec4(mix(shade, vec3(GLASS), black ? onFace : 0.0), 1.0) * alpha;
}
