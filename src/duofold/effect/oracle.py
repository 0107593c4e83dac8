"""The screen model stated a second time, in float64 and from the figures alone, to hold the shaders to."""

from collections.abc import Callable
from math import cos, radians, sin, tan
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.ndimage import gaussian_filter, map_coordinates
from scipy.special import ndtr

from duofold.effect.pyramid import HALF_LEVEL_MIX, LUMA_SHARES, BlurPyramid
from duofold.model.curve import Floats
from duofold.pixels import Pixels
from duofold.scene.scene import Scene

LEVELS = np.array([0, 0.5, 1, 2, 3.5, 5, 8, 12, 18, 26, 38, 54, 74, 96])
W, H, T, PIVOT = 82.3, 117.8, 5.2, 0.45
INNER_W, INNER_H, COVER_H = 157.77, 110.97, 112.47
MARGIN = 1.0  # the oracle says nothing this near a display's edge, where hardware is antialiased over it

Sampler = Callable[[int, Floats, Floats], Floats]  # (level, u, v) to (n, 3), with the picture from 0 to 1


class Expected(NamedTuple):
    """The rows and columns of pixels that show a display, their colours, and whether the picture's border is far."""

    rows: NDArray[np.intp]
    columns: NDArray[np.intp]
    colours: Floats
    clear_of_border: NDArray[np.bool_]


def _bilinear(image: Floats, x: Floats, y: Floats) -> Floats:
    return np.stack([map_coordinates(plane, [y, x], order=1, mode="nearest") for plane in np.moveaxis(image, 2, 0)], 1)


def _smoothstep(x: Floats | float) -> Floats:
    x = np.clip(x, 0, 1)
    return np.asarray(x * x * (3 - 2 * x))


def true_levels(picture: Pixels) -> Sampler:
    """Fourteen full-size Gaussians of a grey picture."""
    height, width = picture.shape[:2]
    grey = picture[..., :1].astype(float)
    images = [gaussian_filter(grey, sigma * width / 1400, mode="nearest", axes=(0, 1)) for sigma in LEVELS]
    return lambda level, u, v: _bilinear(images[level], u * width - 0.5, v * height - 0.5).repeat(3, axis=1)


def stored_levels(pyramid: BlurPyramid, atlas: Pixels) -> Sampler:
    """The levels as `atlas` holds them."""

    def stored(index: int, u: Floats, v: Floats) -> Floats:
        across, down, x, y = pyramid.levels[index]
        tile = atlas[y : y + down.length, x : x + across.length].astype(float)
        return _bilinear(tile, (u - across.first) / across.step, (v - down.first) / down.step)

    def sample(level: int, u: Floats, v: Floats) -> Floats:
        if level != 1:
            return stored(max(level - 1, 0), u, v)[:, :3]
        sharp, soft = stored(0, u, v), stored(1, u, v)
        mixed = (1 - HALF_LEVEL_MIX) * sharp[:, :3] + HALF_LEVEL_MIX * soft[:, :3]
        return np.asarray(mixed + soft[:, 3:] - (mixed @ LUMA_SHARES)[:, None])

    return sample


