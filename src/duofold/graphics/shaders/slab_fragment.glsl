// The colour of a slab, once a pixel's ray has been followed to it.
#define VARYING in
#include outline.glsl
#include profile.glsl
#include slab_varyings.glsl
#include environment.glsl
#include glass.glsl
#include defocus.glsl

out vec4 colour;

const float CROWN = 0.15;  // walls and the spine are polished to a slight curve: its slope at their edges
const float OUTLINE_WIDTH = 0.28;

// Where a ray meets the slab, or passes nearest to it.
struct Hit {
    vec3 point;
    vec2 outward;     // the outline's normal there
    vec2 toEye;       // the way back along the ray, in the rim's cross-section
    float clearance;  // how far outside the slab the ray passes
    Shares shares;
};

// How much of a half's frame at `p` is antenna band. `blur` is a pixel's size there.
float antennaBand(vec3 p, float blur) {
    const vec2 BANDS = vec2(HALF_WIDTH, HEIGHT) / 2.0 - max(CORNER_REACH, 12.0) - vec2(2.65, 2.4);  // just past the corner
    float across = abs(p.y) > HEIGHT / 2.0 - 8.0 ? p.x - BANDS.x : abs(p.y) - BANDS.y;
    return coverage(0.45 - abs(across), blur) * min(0.9 / blur, 1.0) * step(0.0, p.x);
}

// How much of a half's bottom wall at (x, z) is port or speaker hole, for a pixel that spans `tall` of the wall's z.
float opening(vec2 at, float pixel, float tall) {
    bool still = slabRim.w == 0.0;
    vec2 q = vec2(abs(at.x + 3.0), at.y + PORT_DEPTH);
    float hole = q.x - 2.3 * clamp(floor(q.x * (1.0 / 2.3) + 0.5), still ? 4.0 : 0.0, still ? 7.0 : 3.0);
    bool port = still && q.x < PORT_WIDTH * 0.75;
    q.x = port ? max(q.x - (PORT_WIDTH - PORT_HEIGHT) / 2.0, 0.0) : hole;
    // At a graze an opening is thinner than a pixel, so it is drawn as tall as one, and that much fainter.
    float radius = port ? PORT_HEIGHT / 2.0 : 0.62, squeeze = min(1.6 * radius / tall, 1.0);
    return squeeze * coverage(radius - length(vec2(q.x, q.y * squeeze)), max(pixel, tall * squeeze));
}

// The display colour of a material. Metal tints what it mirrors; glass adds a little of that to its own colour.
// `marks` are how much of the pixel is antenna band, and opening or seal.
vec3 shade(vec4 material, vec3 point, vec3 ray, vec3 normal, float spread, float sheen, float open, vec2 marks) {
    vec3 n = normalize(vec4(normal, 0.0) * toLights);
    float facing = clamp(-dot(n, ray), 0.0, 1.0), grazing = (1.0 - facing) * (1.0 - facing);
    grazing *= grazing * (1.0 - facing);
    float light = environment(point, ray + 2.0 * facing * n, spread, lights);
    float diffuse = (0.74 + 0.2 * facing + 0.5 * n.y - 0.2 * n.x) * (1.0 + (point.y - 0.5 * point.x) * 0.0035);
    // The material's colour is scaled by x, and y is added to it.
    vec2 metal = vec2(1.0 - 0.6 * grazing, 0.6 * grazing + 0.045 * light) * light;
    vec2 terms = mix(vec2(diffuse + 7.0 * sheen, (0.035 + 0.3 * grazing) * light + 0.7 * sheen), metal, material.a);
    terms = mix(terms, vec2(0.42 * diffuse, 0.0), 0.7 * marks.x) * (open * (1.0 - 0.99 * marks.y));
    return toneMap(material.rgb * terms.x + terms.y);
}

