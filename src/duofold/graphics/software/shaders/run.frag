// Along a straight run of a slab's rim, the cross-section gives the hit and the coverage with no search.
#include slab_fragment.glsl

flat in vec3 runEdge;

void main() {
    vec3 ray = normalize(onHull.xyz - slabEye.xyz);
    bool front = ray.z < 0.0;
    vec2 section = vec2(dot(runEdge.xy, onHull.xy) - runEdge.z, front ? onHull.z : -slabEye.w - onHull.z);
    vec2 toEye = vec2(-dot(runEdge.xy, ray.xy), abs(ray.z)), radii = front ? slabRim.xy : slabRim.yx;
    float squarely = length(toEye), faceWidth = 2.0 * (runEdge.z - radii.x) * toEye.y / squarely;
    Shares shares = sharePixel(section, toEye / squarely, onHull.w, radii, slabEye.w, faceWidth);
    vec3 point = onHull.xyz + dot(section - shares.place, toEye) / (squarely * squarely) * ray;
    colour = shadeHit(Hit(point, runEdge.xy, toEye, shares.clearance, shares), ray);
}
