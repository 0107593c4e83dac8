// A piece of hardware: model/parts.py's Slab.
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
