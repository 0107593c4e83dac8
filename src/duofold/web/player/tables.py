"""The model as tables. The browser looks a value up and interpolates linearly; it computes no pose of its own."""

from collections.abc import Callable, Hashable, Iterable
from functools import lru_cache
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from duofold.graphics.frame_state import POSE, Poser
from duofold.model.camera_path import Shot
from duofold.model.curve import Floats
from duofold.model.timeline import Moment, Timeline
from duofold.scene.scene import Scene

POSE_TOLERANCE = 4e-4  # of a field's largest size, or of 1 if that is more
FOLD_TOLERANCE = 2e-5  # likewise: 0.004°
HALVINGS = 11  # so a jump is found to 0.001° of fold
MOST_ROWS = 4096
_FRAMED_FOLDS = range(0, 181, 5)
_FRAMING_OPTIONS = ("pose", "camera", "fov")


class Row(NamedTuple):
    """`values` may be interpolated between two rows of one `kind`."""

    values: Floats
    kind: Hashable = None


def sample(row_at: Callable[[float], Row], seeds: Iterable[float], tolerance: float) -> dict[float, Row]:
    """Rows in order of their keys: at `seeds`, and between them wherever a straight line would not do."""
    rows = {key: row_at(key) for key in sorted(set(seeds))}
    allowed = tolerance * np.abs([row.values for row in rows.values()]).max(axis=0, initial=1)
    most, spans = len(rows) * 2 + MOST_ROWS, list(pairwise(rows))
    for _ in range(HALVINGS):
        rough = []
        for low, high in spans[: most - len(rows)]:
            middle = (low + high) / 2
            a, b, c = rows[low], rows.setdefault(middle, row_at(middle)), rows[high]
            bent = (np.abs((a.values + c.values) / 2 - b.values) > allowed).any()
            rough += [(low, middle)] * int(bent or a.kind != b.kind) + [(middle, high)] * int(bent or b.kind != c.kind)
        spans = rough
    return dict(sorted(rows.items()))


def fold_table(poser: Poser, timeline: Timeline) -> dict[str, Any]:
    """Poses by fold angle. Every whole degree is a row."""
    moment_at = (lambda fold: Moment(fold, 0.0)) if poser.shot.follows_fold else timeline.at_fold
    table = _pose_table(poser, moment_at, map(float, range(0, 181, 2)))
    if (scene := poser.scene).pose and not scene.camera_keys:
        frames = _frames_of_stills(Scene.of(**{name: getattr(scene, name) for name in _FRAMING_OPTIONS}))
        for name, values in zip(("frameWidth", "frameHeight"), frames.T, strict=True):
            table["columns"][POSE.fields[name].start] = np.interp(table["keys"], _FRAMED_FOLDS, values)
    return table


@lru_cache(maxsize=8)
def _frames_of_stills(scene: Scene) -> Floats:
    """A resting device's still is framed for its own angle, where its film is framed for the pose's."""
    shots = (Shot(still := scene.but(fold=fold), Timeline(still)) for fold in _FRAMED_FOLDS)
    return np.array([shot.camera(Moment(0.0, 0.5)).frame for shot in shots])


def progress_table(poser: Poser, timeline: Timeline) -> dict[str, Any]:
    """Poses by the share of the motion that has passed, for a camera that moves by the clock."""
    keys = _key_shares(timeline)
    return _pose_table(poser, timeline.at_progress, [*np.linspace(0, 1, 65).tolist(), *keys[:: 1 + len(keys) // 512]])


def clock_table(timeline: Timeline) -> dict[str, Any]:
    """From time to progress, and from progress to fold. Only the first changes with speed, duration and holds.

    `start` and `end` are the motion's times, and `returns` is when a loop is back where it began.
    """
    start, end, length = timeline.start_s, timeline.start_s + timeline.motion_s, timeline.length_s
    times, closed = {0.0, start, end, length}, None
    if timeline.scene.loop:
        closed = length
        turn = min(end, (closed + start) / 2)
        times = {0.0, start, turn, closed + start - turn, closed}
    exact = [timeline.at_fold(fold).progress for fold in range(0, 181, 30)]  # the named motions' checkpoints too
    folds = sample(
        lambda share: Row(np.array([timeline.at_progress(share).fold_deg])),
        [*np.linspace(0, 1, 257).tolist(), *exact, *_key_shares(timeline)],
        FOLD_TOLERANCE,
    )
    return {
        "progress": {"keys": sorted(times), "values": [timeline.at(time_s).progress for time_s in sorted(times)]},
        "fold": {"keys": [round(key, 10) for key in folds], "values": [row.values.item() for row in folds.values()]},
        "start": start,
        "end": end,
        "length": length,
        "returns": closed,
    }


def _key_shares(timeline: Timeline) -> list[float]:
    scene = timeline.scene
    times = [key.time for key in scene.checkpoints] + [key.time for key in scene.camera_keys]
    return [time_s / timeline.key_span_s for time_s in times]


def _pose_table(poser: Poser, moment_at: Callable[[float], Moment], seeds: Iterable[float]) -> dict[str, Any]:
    """A column for each float of the `Pose` block, then one for the camera's distance. A constant is one number."""

    def row_at(key: float) -> Row:
        pose = poser.pose(moment_at(key))
        return Row(np.array([*pose.block.tolist(), pose.camera.distance]), pose.draws)

    rows = sample(row_at, seeds, POSE_TOLERANCE)
    columns = np.array([row.values for row in rows.values()], np.float32).T
    orders = list(dict.fromkeys(row.kind for row in rows.values()))
    return {
        "keys": np.array(list(rows)),
        "columns": [column if np.ptp(column) else float(column[0]) for column in columns],
        "orders": orders,
        "order": np.array([orders.index(row.kind) for row in rows.values()]),
    }
