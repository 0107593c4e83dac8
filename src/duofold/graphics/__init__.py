"""Drawing: the blur stack, the shaders and the OpenGL renderer."""
