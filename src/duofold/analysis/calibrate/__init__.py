"""`calibrate`: fitting a camera and a fold to footage."""
