"""The model as tables. The browser looks a value up and interpolates linearly; it computes no state of its own."""

from collections.abc import Callable, Hashable, Iterable
from functools import lru_cache
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from duofold.graphics.draws import Draw, draw_list
from duofold.graphics.uniforms import FRAME, frame_block
from duofold.model.curve import Floats
from duofold.model.device import Device
from duofold.playback.prepared_scene import PreparedScene
from duofold.scene.camera_path import CameraPath
from duofold.scene.fields import Stage
from duofold.scene.scene import Scene
from duofold.scene.timeline import Moment, Timeline

STATE_TOLERANCE = 4e-4  # of a field's largest size, or of 1 if that is more
FOLD_TOLERANCE = 2e-5  # likewise: 0.004°
HALVINGS = 11  # so a jump is found to 0.001° of fold
MOST_ROWS = 4096
_FRAMED_FOLDS = range(0, 181, 5)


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


def fold_table(prepared: PreparedScene) -> dict[str, Any]:
    """States by fold angle. Every whole degree is a row."""
    moment_at = (lambda fold: Moment(fold, 0.0)) if prepared.camera_path.follows_fold else prepared.timeline.at_fold
    table = _state_table(prepared, moment_at, map(float, range(0, 181, 2)))
    if (scene := prepared.scene).pose and not scene.camera_keys:
        frames = _frames_of_stills(scene.only(Stage.CAMERA), prepared.device)
        for name, values in zip(("frameWidth", "frameHeight"), frames.T, strict=True):
            table["columns"][FRAME.fields[name].start] = np.interp(table["keys"], _FRAMED_FOLDS, values)
    return table


@lru_cache(maxsize=8)
def _frames_of_stills(scene: Scene, device: Device) -> Floats:
    """A resting device's still is framed for its own angle, where its film is framed for the pose's."""
    paths = (CameraPath(still := scene.but(fold=fold), device, Timeline(still)) for fold in _FRAMED_FOLDS)
    return np.array([path.camera(Moment(0.0, 0.5)).frame for path in paths])


def progress_table(prepared: PreparedScene) -> dict[str, Any]:
    """States by the share of the motion that has passed, for a camera that moves by the clock."""
    keys = _key_shares(prepared.timeline)
    seeds = [*np.linspace(0, 1, 65).tolist(), *keys[:: 1 + len(keys) // 512]]
    return _state_table(prepared, prepared.timeline.at_progress, seeds)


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


def program_name(draw: Draw) -> str:
    return " ".join((draw.program.fragment, *draw.program.defines))


def part_name(draw: Draw) -> str:
    return f"{draw.part.name}: {draw.mesh.__name__}"


def _state_table(
    prepared: PreparedScene, moment_at: Callable[[float], Moment], seeds: Iterable[float]
) -> dict[str, Any]:
    """A column for each float of the `Frame` block, then one for the camera's distance. A constant is one number."""

    def row_at(key: float) -> Row:
        state = prepared.state(moment_at(key))
        draws = tuple((program_name(draw), part_name(draw)) for draw in draw_list(state))
        return Row(np.array([*frame_block(state).tolist(), state.camera.distance]), draws)

    rows = sample(row_at, seeds, STATE_TOLERANCE)
    columns = np.array([row.values for row in rows.values()], np.float32).T
    orders = list(dict.fromkeys(row.kind for row in rows.values()))
    return {
        "keys": np.array(list(rows)),
        "columns": [column if np.ptp(column) else float(column[0]) for column in columns],
        "orders": orders,
        "order": np.array([orders.index(row.kind) for row in rows.values()]),
    }
