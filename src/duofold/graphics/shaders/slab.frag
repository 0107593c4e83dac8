// Finds where each pixel's ray meets a slab's exact surface, and how much of the pixel the slab covers.
#include pose.glsl
#include outline.glsl
#include slab.glsl
#include studio.glsl

in vec3 onHull;
in float pixel;
flat in vec3 eyeInPart;
flat in vec4 clipA;
flat in vec4 clipB;
flat in mat3 worldFromPart;
flat in vec3 originInWorld;

out vec4 colour;

const int STEPS = 5;

struct Sample {
    float gap;     // signed distance from the surface
    vec3 normal;
    float edge;    // signed distance from the outline, seen along z
    float radius;  // of the nearer bevel
    float past;    // how far the point is beyond the wall, toward the nearer face
};

Sample slabAt(vec3 p) {
    vec3 o = outline(p.xy, halfSize, reach, vec2(bulge, 0.0));
    float front = p.z + bevel.x, back = bevel.y - depth - p.z;
    float radius = front > back ? bevel.x : bevel.y, past = max(front, back);
    vec3 c = fromCorner(vec2(o.z + radius, past));
    return Sample(c.z - radius, vec3(o.xy * c.x, front > back ? c.y : -c.y), o.z, radius, past);
}

// Walks along the ray until it is half a pixel deep in the slab, or as near as it ever comes. The distance is convex
// along a ray, so Newton's steps never overshoot, and the tangents on either side of a near miss close in on it.
// Returns the ray's parameter, the distance there and its slope.
vec3 approach(vec3 start, vec3 ray, float span) {
    vec3 before = vec3(0.0, 0.0, -1e3), after = vec3(span, 0.0, 1e3), best = vec3(0.0, 1e3, -1.0);
    float t = 0.0;
    for (int i = 0; i < STEPS; i++) {
        Sample s = slabAt(start + t * ray);
        vec3 here = vec3(t, s.gap, dot(s.normal, ray));
        best = here.y < best.y ? here : best;
        bool nearing = here.z < -1e-5;
        before = nearing ? here : before;
        after = nearing ? after : here;
        float newton = -(before.y + 0.5 * pixel) / before.z;
        float meeting = (after.y - before.y - after.z * (after.x - before.x)) / (before.z - after.z);
        t = clamp(before.x + min(newton, meeting), 0.0, span);
    }
    return best;
}

// x: the antenna bands; y: the port and the speaker holes. `blur` is a pixel's size on the surface.
vec2 frameMarks(vec3 p, vec3 normal, vec3 blur) {
    bool onEnd = abs(normal.y) > abs(normal.x) || abs(p.y) > HEIGHT / 2.0 - 8.0;
    float band = onEnd ? cover(0.55 - abs(p.x - 23.5), blur.x) : cover(0.55 - abs(abs(p.y) - 40.5), blur.y) * step(0.0, p.x);
    vec2 q = vec2(abs(p.x + 3.0), p.z + 2.3);
    float hole = length(vec2(q.x - clamp(floor(q.x / 2.3 + 0.5), mount == 0.0 ? 4.0 : 0.0, mount == 0.0 ? 7.0 : 3.0) * 2.3, q.y)) - 0.62;
    float port = length(vec2(max(q.x - (PORT_WIDTH - PORT_HEIGHT) / 2.0, 0.0), q.y)) - PORT_HEIGHT / 2.0;
    float opening = cover(-min(hole, mount == 0.0 ? port : 1e3), max(blur.x, blur.z));
    return vec2(band, normal.y < -0.5 ? opening : 0.0) * step(1.0, bulge);
}

void main() {
    vec3 ray = normalize(onHull - eyeInPart);
    vec3 rate = 1.0 / max(abs(ray), 1e-6), box = (vec3(halfSize, depth / 2.0) + pixel) * rate;
    vec3 middle = (vec3(0.0, 0.0, -depth / 2.0) - onHull) * sign(ray) * rate;
    vec3 enter = middle - box, leave = middle + box;
    float first = max(enter.x, max(enter.y, enter.z));
    vec3 start = onHull + first * ray;
    vec3 nearest = approach(start, ray, max(min(leave.x, min(leave.y, leave.z)) - first, 0.0));
    vec3 p = start + (nearest.x - min(nearest.y, 0.0) / min(nearest.z, -0.2)) * ray;
    float alpha = cover(-nearest.y, pixel);
    alpha *= cover(min(dot(clipA, vec4(p, 1.0)), dot(clipB, vec4(p, 1.0))) + 0.5 * pixel, pixel);

    // The wall is polished to a slight crown, and a bevel turns so fast that one pixel mirrors a wide angle.
    Sample s = slabAt(p);
    float crown = (2.0 * p.z + depth) / depth * 0.16 * (1.0 - abs(s.normal.z));
    vec3 normal = normalize(s.normal + vec3(0.0, 0.0, crown));
    float facing = clamp(-dot(normal, ray), 0.0, 1.0);
    vec3 blur = pixel * sqrt(1.0 - s.normal * s.normal + (ray + s.normal * facing) * (ray + s.normal * facing) / max(facing * facing, 0.02));
    blur = max(blur, 0.5 * pixel);
    float footprint = pixel / max(facing, 0.3);
    float bevelled = cover(min(s.past, s.edge + s.radius) + 0.5 * footprint, footprint);
    float spread = min(mix(0.1, 2.6, bevelled) * footprint / s.radius, 2.5);

    vec2 marks = frameMarks(p, s.normal, blur);
    vec4 face = s.normal.z > 0.0 ? frontMaterial : backMaterial;
    float onFace = abs(s.normal.z) > 0.5 ? cover(-s.edge - s.radius, max(blur.x, blur.y)) : 0.0;

    vec3 point = worldFromPart * p + originInWorld;
    float light = studio(point, worldFromPart * reflect(ray, normal), spread);
    float grazing = (1.0 - facing) * (1.0 - facing);
    grazing *= grazing * (1.0 - facing);
    float diffuse = 0.80 + dot(worldFromPart * normal, vec3(-0.10, 0.26, 0.0)) + point.y / 900.0 - point.x / 1800.0;

    vec3 rim = mix(rimMaterial.rgb * (diffuse * 1.25) + (0.05 + 0.5 * grazing) * light,
                   mix(rimMaterial.rgb, vec3(1.0), 0.6 * grazing) * light + 0.035 * light * light, rimMaterial.a);
    rim = mix(rim, rimMaterial.rgb * (0.55 * diffuse), 0.85 * marks.x) * (1.0 - 0.99 * marks.y);
    vec3 flatFace = mix(face.rgb * (diffuse * 1.25) + (0.05 + 0.5 * grazing) * light, face.rgb * light, face.a);
    // The glass round a display stays as black as the face that is drawn over it.
    vec3 shade = mix(develop(rim), face.r > 0.0 ? develop(flatFace) : vec3(GLASS), onFace);
    colour = vec4(shade, 1.0) * alpha;
}
