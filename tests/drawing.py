"""Ways to get pixels, shared by the rendering tests."""

import numpy as np

import duofold
from duofold.devices import DUO
from duofold.graphics.draws import draw_list
from duofold.model.parts import parts_of

PARTS = parts_of(DUO)


def still(picture=None, **options):
    (frame,) = duofold.frames(picture, **options)
    return frame


def shrink(image, factor):
    height, width = image.shape[:2]
    return image.reshape(height // factor, factor, width // factor, factor, -1).mean(axis=(1, 3))


def pixel_of(film, point, time_s=0.0):
    """The row and column at which a point in the world shows."""
    camera = film.prepared.camera_path.camera(film.timeline.at(time_s))
    x, y = camera.pixels(np.array([point], float), film.scene.size)[0]
    return int(y), int(x)


def state_at(film, fold):
    return film.prepared.state(film.timeline.at_fold(fold))


def only(state, *parts):
    """The plain draws of `state` for those parts."""
    return tuple(draw for draw in draw_list(state) if draw.part in parts)
