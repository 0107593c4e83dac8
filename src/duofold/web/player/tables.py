"""The model as tables. The browser looks a value up and interpolates linearly; it computes no state of its own."""

from collections.abc import Callable, Hashable, Iterable
from functools import lru_cache
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from duofold.graphics.draws import Draw, draw_list
from duofold.graphics.frame_state import FrameState
from duofold.graphics.overlays import Overlay
from duofold.graphics.uniforms import FRAME, frame_block
from duofold.model.curve import Floats
from duofold.model.device import Device
from duofold.playback.demand import blurred_span, viewing_depth
from duofold.playback.prepared_scene import PreparedScene
from duofold.scene.camera_path import CameraPath
from duofold.scene.fields import Stage
from duofold.scene.layout import Rect, layout_of
from duofold.scene.scene import Scene
from duofold.scene.timeline import Moment, Timeline
from duofold.web.player.layers import layers_of
from duofold.web.player.resources import Names

STATE_TOLERANCE = 4e-4  # of a field's largest size, or of 1 if that is more
FOLD_TOLERANCE = 2e-5  # likewise: 0.004°
HALVINGS = 11  # so a jump is found to 0.001° of fold
MOST_ROWS = 4096
_FRAMED_FOLDS = range(0, 181, 5)
_WEIGHT = FRAME.size + 1  # its column
_NO_LAYER = (np.nan, np.nan, np.nan, 0.0)


class Row(NamedTuple):
    """`values` may be interpolated between two rows of one `kind`. One that does not apply is NaN."""

    values: Floats
    kind: Hashable = None


def sample(
    row_at: Callable[[float], Row], seeds: Iterable[float], tolerance: float, halvings: int = HALVINGS
) -> dict[float, Row]:
    """Rows in order of their keys: at `seeds`, and between them wherever a straight line would not do."""
    rows = {key: row_at(key) for key in sorted(set(seeds))}
    allowed = tolerance * np.nanmax(np.abs([row.values for row in rows.values()]), axis=0, initial=1)
    most, spans = len(rows) * 2 + MOST_ROWS, list(pairwise(rows))
    for _ in range(halvings):
        rough = []
        for low, high in spans[: most - len(rows)]:
            middle = (low + high) / 2
            a, b, c = rows[low], rows.setdefault(middle, row_at(middle)), rows[high]
            misses = np.abs((a.values + c.values) / 2 - b.values)
            bent = (~(misses <= allowed) & ~np.isnan(b.values)).any()  # or not known to be straight
            rough += [(low, middle)] * int(bent or a.kind != b.kind) + [(middle, high)] * int(bent or b.kind != c.kind)
        spans = rough
    return dict(sorted(rows.items()))


def fold_table(prepared: PreparedScene, names: Names) -> dict[str, Any]:
    """States by fold angle. Every whole degree is a row."""
    moment_at = (lambda fold: Moment(fold, 0.0)) if prepared.camera_path.follows_fold else prepared.timeline.at_fold
    table = _moment_table(prepared, names, moment_at, map(float, range(0, 181, 2)))
    if (scene := prepared.scene).pose and not scene.camera_keys and not layout_of(scene):
        frames = _frames_of_stills(scene.only(Stage.CAMERA), prepared.device)
        for name, values in zip(("frameWidth", "frameHeight"), frames.T, strict=True):
            table["columns"][FRAME.fields[name].start] = np.interp(table["keys"], _FRAMED_FOLDS, values)
    return table


@lru_cache(maxsize=8)
def _frames_of_stills(scene: Scene, device: Device) -> Floats:
    """A resting device's still is framed for its own angle, where its film is framed for the pose's."""
    paths = (CameraPath(still := scene.but(fold=fold), device, Timeline(still)) for fold in _FRAMED_FOLDS)
    return np.array([path.camera(Moment(0.0, 0.5)).frame for path in paths])


def progress_table(prepared: PreparedScene, names: Names) -> dict[str, Any]:
    """States by the share of the motion that has passed, for a camera that moves by the clock."""
    keys = prepared.timeline.key_shares
    seeds = [*np.linspace(0, 1, 65).tolist(), *keys[:: 1 + len(keys) // 512]]
    return _moment_table(prepared, names, prepared.timeline.at_progress, seeds)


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
        [*np.linspace(0, 1, 257).tolist(), *exact, *timeline.key_shares],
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


def state_row(state: FrameState, prepared: PreparedScene, names: Names, weight: float = 1.0) -> Row:
    """The floats of the `Frame` block, the viewing depth, the sample's weight, its blurred span, and its layers.

    Each layer is the scale and the shift across and down that take it from its place at rest, and then its opacity.
    One that is not shown has NaN for the first three.
    """
    shown = {overlay.layer: overlay for overlay in state.overlays}
    layers = [value for rest in layers_of(prepared) for value in _layer_values(rest.rect, shown.get(rest.layer))]
    values = np.concatenate([frame_block(state), [viewing_depth(state), weight, *blurred_span(state), *layers]])
    return Row(values, _named(draw_list(state), names))


def state_table(rows: dict[float, Row]) -> dict[str, Any]:
    """A column for each of `state_row`'s values. A constant is one number. A row of no kind has no weight."""
    keys, kinds = np.array(list(rows)), [row.kind or () for row in rows.values()]
    columns = np.array([row.values for row in rows.values()], np.float32).T
    columns[_WEIGHT] = np.nan_to_num(columns[_WEIGHT])
    for column in columns:
        if (gaps := np.isnan(column)).any():  # filled, so that any two rows can be interpolated
            column[gaps] = 0 if gaps.all() else np.interp(keys[gaps], keys[~gaps], column[~gaps])
    orders = list(dict.fromkeys(kinds))
    return {
        "keys": keys,
        "columns": [column if np.ptp(column) else float(column[0]) for column in columns],
        "orders": orders,
        "order": np.array([orders.index(kind) for kind in kinds]),
    }


def _layer_values(rest: Rect, shown: Overlay | None) -> tuple[float, ...]:
    if not shown:
        return _NO_LAYER
    (left, top, right, _), opacity = shown.rect, shown.opacity
    scale = (right - left) / (rest.right - rest.left)
    return scale, left - scale * rest.left, top - scale * rest.top, opacity


@lru_cache(maxsize=256)
def _named(draws: tuple[Draw, ...], names: Names) -> tuple[tuple[str, str], ...]:
    return tuple(map(names.of, draws))


def _moment_table(
    prepared: PreparedScene, names: Names, moment_at: Callable[[float], Moment], seeds: Iterable[float]
) -> dict[str, Any]:
    rows = sample(lambda key: state_row(prepared.state(moment_at(key)), prepared, names), seeds, STATE_TOLERANCE)
    return state_table(rows)
