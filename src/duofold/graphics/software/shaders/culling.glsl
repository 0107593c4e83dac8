layout(std140) uniform Culling {
    float hiddenTo;    // the leaf hides the still half from the hinge to this x
    float panelsFrom;  // the x at which the inner display's flat panels come out from under the bend
};
