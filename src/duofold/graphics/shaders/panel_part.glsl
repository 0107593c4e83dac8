// model/parts.py's Panel.
layout(std140) uniform Part {
    vec2 halfSize;
    vec2 reach;
    float centreX;
    float border;
    float mount;
    float isCover;
    float lit;
};
