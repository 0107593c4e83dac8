// What a slab's vertex shader hands to its fragment shader, in the slab's axes. VARYING is `out` or `in`.
VARYING vec4 onHull;            // and a pixel's size there
flat VARYING vec4 slabEye;      // and the slab's depth
flat VARYING vec4 slabShape;    // half the outline's size, and its corners' reach
flat VARYING vec4 slabRim;      // the front and back bevels, the corners' bulge, and the mount
flat VARYING vec4 clipA;
flat VARYING vec4 clipB;
flat VARYING mat3x4 toLights;   // vec4(point, 1) · toLights is in the lights' axes
flat VARYING vec4 rimSurface;   // a linear colour, then 1 for metal or 0 for glass
flat VARYING vec4 faceSurface;  // of the flat face that the eye sees
flat VARYING vec4 lights;
flat VARYING vec4 outlineColour;  // of the metal, then the grey of glass at a graze
VARYING vec4 onSlab;            // that face's sheen, the defocus, and the light that is lost at the foot of the wall
