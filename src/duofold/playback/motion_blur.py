"""A frame's exposure: the instants that pass while the shutter is open."""

from collections.abc import Callable
from math import ceil

import numpy as np

from duofold.graphics.renderer import Sample, T
from duofold.scene.scene import Scene

SHUTTER = 0.5  # of a frame's length
STEP_PX = 1.0  # the most that any part moves between two instants
MOST_INSTANTS = 48


def exposed(
    instant: Callable[[float, float], tuple[Sample[T], ...]], time_s: float, scene: Scene
) -> tuple[Sample[T], ...]:
    """One instant, or with motion blur enough of them that no steps show.

    `instant` takes the time for the device and the camera, then the frame's own time, which decides all else.
    """
    if not scene.motion_blur:
        return instant(time_s, time_s)
    shutter_s = SHUTTER / scene.fps
    ends = [instant(time_s + side * shutter_s, time_s)[-1].state for side in (-0.5, 0, 0.5)]
    places = [end.camera.pixels(np.concatenate(end.pose.bounds[:2]), scene.size) for end in ends]
    travel = np.linalg.norm(np.diff(places, axis=0), axis=2).sum(axis=0).max()
    count = max(ceil(min(MOST_INSTANTS, travel / STEP_PX)), 1)
    instants = [instant(time_s + ((i + 0.5) / count - 0.5) * shutter_s, time_s) for i in range(count)]
    # Sorted, an exposure is the same whichever way the motion runs.
    instants.sort(key=lambda samples: (samples[0].state.pose.fold_deg, samples[0].state.camera.eye))
    return tuple(sample._replace(weight=sample.weight / count) for samples in instants for sample in samples)
