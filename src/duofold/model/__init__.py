"""The device, its motion, the camera and the scene: no files and no OpenGL."""
