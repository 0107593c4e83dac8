"""What the page shows of a film besides its picture: each shot's times and values, and the curve of the fold."""

from math import atan2, degrees
from pathlib import Path
from typing import Any

import numpy as np

from duofold.effect.parameters import INNER_DIMS
from duofold.playback.prepared_scene import PreparedScene
from duofold.scene.scene import Scene
from duofold.scene.timeline import Moment, checkpoints_of
from duofold.web.studio.controls import CONTROLS

CURVE_POINTS = 400


def summary_of(scene: Scene, prepared: PreparedScene) -> dict[str, Any]:
    timeline = prepared.timeline
    times = np.linspace(0, timeline.length_s, CURVE_POINTS).tolist()
    return {
        "shots": [_shot(scene, prepared)],
        "length": timeline.length_s,
        "curve": [(round(time_s, 3), round(timeline.at(time_s).fold_deg, 1)) for time_s in times],
        "followsFold": prepared.camera_path.follows_fold,
    }


def _shot(scene: Scene, prepared: PreparedScene) -> dict[str, Any]:
    timeline, checkpoints = prepared.timeline, checkpoints_of(scene)
    flattest_s, _ = min(reversed(checkpoints), key=lambda point: point[1])
    values = scene.model_dump(mode="json", include=set(CONTROLS))
    return {
        "start": 0.0,
        "length": timeline.length_s,
        "rest": timeline.start_s + timeline.motion_s * flattest_s / timeline.key_span_s,
        "values": values | {name: None for name in values if isinstance(getattr(scene, name), Path)},
        "automatic": _automatic(scene, prepared),
        "motion": {
            "start": timeline.start_s,
            "end": timeline.start_s + timeline.motion_s,
            "mirror": timeline.length_s + timeline.start_s if scene.loop else None,
            "span": timeline.key_span_s,
            "checkpoints": [{"time": time_s, "fold": fold} for time_s, fold in checkpoints],
        },
        "text": {},
    }


def _automatic(scene: Scene, prepared: PreparedScene) -> dict[str, Any]:
    """What the options that are left out come to."""
    opening, closing = INNER_DIMS[scene.chosen_look]
    camera = prepared.camera_path.camera(Moment(0.0, 1.0))
    return {
        "look": scene.chosen_look,
        "inner_dim": opening,
        "closing_dim": closing,
        "fov": 2 * degrees(atan2(scene.size[1] / 2, camera.focal_px(scene.size))),
        "eye": np.round(camera.eye, 1).tolist(),
        "target": (camera.eye + camera.distance * camera.axes[2]).round(1).tolist(),
    }
