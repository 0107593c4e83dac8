"""What `calibrate` returns."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from duofold.model.curve import Floats
from duofold.scene.scene import Scene


class Agreement(NamedTuple):
    """The IoU of the fitted silhouette with the footage's, unaligned, on the frames at `times_s`."""

    times_s: list[float]
    ious: list[float]

    @property
    def iou(self) -> float:
        return float(np.mean(self.ious))

    def summary(self) -> dict[str, Any]:
        return {"iou": self.iou, "worst_iou": min(self.ious), "times": self.times_s}


@dataclass(frozen=True)
class Calibration:
    """The arrays cover every decoded frame, but only those within the `spans_s` were fitted.

    `camera_from_device` (n, 4, 4) takes the still half's axes to the camera's, with x right, y up and z backward.
    `screen` holds the options that a picture let it fit. `outline` is the contact sheet, and `overlay` the video.
    """

    scene: Scene
    device: str
    fov_deg: float
    times_s: Floats
    folds_deg: Floats
    camera_from_device: Floats
    spans_s: list[tuple[float, float]]
    fit: Agreement
    held_out: Agreement
    screen: dict[str, Any]
    output: Path | None
    outline: Path | None
    overlay: Path | None

    def summary(self) -> dict[str, Any]:
        columns = self.times_s.round(6), self.folds_deg.round(3), self.camera_from_device.round(5) + 0
        return {
            **{name: str(path) if (path := getattr(self, name)) else None for name in ("output", "outline", "overlay")},
            "device": self.device,
            "fov_deg": self.fov_deg,
            "spans": [{"start": start, "end": end} for start, end in self.spans_s],
            "fit": self.fit.summary(),
            "held_out": self.held_out.summary(),
            "screen": self.screen,
            "frames": [
                {
                    "time": time,
                    "fold_deg": fold,
                    "camera_from_device": matrix,
                    "fitted": any(start <= time <= end for start, end in self.spans_s),
                }
                for time, fold, matrix in zip(*(column.tolist() for column in columns), strict=True)
            ],
        }
