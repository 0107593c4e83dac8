"""How the browser shrinks an atlas into the one that Python would have made for a smaller canvas.

A page is shown at any size, and a stack is crisp only near the size that it was filtered for. So a page holds one dense
stack, and for each smaller size the passes of `player/resample.frag` that make that size's stack from it.
"""

from typing import Any

import numpy as np

from duofold.graphics.filters import crisp_kernel
from duofold.graphics.glsl import Block
from duofold.graphics.stack import OVERSAMPLING, STORED_SIGMAS, BlurStack, Level
from duofold.model import device
from duofold.model.curve import Floats

STEP = 1.5**0.2  # from one size to the next; the nearest is used, so a filter is at most 4% too wide or too narrow
SMALLEST = 0.11  # of the dense stack's scale; below it the shaders' own minification takes over
MOST_PAIRS = 32
TAP_REACH = 1.9  # in output pixels
ALIASES_BELOW = 0.45  # a level whose σ is under this many output pixels needs level 0's filter too
_STACK = Block("face.glsl", "Stack")
_DENSE, _HALFWAY, _FITTED = range(3)


def fits_of(dense: BlurStack) -> list[dict[str, Any]]:
    """Each size that `dense` can be shown at, largest first. `scale` is in output pixels to a millimetre."""
    fits = [_layout(dense)]
    width, height = dense.size
    shown_width = width / dense.oversampling / STEP
    while shown_width > max(SMALLEST * width / dense.oversampling, 32):
        shrink = min(OVERSAMPLING * shown_width / width, 1)
        stack = BlurStack((round(width * shrink), round(height * shrink)), shown_width)
        fits.append(_layout(stack) | _passes(dense, stack))
        shown_width /= STEP
    return fits


def _layout(stack: BlurStack) -> dict[str, Any]:
    scale = stack.size[1] / stack.oversampling / device.INNER.height
    return {"scale": scale, "size": stack.atlas_size, "block": _STACK.pack(**stack.uniforms())}


def _passes(dense: BlurStack, stack: BlurStack) -> dict[str, Any]:
    """A pass is its source and target, its viewport, and the shader's `pass`."""
    spacing = stack.size[0] / dense.size[0]  # a tap for each dense texel, in the new level 0's texels
    weights = _weights(stack.oversampling, spacing)
    pixel = stack.model_size[0] / stack.size[0] * stack.oversampling

    passes = []
    for sigma, source, target in zip(STORED_SIGMAS, dense.levels, stack.levels, strict=True):
        (left, top, width, height), place = _box(source), _box(target)
        step = np.array([target.across.step / source.across.step, target.down.step / source.down.step])
        first = [(new.first - old.first) / old.step for old, new in zip(source[:2], target[:2], strict=True)]
        x, y = np.add(first, (left + 0.5, top + 0.5)) - step * np.add(place[:2], 0.5)
        bounds = (left + 0.5, top + 0.5, left + width - 0.5, top + height - 0.5)
        if sigma >= ALIASES_BELOW * pixel:
            passes.append([_DENSE, _FITTED, *place, *step, x, y, *bounds, 0, 0, 0, 0])
            continue
        stride = [spacing * new.step / old.step for old, new in zip(source[:2], stack.levels[0][:2], strict=True)]
        across = [step[0], 1, x + step[0] * place[0], top, *bounds, stride[0], 0, len(weights), 0]
        down = [1, step[1], -place[0], y - top, 0.5, 0.5, place[2] - 0.5, height - 0.5, 0, stride[1], len(weights), 0]
        passes += [[_DENSE, _HALFWAY, 0, 0, place[2], height, *across], [_HALFWAY, _FITTED, *place, *down]]
    return {"passes": np.array(passes), "weights": weights, "halfway": (stack.size[0], dense.size[1])}


def _box(level: Level) -> tuple[int, int, int, int]:
    return level.x, level.y, level.across.length, level.down.length


def _weights(oversampling: float, spacing: float) -> Floats:
    """The weight of each pair of taps, from the middle outward: the least-squares match to the stack's own filter."""
    kernel = crisp_kernel(oversampling)
    fine = np.linspace(-kernel.radius, kernel.radius, 201)
    turns = 2 * np.pi * np.linspace(0, 0.5 / spacing, 256)[:, None]
    wanted = np.cos(turns * fine) @ kernel.weight(fine) / kernel.weight(fine).sum()
    offsets = spacing * np.arange(1, max(round(TAP_REACH * oversampling / spacing), 1) + 1)
    share = 1 / (0.5 + turns * oversampling)  # pictures hold less of each higher frequency
    weights: Floats = np.linalg.lstsq(share * 2 * (np.cos(turns * offsets) - 1), share[:, 0] * (wanted - 1))[0]
    return weights