def expected(scene: Scene, sample: Sampler, stride: int = 1) -> Expected:
    """Every `stride`-th display pixel of a still with its own `fold`, `eye`, `target` and `fov`, and no glare."""
    assert scene.fold is not None and scene.fov is not None
    theta, eye, (width, height) = radians(scene.fold), np.array(scene.eye), scene.size
    c, s = cos(theta), sin(theta)

    forward = np.subtract(scene.target or (0, 0, 0), eye)
    forward /= np.linalg.norm(forward)
    right = np.cross(forward, (0, 1, 0))
    right /= np.linalg.norm(right)
    pitch = 2 * tan(radians(scene.fov) / 2) / height
    rows, columns = (axis.ravel() for axis in np.mgrid[0:height:stride, 0:width:stride])
    across, down = (columns + 0.5 - width / 2) * pitch, (rows + 0.5 - height / 2) * pitch
    rays = forward + np.outer(across, right) - np.outer(down, np.cross(right, forward))

    along, normal, pivot = np.array([-c, 0, s]), np.array([s, 0, c]), np.array([0, 0, PIVOT])

    def on_leaf(depth: float) -> tuple[Floats, Floats]:
        """Where the rays meet the plane `depth` behind the leaf's inner face: from the hinge, and from the middle."""
        hit = eye - pivot + ((pivot - eye) @ normal - PIVOT - depth) / (rays @ normal)[:, None] * rays
        return hit @ along, np.abs(hit[:, 1])

    def on_plane(z: float) -> Floats:
        return np.asarray(eye + (z - eye[2]) / rays[:, 2:] * rays)

    def within(x: Floats, y: Floats, start: float, end: float, display_height: float) -> NDArray[np.bool_]:
        radius = 10.0
        past = np.hypot(np.maximum(x - end + radius, 0), np.maximum(y - display_height / 2 + radius, 0))
        return (x > start + MARGIN) & (past < radius - MARGIN)

    above = (eye - pivot) @ normal + PIVOT + T / 2
    front, back, still = on_leaf(0), on_leaf(T), on_plane(0)
    inner = within(*front, 3.5, INNER_W / 2, INNER_H) & (above > T / 2)
    cover = within(*back, 2.34, 2.34 + 77.3, COVER_H) & (above < -T / 2)
    cover &= np.hypot(back[0] - (W - 10.6), back[1] - (H / 2 - 10.6)) > 4.5
    tips = [pivot + W * along - (PIVOT + depth) * normal for depth in (0, T)]
    clear_from = max(3.5, *(eye[0] + (tip[0] - eye[0]) * eye[2] / (eye[2] - tip[2]) for tip in tips))
    resting = within(still[:, 0], np.abs(still[:, 1]), clear_from, INNER_W / 2, INNER_H)
    resting &= np.hypot(still[:, 0] - 33.6, still[:, 1] - 48.5) > 4.5

    slide = 1 - _smoothstep(abs(above) / 80)
    d = np.where(inner | cover, np.clip(on_leaf(T / 2 * (1 - np.sign(above) * slide))[0] / W, 0, 1), 0)
    sigma = scene.blur * scene.blur_strength * s * d**scene.blur_exponent

    h, look = max(0.0, -c), scene.chosen_look
    rise = h * scene.picture_rise
    left = -W * max(0.0, c)
    centre = {"app": 0, "calibrated": W * h / 2, "original": (left + W) / 2}[look]
    by_90, by_180 = (0.5, 0.2) if look == "calibrated" else (0.65, 0)
    by_90 = by_90 if scene.inner_dim is None else scene.inner_dim
    by_180 = by_180 if scene.closing_dim is None else scene.closing_dim
    g = max(np.interp(c, (-1, 0, 1), (1 - by_90 - by_180, 1 - by_90, 1)), 0)
    fade = 1 - scene.fade * _smoothstep(s / 0.6) * _smoothstep(1.22 * d - 0.12)
    tone = np.where(cover, 1 - scene.cover_dim * s * s, g * (1 - scene.leaf_dim * s * d)) * fade
    tall = INNER_H + 1.5 * rise
    wide = tall * INNER_W / INNER_H
    q = on_plane(6.1 * rise)
    border = tall / 2 - np.abs(q[:, 1]) if scene.edges == "black" else np.full(len(q), 1e6)
    if look == "original":
        border = np.minimum(border, np.minimum(q[:, 0] - left, W - q[:, 0]))
    pixel = pitch * float((np.array([0, 0, 6.1 * rise]) - eye) @ forward)
    reach = (border + pixel / 2) / np.maximum(sigma * wide / 1400, 0.3 * pixel)
    gain = (tone if scene.tone else 1) * ndtr(reach)

    shown = inner | cover | resting
    u, v = 0.5 + (q[shown, 0] - centre) / wide, 0.5 - q[shown, 1] / tall
    colours = np.zeros((len(u), 3))
    for level, hat in enumerate(np.eye(len(LEVELS))):
        weight = np.interp(sigma[shown], LEVELS, hat)
        if (used := weight > 0).any():
            colours[used] += weight[used, None] * sample(level, u[used], v[used])
    return Expected(rows[shown], columns[shown], colours * gain[shown, None], reach[shown] > 4)
