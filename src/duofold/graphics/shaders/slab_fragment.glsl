// The colour of a slab, once a pixel's ray has been followed to it.
#define VARYING in
#include outline.glsl
#include profile.glsl
#include slab_varyings.glsl
#include environment.glsl
#include glass.glsl
#include defocus.glsl
#include markings.glsl

out vec4 colour;

// A PLAIN program is for a frame that shows no opening, no back and no sweeping light.
#ifdef PLAIN
const bool DETAILED = false;
#else
const bool DETAILED = true;
#endif

const float CROWN = 0.15;  // walls and the spine are polished to a slight curve: its slope at their edges
const float SEAL = 0.13;   // the display value of the dark, matte parts inside the hinge
const float OUTLINE_WIDTH = 0.3;  // of the line that lights or flags just out of shot draw round the metal

// Where a ray meets the slab, or passes nearest to it.
struct Hit {
    vec3 point;
    vec2 outward;     // the outline's normal there
    vec2 toEye;       // the way back along the ray, in the rim's cross-section
    float clearance;  // how far outside the slab the ray passes
    Shares shares;
};

// The display colour of a material. Metal tints what it mirrors; glass adds a little of that to its own colour.
// `marks` are how much of the pixel is antenna band, and opening.
vec3 shade(vec4 material, vec3 point, vec3 ray, vec3 normal, float spread, float sheen, float sweep, float open, vec2 marks) {
    vec3 n = normalize(vec4(normal, 0.0) * toLights);
    float facing = clamp(-dot(n, ray), 0.0, 1.0), grazing = (1.0 - facing) * (1.0 - facing);
    grazing *= grazing * (1.0 - facing);
    float light = environment(point, ray + 2.0 * facing * n, spread, lights, sweep);
    float diffuse = (0.74 + 0.2 * facing + 0.5 * n.y - 0.2 * n.x) * (1.0 + (point.y - 0.5 * point.x) * 0.0035);
    // The material's colour is scaled by x, and y is added to it.
    vec2 metal = vec2(1.0 - 0.6 * grazing, 0.6 * grazing + 0.045 * light) * light;
    // Flat glass shows a soft box's edge, as the displays do, and less of the softer lights.
    vec2 glass = vec2(diffuse + 7.0 * sheen, ((sheen > 0.0 ? 0.008 : 0.04) + 0.25 * grazing) * light + 0.7 * sheen);
    vec2 terms = mix(glass, metal, material.a);
    terms = mix(terms, vec2(0.42 * diffuse, 0.0), 0.7 * marks.x) * (open * (1.0 - 0.99 * marks.y));
    return toneMap(material.rgb * terms.x + terms.y);
}

// How much of a pixel on a half is antenna band, opening and seal.
vec3 markings(Hit hit, vec3 ray, float pixel, float wallHeight) {
    bool front = ray.z < 0.0;
    vec3 p = hit.point;
    vec2 place = hit.shares.place, span = pixel / vec2(length(hit.toEye), max(hit.toEye.x, 1e-3));
    float z = front ? -slabRim.x - hit.shares.down * wallHeight : slabRim.y + hit.shares.down * wallHeight - slabEye.w;
    float holes = opening(vec2(p.x, z), vec2(span.x, min(span.y, wallHeight)), slabRim.w == 0.0);
    float sealed = seal((hit.outward.x < -0.99 ? -place.x : slabShape.x + p.x) - slabShape.w,
                        slabRim.y - (front ? slabEye.w + place.y : -place.y), pixel);
    float band = antennaBand(p, pixel / max(hit.toEye.x, 0.3 * length(hit.toEye) + 0.3 * hit.toEye.y));
    return vec3(band, DETAILED && hit.outward.y < -0.99 ? holes * hit.shares.wall : 0.0, sealed);
}

// The share of what a pixel holds of the slab that is within the outline's width of its silhouette.
float inOutline(float clearance, float pixel) {
    return 1.0 - coverage(-clearance - OUTLINE_WIDTH, max(pixel, OUTLINE_WIDTH)) / max(coverage(-clearance, pixel), 1e-3);
}

// Premultiplied by how much of the pixel the slab covers.
vec4 shadeHit(Hit hit, vec3 ray) {
    bool front = ray.z < 0.0;
    float pixel = widened(onHull.w, onSlab.z), depth = slabEye.w, side = front ? 1.0 : -1.0;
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
    float wallHeight = depth - radii.x - radii.y;
    vec3 marked = slabRim.z > 0.0 ? markings(hit, ray, pixel, wallHeight) : vec3(0.0, 0.0, rimSurface.r == 0.0);
    // Less light reaches the foot of a fitting, and the spine where it enters a half.
    float open = 0.55 + 0.45 * clamp(clear / (1.1 + pixel), 0.0, 1.0) - onSlab.w * (front ? shares.down : 1.0 - shares.down);
    float wallSpread = min(4.0 * CROWN * pixel / (depth * max(toEye.x, 0.05)), 1.0);
    float flatSpread = onFace ? 0.35 * (1.0 - faceSurface.a) : wallSpread, flatShare = 1.0 - black - shares.bevel;
    float sheen = DETAILED ? softBox(onSlab.xy, 0.012) : 0.0, sweep = DETAILED ? sweepAt(point, lights) : 0.0;

    // Most pixels hold only a bevel or only a flat, and are shaded once.
    bool bevel = shares.bevel > flatShare;
    vec2 left = bevel ? vec2(shares.bevel, flatShare) : vec2(flatShare, shares.bevel);
    // Edge on, the border is under a pixel wide, and its glass mirrors the background.
    vec3 mixed = vec3(black * mix(outlineColour.a, GLASS, min(2.5 * abs(ray.z) / onHull.w, 1.0)));
    do {
        bool face = onFace && !bevel;
        mixed += left.x * shade(face ? faceSurface : rimSurface, point, sight, bevel ? bevelNormal : flatNormal,
                                bevel ? min(2.8 * shares.bevelTurn, 2.5) : flatSpread, face ? sheen : 0.0, sweep,
                                open, face ? vec2(0.0) : marked.xy);
        left = vec2(left.y, 0.0);
        bevel = !bevel;
    } while (left.x > 1e-3);
    float outlined = max(inOutline(shares.pastRim, pixel), inOutline(shares.clearance, pixel) * (1.0 - shares.face));
    mixed = mix(mixed, outlineColour.rgb, outlined * rimSurface.a * (1.0 - 0.8 * sweep));
    mixed = mix(mixed, vec3(SEAL), marked.z);
    return vec4(mixed, 1.0) * (coverage(-hit.clearance, pixel) * coverage(clear, pixel));
}
