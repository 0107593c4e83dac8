"""Why a fit is refused, and where one that stands may still be out."""

import warnings

import numpy as np

from duofold.analysis.calibrate import tuning
from duofold.analysis.calibrate.lens import KeyframeFit
from duofold.analysis.calibrate.motion import Motion
from duofold.analysis.calibrate.poses import FOLD, fov_deg
from duofold.analysis.calibrate.wireframe import Indices
from duofold.errors import DuofoldError, DuofoldWarning
from duofold.model.curve import Floats
from duofold.model.device import Device

CHOOSE_A_SHOT = "choose one shot of the phone alone with --start and --end"


class PoorFitError(DuofoldError):
    """The footage is not something that the model explains."""

    def __init__(self, reason: str, remedy: str) -> None:
        super().__init__(f"poor fit: {reason}; {remedy}")


def other_outline(device: Device) -> tuple[str, str]:
    return (
        f"the outline is not that of the phone ({device.name})",
        f"{CHOOSE_A_SHOT}, and describe an unlisted phone with --device",
    )


def refusal(keyframes: KeyframeFit) -> tuple[str, str] | None:
    """The reason and the remedy, if the fit must be refused."""
    if np.count_nonzero(keyframes.accepted) < max(
        tuning.SHORTEST_SPAN, tuning.LEAST_ACCEPTED * len(keyframes.accepted)
    ):
        return other_outline(keyframes.device)
    if (
        keyframes.lens_error > tuning.MOST_LENS_ERROR
        or not 1 <= fov_deg(keyframes.poses, keyframes.projector.size) <= 120
    ):
        if np.median(keyframes.supports) < 2 * tuning.USUAL_SUPPORT:  # a wrong shape, too, drives the lens astray
            return other_outline(keyframes.device)
        folds = np.degrees(keyframes.bundle.poses[:, FOLD])
        return (
            f"with the fold between {folds.min():.0f}° and {folds.max():.0f}°, there is too little perspective to "
            "measure the lens",
            "include a part where the phone turns, or a half swings toward the camera",
        )
    return None


def warn_of_device(named: Device, better: Device) -> None:
    _warn(f"{better.name} fits better than {named.name}; if it is that phone, these angles may be far out")


def warn_of_faults(motion: Motion, ious: dict[int, float]) -> None:
    """`ious` are by the number of their frame."""
    times = motion.times
    if len(lost := np.flatnonzero(~np.isin(times, times[motion.tracked]))):
        _warn(f"the phone was not found in {_where(times, lost)}, so the motion there is interpolated")
    if len(doubtful := np.setdiff1d(motion.tracked, np.concatenate(motion.spans))):
        _warn(f"the picture does not settle the fold and pose in {_where(times, doubtful)}, so they may be far out")
    if ious[worst := min(ious, key=ious.__getitem__)] < tuning.GOOD_IOU:
        _warn(f"the fit covers the outline badly at {times[worst]:.2f} s (IoU {ious[worst]:.3f}); look there")


def _where(times: Floats, frames: Indices) -> str:
    runs = np.split(frames, np.flatnonzero(np.diff(frames) > 1) + 1)
    named = [f"{times[run[0]]:.2f}" + f" to {times[run[-1]]:.2f}" * (len(run) > 1) + " s" for run in runs[:4]]
    return f"{len(frames)} frame{'s' * (len(frames) > 1)} ({', '.join(named)}{' and more' * (len(runs) > 4)})"


def _warn(message: str) -> None:
    warnings.warn(message, DuofoldWarning, stacklevel=4)
