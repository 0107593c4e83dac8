// Places a vertex of a slab's hull, and describes the slab to the fragment shader.
#define VARYING out
#include frame.glsl
#include defocus.glsl
#include environment_vertex.glsl
#include glass_vertex.glsl
#include slab_part.glsl
#include slab_varyings.glsl

in vec3 position;
in vec4 extra;

const vec4 NO_PLANE = vec4(0.0, 0.0, 0.0, 1e3);

// What is sunk into another part is cut off at that part's surface when the eye can see the surface: the spine by a
// plane, and a fitting by its depth. When the eye cannot, the other part is drawn later and covers it.
vec4 seen(vec4 plane) {
    return dot(plane, vec4(slabEye.xyz, 1.0)) > 0.0 ? plane : NO_PLANE;
}

vec4 hingeWall(int side, mat4 deviceFromPart) {
    vec3 outward = -deviceFromMount[side][0].xyz;
    return vec4(outward, -dot(outward, deviceFromMount[side][3].xyz)) * deviceFromPart;
}

void placeVertex() {
    mat4 deviceFromPart = deviceFromMount[int(mount)] * mountFromPart;
    slabEye = vec4(toLocal(deviceFromPart, reflected(eye)), depth);
    vec3 point = (deviceFromPart * vec4(position, 1.0)).xyz;
    float pixel = widened(pixelAt(point), defocusAt(point));

    // The hull grows by the pixels that its outline touches. Round a display it is only a ring, which widens at a
    // slant until it reaches under the panel's soft edge.
    float slant = max(abs(slabEye.z - position.z) / length(slabEye.xyz), 1e-4);
    onHull = vec4(position + extra.xyz * (0.6 * pixel), pixelAt(point));
    onHull.xy *= 1.0 - extra.w * min((0.1 + 1.7 * pixel / slant) / halfSize.x, 1.0);
    point = (deviceFromPart * vec4(onHull.xyz, 1.0)).xyz;
    gl_Position = clipPosition(point);

    bool spine = mount == 2.0 && rimMaterial.a == 1.0;  // the seals on its mount are drawn before both halves
    clipA = spine ? seen(hingeWall(0, deviceFromPart)) : NO_PLANE;
    clipB = spine ? seen(hingeWall(1, deviceFromPart)) : NO_PLANE;
    if (stands > 0.0 && slabEye.z > -stands) slabEye.w = min(depth, stands + 0.5 * pixel);
    slabShape = vec4(halfSize, reach);
    slabRim = vec4(bevel, bulge, mount);
    toLights = toLightsFrom(deviceFromPart);
    lights = lightsFor(rimMaterial.rgb);
    outlineColour = vec4(outlineFor(rimMaterial.rgb), GLASS + 0.6 * sqrt(backgroundLight));
    rimSurface = rimMaterial;
    faceSurface = slabEye.z > -depth / 2.0 ? frontMaterial : backMaterial;
    vec3 outward = deviceFromPart[2].xyz * (slabEye.z > -depth / 2.0 ? 1.0 : -1.0);
    onSlab = vec4(sheenAt(point, outward), defocusAt(point), stands > 0.0 ? 0.45 : 0.0);
}
