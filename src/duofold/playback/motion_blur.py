"""A frame's exposure: the instants that pass while the shutter is open.

Few are drawn, and `graphics/smear.py` fills the steps between them. A longer step smears more of what moves otherwise,
such as the picture behind the leaf, so both the count and the step grow as the root of the distance travelled.
"""

from collections.abc import Callable
from math import ceil, sqrt

import numpy as np

from duofold.graphics.renderer import Sample
from duofold.graphics.smear import Motion, box_corners
from duofold.graphics.textures import Textures
from duofold.scene.scene import Scene

SHUTTER = 0.5  # of a frame's length
MOST_INSTANTS = 48


def exposed[T: Textures](
    instant: Callable[[float, float], tuple[Sample[T], ...]], time_s: float, scene: Scene
) -> tuple[Sample[T], ...]:
    """One instant, or with motion blur enough of them that no steps show.

    `instant` takes the time for the device and the camera, then the frame's own time, which decides all else.
    """
    if not scene.motion_blur:
        return instant(time_s, time_s)
    shutter_s = SHUTTER / scene.fps
    ends = [instant(time_s + side * shutter_s, time_s) for side in (-0.5, 0, 0.5)]
    corners = np.array([box_corners(samples[-1].state, scene.size) for samples in ends])
    travel = np.linalg.norm(np.diff(corners[..., :2], axis=0), axis=2).sum(axis=0).max()
    first, last = ends[1][0].state, ends[1][-1].state
    # A fade shows two motions at once, and a box that reaches past the eye has no one place on the canvas.
    can_smear = (first.pose, first.camera) == (last.pose, last.camera) and corners[..., 2].min() > 1
    # The smear is for a steady motion, so one that curves or speeds up needs shorter steps.
    unsteadiness = np.linalg.norm(np.diff(corners[..., :2], 2, axis=0), axis=2).max()
    needed = min(max(sqrt(travel), 3 * unsteadiness), travel) if can_smear else travel
    count = max(ceil(min(MOST_INSTANTS, needed)), 1) if last.shows_device else 1
    # Sorted, an exposure is the same whichever way the motion runs.
    start, end = sorted(tuple(one.round(3).ravel().tolist()) for one in corners[::2])
    motion = Motion(start, end, count) if can_smear and count > 1 and start != end else None
    instants = [instant(time_s + ((i + 0.5) / count - 0.5) * shutter_s, time_s) for i in range(count)]
    instants.sort(key=lambda samples: (samples[0].state.pose.fold_deg, samples[0].state.camera.eye))
    return tuple(
        sample._replace(weight=sample.weight / count, motion=motion) for samples in instants for sample in samples
    )
