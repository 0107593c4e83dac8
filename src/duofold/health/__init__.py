"""`duofold check`: what this machine can encode, and whether its driver draws the model exactly."""
