// Near any pixel a slab's rim is one cross-section, swept along: the flat face, a bevel, the wall, another bevel.
// A bevel can be narrower than a pixel, so the pixel is shared among them by area. That keeps a moving rim from
// flickering, which one sample cannot. Points in the section are (outward, toward the face that the ray comes from).

struct Shares {
    float face;
    float wall;
    float bevel;
    float down;        // the mean place on the wall, from 0 at the nearer bevel to 1 at the farther
    vec2 bevelNormal;  // the mean normal of what the pixel holds of the bevels
    float bevelTurn;   // and the angle through which it turns
    vec2 place;        // the mean point of the section that the pixel holds
    float clearance;   // how far outside the section the ray passes
    float pastRim;     // the same, but only on the side away from the face
};

// `toEye` is a unit vector, and `point` any point of the ray. `radii` are the nearer and the farther bevel's.
Shares sharePixel(vec2 point, vec2 toEye, float pixel, vec2 radii, float depth, float faceWidth) {
    // Seen along the ray the section is a line, on which the face comes first.
    vec2 across = vec2(toEye.y, -toEye.x);
    vec2 centres = vec2(dot(across, vec2(-radii.x)), dot(across, vec2(-radii.y, radii.y - depth)));
    bool wallShows = toEye.x > 0.0;
    float faceEnd = centres.x - radii.x * toEye.x;
    vec3 ends = wallShows ? vec3(centres + radii * toEye.y, centres.y + radii.y) : vec3(centres.x + radii.x);
    float middle = dot(across, point);
    float pastRim = middle - ends.z, clearance = max(centres.x - radii.x - faceWidth - middle, pastRim);
    // A ray that passes outside the section still takes its colour from the nearest part.
    middle = clamp(middle, faceEnd - faceWidth - 0.4 * pixel, ends.z + 0.4 * pixel);
    vec4 cuts = clamp(vec4(faceEnd, ends), middle - 0.5 * pixel, middle + 0.5 * pixel);
    vec3 widths = max(cuts.yzw - cuts.xyz, 0.0);
    float face = min(cuts.x - middle + 0.5 * pixel, faceWidth), bevel = widths.x + widths.z + 1e-7;

    vec2 sine = clamp((0.5 * (cuts.xz + cuts.yw) - centres) / radii, -1.0, 1.0), weights = widths.xz / bevel;
    vec2 cosine = sqrt(1.0 - sine * sine), turn = widths.xz / (radii * max(cosine, 0.3));
    vec3 shares = vec3(face, widths.y, bevel) / (face + widths.y + bevel);
    float down = clamp((0.5 * (cuts.y + cuts.z) - ends.x) / max(ends.y - ends.x, 1e-6), 0.0, 1.0);
    vec2 normal = dot(weights, sine) * across + (dot(weights, cosine) + 1e-4) * toEye;
    float wallHeight = depth - radii.x - radii.y;
    vec2 place = shares.x * vec2(min(middle - faceEnd, 0.0) / max(toEye.y, 0.02) - radii.x, 0.0) +
                 shares.y * vec2(0.0, -radii.x - down * wallHeight) +
                 shares.z * (dot(weights, radii) * (normal - vec2(1.0, 0.0)) - vec2(0.0, radii.x + weights.y * wallHeight));
    return Shares(shares.x, shares.y, shares.z, down, normal, turn.x + turn.y, place, clearance, pastRim);
}
