"""How the browser shrinks an atlas into the one that Python would have made for a smaller canvas.

A page is shown at any size, and a blur pyramid is crisp only near the size that it was filtered for. So a page holds
one dense pyramid, and resamplings: the passes of `static/resample.frag` that make a smaller pyramid from it.

A resampling serves a range of sizes. Its level 0 is w × h texels, up to W × H, and each of its numbers is a sum of five
terms: constants times 1, w − W, W / w − 1, h − H and H / h − 1. That is exact for places in a grid, and close for
weights.
"""

from copy import copy
from math import ceil
from typing import Any

import numpy as np

from duofold.effect.filters import Grid
from duofold.effect.pyramid import OVERSAMPLING, STORED_SIGMAS, BlurPyramid, Level
from duofold.graphics.textures import PYRAMID
from duofold.model.curve import Floats

STEP = 1.12  # from one resampling to the next
SMALLEST = 0.11  # of the dense pyramid's width; below it the shaders' own minification takes over
SAME_SIZE = 0.96  # from this share of the dense pyramid's width, resampling would only soften it
MOST_PAIRS = 32
TAP_REACH = 2.6  # in the new level 0's texels
ALIASES_BELOW = 0.45  # a level whose σ is under this many output pixels needs level 0's filter too
_DENSE, _HALFWAY, _RESAMPLED = range(3)


def resamplings_of(dense: BlurPyramid) -> dict[str, Any]:
    """The resamplings, largest first. Each serves from `least` output pixels to a millimetre.

    `texels` is level 0's size for each such pixel. The first is the dense pyramid itself, and has no passes.
    """
    width, height = dense.size
    display = dense.device.inner if width > height else dense.device.cover
    scale = width / dense.oversampling / display.width
    shrinks_below = SAME_SIZE * width / OVERSAMPLING / display.width
    resamplings: list[dict[str, Any]] = [
        {"scale": scale, "size": dense.atlas_size, "block": [PYRAMID.pack(**dense.uniforms())]}
    ]
    # A small picture keeps its size, and only its sharpening changes.
    while (scale := scale / STEP) > shrinks_below:
        resamplings.append(
            _resampling(dense, BlurPyramid(dense.device, dense.size, scale * display.width), shrinks=False)
            | {"scale": scale}
        )
    for resampling, least in zip(
        resamplings, [*(one["scale"] * STEP**0.5 for one in resamplings[1:]), shrinks_below], strict=True
    ):
        resampling["least"] = least

    scale = shrinks_below
    while (shown_width := scale * display.width) > max(SMALLEST * width / OVERSAMPLING, 32):
        size = (ceil(OVERSAMPLING * shown_width), ceil(OVERSAMPLING * scale * display.height))
        resampling = _resampling(dense, BlurPyramid(dense.device, size, size[0] / OVERSAMPLING), shrinks=True)
        resamplings.append(resampling | {"scale": scale, "least": (scale := scale / STEP), "most": size})
    return {"resamplings": resamplings, "texels": (OVERSAMPLING * display.width, OVERSAMPLING * display.height)}


def _resampling(dense: BlurPyramid, pyramid: BlurPyramid, *, shrinks: bool) -> dict[str, Any]:
    """The constants of each term, found by working the numbers out at as many sizes as there are terms."""
    width, height = pyramid.size
    sizes = [(width, height)]
    if shrinks:
        sizes += [(round(width * share), height) for share in (0.94, 0.88)]
        sizes += [(width, round(height * share)) for share in (0.94, 0.88)]
    terms = np.array([(1, w - width, width / w - 1, h - height, height / h - 1)[: len(sizes)] for w, h in sizes])
    pairs = round(TAP_REACH * dense.size[0] / width)
    pyramids = [_resized(pyramid, size) for size in sizes]
    passes = np.array(
        [_passes(dense, one, pairs, pyramid.model_size[0] / width * pyramid.oversampling) for one in pyramids]
    )
    numbers: dict[str, Any] = {
        "block": [_block(one) for one in pyramids],
        "passes": passes.reshape(len(sizes), -1),
        "weights": [_weights(dense, one, pairs) for one in pyramids],
    }
    halfway = passes[0][passes[0][:, 1] == _HALFWAY, 4:6].max(axis=0).astype(int).tolist()
    solved = {name: list(np.linalg.solve(terms, values).round(10)) for name, values in numbers.items()}
    return solved | {"size": pyramid.atlas_size, "halfway": halfway}


