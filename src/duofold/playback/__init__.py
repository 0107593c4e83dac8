"""Which frames to draw, and when."""
