"""The monotone cubic (PCHIP) that eases the fold and the camera between keys."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]
Vector = tuple[float, float, float]


class MonotoneCubic:
    """Passes through `values` (n, ...) at `times` (n), never overshoots, and starts and ends at rest.

    SciPy's `PchipInterpolator` has the same inner slopes, but cannot rest at the ends and takes a quarter of a second
    to import.
    """

    def __init__(self, times: ArrayLike, values: ArrayLike) -> None:
        self.times: Floats = np.asarray(times, float)
        self.values: Floats = np.asarray(values, float)
        steps = np.diff(self.times).reshape(-1, *[1] * (self.values.ndim - 1))
        secants = np.diff(self.values, axis=0) / steps
        before, after = secants[:-1], secants[1:]
        near, far = 2 * steps[1:] + steps[:-1], steps[1:] + 2 * steps[:-1]
        self.slopes = np.zeros_like(self.values)
        product = before * after
        np.divide((near + far) * product, near * after + far * before, out=self.slopes[1:-1], where=product > 0)

    def __call__(self, time: float) -> Floats:
        """The value at `time`; outside the keys, the nearest one."""
        i = int(np.searchsorted(self.times, time, side="right")) - 1
        if not 0 <= i < len(self.times) - 1:
            return np.asarray(self.values[max(i, 0)])
        step = self.times[i + 1] - self.times[i]
        s = (time - self.times[i]) / step
        bulge = step * s * (1 - s) * ((1 - s) * self.slopes[i] - s * self.slopes[i + 1])
        return np.asarray(self.values[i] + (self.values[i + 1] - self.values[i]) * smoothstep(0, 1, s) + bulge)


def smoothstep(start: float, end: float, x: float) -> float:
    s = min(max((x - start) / (end - start), 0.0), 1.0)
    return s * s * (3 - 2 * s)
