"""Fitting a lens, and a pose and fold for every frame, to footage of a phone."""
