// A slab, less the straight runs of its rim; or with RUN, those runs alone.
#include slab_vertex.glsl
#include culling.glsl

in vec2 run;  // the outward normal of a straight run, or 0

flat out vec3 runEdge;  // that normal, and how far out the run lies

void main() {
    placeVertex();
    if (bulge > 0.0 && mount == 0.0 && hiddenTo > 0.0) {  // the still half
        onHull.x = max(onHull.x, hiddenTo - halfSize.x);
        gl_Position = clipPosition((deviceFromMount[0] * mountFromPart * vec4(onHull.xyz, 1.0)).xyz);
    }
    runEdge = vec3(run, dot(abs(run), halfSize));
    // A run needs the search after all if the eye looks too far along it.
    float along = abs(dot(run.yx, slabEye.xy)) + dot(abs(run.yx), halfSize);
    bool straight = run != vec2(0.0) && along < 2.0 * length(vec2(dot(run, slabEye.xy) - runEdge.z, slabEye.z));
#ifdef RUN
    straight = !straight;
#endif
    if (straight) gl_Position = vec4(0.0, 0.0, 0.0, 1.0);  // collapses the triangle
}
