"""Whether a fitted trajectory can be trusted, and if not, why."""

import warnings
from math import degrees

import numpy as np

from duofold.analysis.calibrate.search import GOOD_COST
from duofold.analysis.calibrate.silhouette import AZIMUTH, FOLD
from duofold.analysis.calibrate.tracing import Traces
from duofold.analysis.calibrate.trajectory import Indices, Trajectory
from duofold.errors import DuofoldWarning

LEAST_IOU = 0.96
MOST_UNEXPLAINED = 0.1  # of the frames
MOST_FOCAL_DOUBT = 0.1
WIDE_ORBIT_DEG = 15


def fault_of(
    traces: Traces, usable: Indices, trajectory: Trajectory, least_iou: float, fov_deg: float
) -> tuple[str, str] | None:
    """The reason and remedy if the fit must be refused."""
    where = _where(traces, trajectory.unexplained)
    if least_iou < LEAST_IOU or len(trajectory.unexplained) > MOST_UNEXPLAINED * len(usable):
        if traces.cropped.mean() > 0.25:
            return "the outline runs off the edge of the frame", "it needs the whole device over a plain ground"
        return (
            f"the outline is not that of the phone, upright and hinged on its left{where and ', in '}{where} "
            f"(IoU {least_iou:.3f})",
            "choose one shot of it over a plain ground with --start and --end",
        )
    if trajectory.focal_doubt > MOST_FOCAL_DOUBT or not 1 <= fov_deg <= 120:
        low, high = np.degrees([bound(trajectory.poses[:, FOLD]) for bound in (np.min, np.max)])
        return (
            f"with the fold between {low:.0f}° and {high:.0f}°, there is too little perspective to measure the lens",
            "include the part where the leaf swings toward the camera",
        )
    return None


def warn_of_doubts(traces: Traces, trajectory: Trajectory, ious: dict[int, float]) -> None:
    """Say where a fit that stands may still be out. `ious` are by the number of their frame."""
    if where := _where(traces, trajectory.unexplained):
        _warn(f"the outline did not fit in {where}, so the motion there is interpolated")
    if blank := np.count_nonzero(~traces.seen):
        _warn(f"no device was found in {blank} frames, so the motion there is interpolated")
    if trajectory.cost > GOOD_COST:
        _warn("the outline is ragged or too like the ground in colour, so the angles may be several degrees out")
    if (circled := degrees(np.ptp(trajectory.poses[:, AZIMUTH]))) > WIDE_ORBIT_DEG:
        _warn(f"the camera circles by {circled:.0f}°, much as the leaf turns, so the fold may be several degrees out")
    if ious[worst := min(ious, key=ious.__getitem__)] < LEAST_IOU:
        _warn(f"the fit covers the outline badly at {traces.times[worst]:.2f} s (IoU {ious[worst]:.3f}); look there")


def _where(traces: Traces, frames: Indices) -> str:
    times = traces.times[frames]
    if len(times) < 2:
        return "".join(f"the frame at {time:.2f} s" for time in times)
    return f"{len(times)} frames between {times[0]:.2f} s and {times[-1]:.2f} s"


def _warn(message: str) -> None:
    warnings.warn(message, DuofoldWarning, stacklevel=4)
