// Finds where each pixel's ray meets a slab's exact surface, and how much of the pixel the slab covers.
#define PASS in
#include outline.glsl
#include profile.glsl
#include slab.glsl
#include studio.glsl

out vec4 colour;

const int MOST_STEPS = 8;
const float CROWN = 0.15;  // walls and the spine are polished to a slight curve: its slope at their edges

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

// How much of a half's frame at `p` is antenna band. `blur` is a pixel's size there.
float antennaBand(vec3 p, float blur) {
    float across = abs(p.y) > HEIGHT / 2.0 - 8.0 ? p.x - 22.5 : abs(p.y) - 40.5;
    return cover(0.45 - abs(across), blur) * min(0.9 / blur, 1.0) * step(0.0, p.x);
}

// How much of a half's bottom wall at (x, z) is port or speaker hole, for a pixel that spans `tall` of the wall's z.
float opening(vec2 at, float pixel, float tall) {
    bool still = slabRim.w == 0.0;
    vec2 q = vec2(abs(at.x + 3.0), at.y + 2.3);
    float hole = q.x - 2.3 * clamp(floor(q.x * (1.0 / 2.3) + 0.5), still ? 4.0 : 0.0, still ? 7.0 : 3.0);
    bool port = still && q.x < PORT_WIDTH * 0.75;
    q.x = port ? max(q.x - (PORT_WIDTH - PORT_HEIGHT) / 2.0, 0.0) : hole;
    // At a graze an opening is thinner than a pixel, so it is drawn as tall as one, and that much fainter.
    float radius = port ? PORT_HEIGHT / 2.0 : 0.62, squeeze = min(1.6 * radius / tall, 1.0);
    return squeeze * cover(radius - length(vec2(q.x, q.y * squeeze)), max(pixel, tall * squeeze));
}

// The display colour of a paint. Metal tints what it mirrors; glass adds a little of that to its own colour.
vec3 shade(vec4 paint, vec3 point, vec3 ray, vec3 normal, float spread, float open, vec2 marks) {
    vec3 n = normalize(vec4(normal, 0.0) * toStudio);
    float facing = clamp(-dot(n, ray), 0.0, 1.0), grazing = (1.0 - facing) * (1.0 - facing);
    grazing *= grazing * (1.0 - facing);
    float light = studio(point, ray + 2.0 * facing * n, spread);
    float diffuse = (0.9 + 0.3 * facing + 0.6 * n.y - 0.2 * n.x) * (1.0 + (point.y - 0.5 * point.x) * 0.0035);
    // The paint's colour is scaled by x, and y is added to it.
    vec2 metal = vec2(1.0 - 0.6 * grazing, 0.6 * grazing + 0.045 * light) * light;
    vec2 terms = mix(vec2(diffuse, (0.028 + 0.25 * grazing) * light), metal, paint.a);
    terms = mix(terms, vec2(0.42 * diffuse, 0.0), 0.7 * marks.x) * (open * (1.0 - 0.99 * marks.y));
    return develop(paint.rgb * terms.x + terms.y);
}

