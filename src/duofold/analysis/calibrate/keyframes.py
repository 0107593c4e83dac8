"""From a value on every frame to the few keys through which a scene's curve reproduces them."""

import numpy as np

from duofold.model.curve import Floats, MonotoneCubic

STEADYING_FRAMES = 4  # on either side


def sample(key_times: Floats, values: Floats, times: Floats) -> Floats:
    """The curve that a scene draws through these keys."""
    curve = MonotoneCubic(key_times, values)
    return np.array([curve(time) for time in times.tolist()])


def between(clock: Floats, known: np.ndarray, values: Floats) -> Floats:
    """A row for every point of `clock`, along straight lines between the `values` of the `known` ones."""
    return np.column_stack([np.interp(clock, clock[known], column) for column in values.T])


def choose_keys(times: Floats, values: Floats, tolerance: Floats | float) -> np.ndarray:
    """The indices of keys whose curve passes within `tolerance` of every row of `values` (n, columns)."""
    keys = np.array([0, len(times) - 1])
    while True:
        misses = (np.abs(sample(times[keys], values[keys], times) - values) / tolerance).max(axis=1)
        worst = keys[:-1] + [gap.argmax() for gap in np.split(misses[:-1], keys[1:-1])]
        if not (misses[worst] > 1).any():
            return keys
        # A key moves its neighbours' slopes, so only the gaps that miss most are split in one round.
        keys = np.union1d(keys, worst[misses[worst] > max(1, misses.max() / 3)])


def steady(times: Floats, values: Floats, doubt: Floats | float) -> Floats:
    """Move `values` (n, columns) toward a parabola through their neighbours, but by no more than their `doubt`."""
    window = np.arange(len(times))[:, None] + np.arange(-STEADYING_FRAMES, STEADYING_FRAMES + 1)
    weights = (window >= 0) & (window < len(times))
    window = window.clip(0, len(times) - 1)
    offsets = times[window] - times[:, None]
    powers = (offsets / np.abs(offsets).max(axis=1, keepdims=True))[..., None] ** np.arange(3) * weights[..., None]
    smooth = (np.linalg.pinv(powers)[:, :1] @ values[window])[:, 0]
    return np.asarray(values + (smooth - values).clip(-doubt, doubt))
