"""The fold transition alone: its parameters, the blur pyramid, `effect.glsl` and a float64 oracle."""
