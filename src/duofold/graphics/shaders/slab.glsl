// A piece of hardware: model/parts.py's Slab. A material is a linear colour, then 1 for metal or 0 for glass.
layout(std140) uniform Part {
    mat4 mountFromPart;
    vec4 frontMaterial;
    vec4 backMaterial;
    vec4 rimMaterial;
    vec2 halfSize;
    vec2 reach;
    vec2 bevel;
    float bulge;
    float depth;
    float mount;
    float stands;
};