// Premultiplied by how much of the pixel the slab covers.
vec4 shadeHit(Hit hit, vec3 ray) {
    bool front = ray.z < 0.0;
    float pixel = widened(onHull.w, onSlab.z), depth = slabEye.w, side = front ? 1.0 : -1.0, squarely = length(hit.toEye);
    vec2 outward = hit.outward, toEye = hit.toEye, radii = front ? slabRim.xy : slabRim.yx;
    vec3 p = hit.point;
    Shares shares = hit.shares;
    float clear = min(dot(clipA, vec4(p, 1.0)), dot(clipB, vec4(p, 1.0)));

    // The glass round a display is as black as the panel that is drawn over it. Any other face is shaded as the wall is.
    float black = faceSurface.r == 0.0 ? shares.face : 0.0;
    bool onFace = shares.face - black > shares.wall;
    vec3 flatNormal = onFace ? vec3(slabRim.w == 2.0 ? CROWN * 0.5 * p.x : 0.0, 0.0, side)
                             : vec3(outward, side * CROWN * (1.0 - 2.0 * shares.down));
    vec3 bevelNormal = vec3(outward * shares.bevelNormal.x, side * shares.bevelNormal.y);
    // The bevels meet the crowned surfaces without a crease.
    float onFaceSide = slabRim.w == 2.0 ? CROWN * 0.5 * p.x * shares.bevelNormal.y : 0.0;
    bevelNormal += vec3(onFaceSide, 0.0, side * CROWN * (1.0 - 2.0 * shares.down) * max(shares.bevelNormal.x, 0.0));

    vec3 point = vec4(p, 1.0) * toLights, sight = vec4(ray, 0.0) * toLights;
    float wallHeight = depth - radii.x - radii.y, sunk = radii.x + shares.down * wallHeight;
    float holes = opening(vec2(p.x, front ? -sunk : sunk - depth), pixel, min(pixel / max(toEye.x, 1e-3), wallHeight));
    vec2 marks = vec2(antennaBand(p, pixel / max(toEye.x, 0.3 * squarely + 0.3 * toEye.y)), outward.y < -0.99 ? holes * shares.wall : 0.0);
    // A dark seal lines the hinge, out to the end of the halves' corners.
    float fromHinge = outward.x < -0.99 ? -shares.place.x : slabShape.x + p.x, fromBack = front ? depth + shares.place.y : -shares.place.y;
    float seal = min(coverage(slabShape.w - fromHinge, pixel), coverage(fromBack - slabRim.y, pixel));
    seal = slabRim.z > 0.0 ? seal : float(rimSurface.r == 0.0);
    marks = slabRim.z > 0.0 ? vec2(marks.x, max(marks.y, seal)) : vec2(0.0, seal);
    // Less light reaches the foot of a fitting, and the spine where it enters a half.
    float open = 0.55 + 0.45 * clamp(clear / (1.1 + pixel), 0.0, 1.0) - onSlab.w * (front ? shares.down : 1.0 - shares.down);
    float wallSpread = min(4.0 * CROWN * pixel / (depth * max(toEye.x, 0.05)), 1.0);
    float flatSpread = onFace ? 0.35 * (1.0 - faceSurface.a) : wallSpread, flatShare = 1.0 - black - shares.bevel;
    float sheen = softBox(onSlab.xy, 0.012);

    // Most pixels hold only a bevel or only a flat, and are shaded once.
    bool bevel = shares.bevel > flatShare;
    vec2 left = bevel ? vec2(shares.bevel, flatShare) : vec2(flatShare, shares.bevel);
    vec3 mixed = vec3(black * GLASS);
    do {
        bool face = onFace && !bevel;
        mixed += left.x * shade(face ? faceSurface : rimSurface, point, sight, bevel ? bevelNormal : flatNormal,
                                bevel ? min(2.2 * shares.bevelTurn, 2.5) : flatSpread, face ? sheen : 0.0, open,
                                face ? vec2(0.0) : marks);
        left = vec2(left.y, 0.0);
        bevel = !bevel;
    } while (left.x > 1e-3);
    // Rim lights or flags, just out of shot, draw a line round the metal.
    float covered = max(coverage(-shares.clearance, pixel), 1e-3), within = coverage(-shares.clearance - OUTLINE_WIDTH, pixel);
    mixed = mix(mixed, outlineColour, (1.0 - within / covered) * rimSurface.a * (1.0 - shares.face) * (1.0 - seal));
    return vec4(mixed, 1.0) * (coverage(-hit.clearance, pixel) * coverage(clear, pixel));
}
