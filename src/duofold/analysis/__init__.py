"""Measuring footage: silhouettes, calibration, comparison and blur recovery."""
