"""Ways to get pixels, shared by the rendering tests."""

import numpy as np

import duofold


def still(picture=None, **options):
    (frame,) = duofold.frames(picture, **options)
    return frame


def shrink(image, factor):
    height, width = image.shape[:2]
    return image.reshape(height // factor, factor, width // factor, factor, -1).mean(axis=(1, 3))


def pixel_of(film, point, time_s=0.0):
    """The row and column at which a point in the world shows."""
    camera = film.production.shot.camera(film.timeline.at(time_s))
    x, y = camera.pixels(np.array([point], float), film.scene.size)[0]
    return int(y), int(x)