def _resized(pyramid: BlurPyramid, size: tuple[int, int]) -> BlurPyramid:
    """`pyramid`'s layout, with a smaller grid for level 0 and for the levels that share it."""
    resized, full = copy(pyramid), pyramid.levels[0][:2]
    across, down = map(Grid.pixels, size)
    resized.size = size
    resized.levels = [one._replace(across=across, down=down) if one[:2] == full else one for one in pyramid.levels]
    return resized


def _block(pyramid: BlurPyramid) -> Floats:
    """Its `Stack` block, before the rounding to float32, which solving for the terms would magnify."""
    block = np.zeros(PYRAMID.size)
    for name, value in pyramid.uniforms().items():
        block[PYRAMID.fields[name]] = np.asarray(value)
    return block


def _passes(dense: BlurPyramid, pyramid: BlurPyramid, pairs: int, pixel: float) -> list[list[float]]:
    """Each is its source and target, its viewport, and the shader's `pass`. `pixel` is an output pixel, in σ's unit."""
    passes = []
    for sigma, source, target in zip(STORED_SIGMAS, dense.levels, pyramid.levels, strict=True):
        (left, top, width, height), place = box_of(source), box_of(target)
        step = np.array([target.across.step / source.across.step, target.down.step / source.down.step])
        first = [(new.first - old.first) / old.step for old, new in zip(source[:2], target[:2], strict=True)]
        x, y = np.add(first, (left + 0.5, top + 0.5)) - step * np.add(place[:2], 0.5)
        bounds = (left + 0.5, top + 0.5, left + width - 0.5, top + height - 0.5)
        if sigma >= ALIASES_BELOW * pixel:
            passes.append([_DENSE, _RESAMPLED, *place, *step, x, y, *bounds, 0, 0, 0, 0])
            continue
        stride = [full.step / own.step for own, full in zip(source[:2], dense.levels[0][:2], strict=True)]
        across = [step[0], 1, x + step[0] * place[0], top, *bounds, stride[0], 0, pairs, 0]
        down = [1, step[1], -place[0], y - top, 0.5, 0.5, place[2] - 0.5, height - 0.5, 0, stride[1], pairs, 0]
        passes += [[_DENSE, _HALFWAY, 0, 0, place[2], height, *across], [_HALFWAY, _RESAMPLED, *place, *down]]
    return passes


def box_of(level: Level) -> tuple[int, int, int, int]:
    """Its left, top, width and height in the atlas."""
    return level.x, level.y, level.across.length, level.down.length


def _weights(dense: BlurPyramid, pyramid: BlurPyramid, pairs: int) -> Floats:
    """The weight of each pair of taps, from the middle outward, a dense texel apart.

    They are the least-squares match to Pillow's Lanczos filter and the new pyramid's sharpening, less the dense
    pyramid's sharpening and the softening by the taps' own bilinear lookups.
    """
    ratio = dense.size[0] / pyramid.size[0]
    turns = np.linspace(0, np.pi, 256)[:, None]  # radians to a dense texel
    angles = turns[:, 0]
    wanted = _sharpened(pyramid, angles * ratio) / _sharpened(dense, angles)
    if ratio > 1:
        fine = np.linspace(-3, 3, 121)
        lanczos = np.sinc(fine) * np.sinc(fine / 3)
        wanted *= np.cos(turns * ratio * fine) @ lanczos / lanczos.sum() / np.sinc(angles / (2 * np.pi)) ** 2
    offsets = np.arange(1, pairs + 1)
    share = 1 / (0.5 + turns * ratio)  # pictures hold less of each higher frequency
    weights: Floats = np.linalg.lstsq(share * 2 * (np.cos(turns * offsets) - 1), share[:, 0] * (wanted - 1))[0]
    return weights


def _sharpened(pyramid: BlurPyramid, angles: Floats) -> Floats:
    """The gain of level 0's sharpening, at each number of radians to a texel."""
    return np.asarray(1 + 2 * pyramid.sharpening * (1 - np.cos(angles)))
