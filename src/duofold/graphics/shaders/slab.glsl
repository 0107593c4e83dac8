// What a slab's vertex shader hands to its fragment shader, in the slab's axes. PASS is `out` in one, `in` in the other.
PASS vec4 onHull;            // and a pixel's size there
flat PASS vec4 slabEye;      // and the slab's depth
flat PASS vec4 slabShape;    // half the outline's size, and its corners' reach
flat PASS vec4 slabRim;      // the front and back bevels, the corners' bulge, and the mount
flat PASS vec4 clipA;
flat PASS vec4 clipB;
flat PASS mat3x4 toStudio;   // vec4(point, 1) · toStudio is in the lights' axes
flat PASS vec4 rimPaint;     // a linear colour, then 1 for metal or 0 for glass
flat PASS vec4 facePaint;    // of the flat face that the eye sees
#ifdef RUN
flat PASS vec3 runEdge;      // the outward normal of a straight run of the rim, and how far out it lies
#endif
flat PASS vec2 ambient;      // the backdrop's brightness, and the light that is lost at the foot of the wall