void main() {
    float pixel = onHull.w, depth = slabEye.w;
    vec3 ray = normalize(onHull.xyz - slabEye.xyz);
#ifdef RUN
    vec2 outward = runEdge.xy, section = vec2(dot(outward, onHull.xy) - runEdge.z, onHull.z);
#else
    vec3 rate = 1.0 / max(abs(ray), 1e-6), box = (vec3(slabShape.xy, depth / 2.0) + pixel) * rate;
    vec3 leave = (vec3(0.0, 0.0, -depth / 2.0) - onHull.xyz) * sign(ray) * rate + box;
    Sample nearest = approach(ray, max(min(leave.x, min(leave.y, leave.z)), 0.0), pixel);
    vec3 inside = onHull.xyz + nearest.along.x * ray;
    vec2 outward = normalize(nearest.edge.xy), section = vec2(nearest.edge.z, inside.z);
#endif

    bool front = ray.z < 0.0;
    float side = front ? 1.0 : -1.0;
    vec2 toEye = vec2(-dot(outward, ray.xy), abs(ray.z)), radii = front ? slabRim.xy : slabRim.yx;
    section.y = front ? section.y : -depth - section.y;
#ifdef RUN
    float squarely = length(toEye), faceWidth = 2.0 * (runEdge.z - radii.x) * toEye.y / squarely;
    Shares shares = sharePixel(section, toEye / squarely, pixel, radii, depth, faceWidth);
    vec3 p = onHull.xyz + dot(section - shares.place, toEye) / (squarely * squarely) * ray;
    float clearance = shares.clearance;
#else
    toEye.y += max(0.1 - abs(toEye.x), 0.0);  // a ray along the rim has no direction of its own in the section
    float squarely = length(toEye), height = front ? slabEye.z : -depth - slabEye.z;
    float faceWidth = 2.0 * slabShape.x * max(height, 0.0) / length(slabEye.xyz);
    Shares shares = sharePixel(section, toEye / squarely, pixel, radii, depth, faceWidth);
    vec3 p = inside - min(nearest.along.y, 0.0) / min(nearest.along.z, -0.2) * ray;
    float clearance = nearest.along.y;
#endif
    float clear = min(dot(clipA, vec4(p, 1.0)), dot(clipB, vec4(p, 1.0)));

    // The glass round a display is as black as the face that is drawn over it. Any other face is shaded as the wall is.
    float black = facePaint.r == 0.0 ? shares.face : 0.0;
    bool onFace = shares.face - black > shares.wall;
    vec3 flatNormal = onFace ? vec3(slabRim.w == 2.0 ? CROWN * 0.5 * p.x : 0.0, 0.0, side)
                             : vec3(outward, side * CROWN * (1.0 - 2.0 * shares.down));
    vec3 bevelNormal = vec3(outward * shares.bevelNormal.x, side * shares.bevelNormal.y);
    // The bevels meet the crowned surfaces without a crease.
    float onFaceSide = slabRim.w == 2.0 ? CROWN * 0.5 * p.x * shares.bevelNormal.y : 0.0;
    bevelNormal += vec3(onFaceSide, 0.0, side * CROWN * (1.0 - 2.0 * shares.down) * max(shares.bevelNormal.x, 0.0));

    vec3 point = vec4(p, 1.0) * toStudio, sight = vec4(ray, 0.0) * toStudio;
    float wallHeight = depth - radii.x - radii.y, sunk = radii.x + shares.down * wallHeight;
    float holes = opening(vec2(p.x, front ? -sunk : sunk - depth), pixel, min(pixel / max(toEye.x, 1e-3), wallHeight));
    vec2 marks = vec2(antennaBand(p, pixel / max(toEye.x, 0.3 * squarely + 0.3 * toEye.y)), outward.y < -0.99 ? holes : 0.0);
    marks = slabRim.z > 0.0 ? marks : vec2(0.0);
    // Less light reaches the foot of a fitting, and the spine where it enters a half.
    float open = 0.55 + 0.45 * clamp(clear / (1.1 + pixel), 0.0, 1.0) - ambient.y * (front ? shares.down : 1.0 - shares.down);
    float wallSpread = min(4.0 * CROWN * pixel / (depth * max(toEye.x, 0.05)), 1.0);
    float flatSpread = onFace ? 0.35 * (1.0 - facePaint.a) : wallSpread, flatShare = 1.0 - black - shares.bevel;

    // Most pixels hold only a bevel or only a flat. llvmpipe runs both sides of a branch, but does leave a loop early.
    bool bevel = shares.bevel > flatShare;
    vec2 left = bevel ? vec2(shares.bevel, flatShare) : vec2(flatShare, shares.bevel);
    vec3 mixed = vec3(black * GLASS);
    do {
        bool face = onFace && !bevel;
        mixed += left.x * shade(face ? facePaint : rimPaint, point, sight, bevel ? bevelNormal : flatNormal,
                                bevel ? min(2.2 * shares.bevelTurn, 2.5) : flatSpread, open,
                                vec2(face ? 0.0 : marks.x, face || bevel ? 0.0 : marks.y));
        left = vec2(left.y, 0.0);
        bevel = !bevel;
    } while (left.x > 1e-3);
    colour = vec4(mixed, 1.0) * (cover(-clearance, pixel) * cover(clear, pixel));
}
