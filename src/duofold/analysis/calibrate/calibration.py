"""`calibrate`: the lens, camera path and fold of a video of the phone, as a scene that replays it."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import islice
from math import atan, degrees
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from duofold.analysis.calibrate.appearance import View, fit_screen, read_stage
from duofold.analysis.calibrate.footprint import outline_of, traced_mask
from duofold.analysis.calibrate.silhouette import FOLD, ZOOM, Rig, Silhouettes
from duofold.analysis.calibrate.tracing import SCAN_LINES, Traces, trace
from duofold.analysis.calibrate.trajectory import Indices, Roles, Trajectory, choose_roles, find_start, fit_trajectory
from duofold.analysis.calibrate.verdict import fault_of, warn_of_doubts
from duofold.analysis.clips import FrameConverter, Progress, Span, open_video, paths_among, report_progress
from duofold.analysis.masks import Mask, Planes, fit_within
from duofold.analysis.metrics import iou
from duofold.errors import DuofoldError
from duofold.media.inputs.files import read_start
from duofold.media.inputs.recording import Recording
from duofold.media.outputs.staging import check_target
from duofold.media.scene_file import save_scene
from duofold.model.curve import Floats
from duofold.scene.fields import LONGEST_FILM_S
from duofold.scene.scene import FASTEST_FPS, Scene
from duofold.scene.values import LARGEST_SIDE

TRACING_SIZE = (1920, 1920)
FEWEST_SILHOUETTES, MOST_SILHOUETTES = 3, 60
SHOWN_FOLDS = (172, 150, 128, 105, 70, 45, 22, 0)  # the fit frames nearest these are kept to look at
MOST_SCREEN_MAE = 20.0


class PoorFitError(DuofoldError):
    """The footage is not something that the model explains."""

    def __init__(self, reason: str, remedy: str) -> None:
        super().__init__(f"poor fit: {reason}; {remedy}")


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
    """`times_s` and `folds_deg` cover every decoded frame. `screen` holds the options that a picture let it fit."""

    scene: Scene
    fov_deg: float
    times_s: Floats
    folds_deg: Floats
    fit: Agreement
    held_out: Agreement
    screen: dict[str, Any]
    output: Path | None
    outline: Path | None

    def summary(self) -> dict[str, Any]:
        frames = zip(self.times_s.round(6).tolist(), self.folds_deg.round(3).tolist(), strict=True)
        return {
            "output": self.output and str(self.output),
            "outline": self.outline and str(self.outline),
            "fov_deg": self.fov_deg,
            "fit": self.fit.summary(),
            "held_out": self.held_out.summary(),
            "screen": self.screen,
            "frames": [{"time": time, "fold_deg": fold} for time, fold in frames],
        }


def calibrate(
    video: Path | str,
    output: Path | str | None = None,
    *,
    picture: Path | str | None = None,
    start: float | None = None,
    end: float | None = None,
    silhouettes: int = 19,
    progress: Progress = None,
) -> Calibration:
    """Fit the shot in `video`, or raise `PoorFitError`. With the `picture` that it shows, fit the screen model too.

    `output` is a scene file, beside which goes a picture of the fitted outline.
    """
    output = None if output is None else Path(output)
    if not FEWEST_SILHOUETTES <= silhouettes <= MOST_SILHOUETTES:
        raise DuofoldError(f"silhouettes cannot be {silhouettes}; give {FEWEST_SILHOUETTES} to {MOST_SILHOUETTES}")
    if output and output.suffix.lower() != ".toml":
        raise DuofoldError(f"calibrate writes a scene file, so {output} must end in .toml")
    outline, evidence = (output and output.with_suffix(f".{kind}.jpg") for kind in ("outline", "poor-fit"))
    for path in filter(None, (output, outline, evidence)):
        check_target(path, paths_among(video, picture))
    if picture is not None:
        read_start(Path(picture))

    with open_video(video) as recording:
        span = Span.of(recording, start, end)
        if span.end_s > LONGEST_FILM_S:
            raise DuofoldError(f"a scene lasts {LONGEST_FILM_S:g} s at most; give an earlier end, or trim {video}")
        traces = _trace_all(recording, span, progress)
        usable = _usable(traces)
        roles = choose_roles(traces.times, traces.points, usable, silhouettes)
        with ThreadPoolExecutor(1) as beside:  # searches, then traces the frames that the second decoding has reached
            searching, frames, tracing = beside.submit(find_start, traces.times, traces.points, roles), {}, {}
            for i, planes in _read_again(recording, span, np.union1d(roles.fit, roles.held_out), progress):
                frames[i] = planes
                tracing[i] = beside.submit(lambda planes: traced_mask(planes, searching.result().outer), planes)
    begun, masks = searching.result(), {i: mask.result() for i, mask in tracing.items()}
    footprints = np.array([outline_of(masks[i]) * (traces.size[1] / len(masks[i])) for i in roles.fit])
    trajectory = fit_trajectory(traces.times, traces.points, roles, begun, footprints)
    ious, views = _score(frames, masks, traces, roles, trajectory)

    times = traces.times
    fit, held_out = (
        Agreement(times[frames].round(6).tolist(), [ious[i] for i in frames]) for frames in (roles.fit, roles.held_out)
    )

    def draw_sheet(path: Path) -> None:
        from duofold.analysis.calibrate.sheet import write_sheet

        notes = [f"{'fit' if i in roles.fit else 'held out'}, IoU {ious[i]:.4f}" for i in views]
        write_sheet(path, list(views.values()), notes)

    fov_deg = round(degrees(2 * atan(traces.size[1] / 2 / trajectory.focal_px)), 3)
    if fault := fault_of(traces, usable, trajectory, min(fit.iou, held_out.iou), fov_deg):
        if evidence:
            draw_sheet(evidence)
        raise PoorFitError(fault[0], fault[1] + (f"\nThe nearest fit is drawn in {evidence}" if evidence else ""))

    warn_of_doubts(traces, trajectory, ious)

    fit_views = [view for i, view in views.items() if i in roles.fit]
    scene = Scene.of(
        size=[side + side % 2 for side in fit_within(recording.size, (LARGEST_SIDE, LARGEST_SIDE))],
        fps=_frame_rate(times),
        hold=0,
        fov=fov_deg,
        checkpoints=_until(trajectory, float(times[-1])),
        camera_keys=trajectory.camera_keys,
        **read_stage(fit_views),
    )
    screen = {} if picture is None else _fit_picture(scene, Path(picture), fit_views)
    scene = scene.but(**screen)
    if output and outline:
        draw_sheet(outline)
        save_scene(scene, output)
    report_progress(progress, 1.0)
    folds_deg = np.degrees(trajectory.poses[:, FOLD])
    return Calibration(scene, fov_deg, times, folds_deg, fit, held_out, screen, output, outline)


def _trace_all(recording: Recording, span: Span, progress: Progress) -> Traces:
    converter = FrameConverter(recording, fit_within(recording.size, TRACING_SIZE), fast=True)
    # One growing buffer: a small array kept for each frame would pin the heap between the frames' own large blocks.
    times, cropped, points = [], [], bytearray()
    for time_s, frame in span.frames(recording):
        found = trace(converter(frame))
        times.append(time_s)
        cropped.append(found.cropped)
        points += found.points.tobytes()
        report_progress(progress, 0.6 * span.fraction(time_s))
    stacked = np.frombuffer(points, np.float32).reshape(len(times), -1, SCAN_LINES, 2)
    return Traces(converter.size, np.array(times), stacked, np.array(cropped))


def _usable(traces: Traces) -> Indices:
    """The frames that show enough of an outline, each at a time of its own."""
    seen = traces.seen
    if seen.mean() < 0.5:
        raise PoorFitError(
            f"no outline stands out from the ground in {np.count_nonzero(~seen)} of {len(seen)} frames",
            "it needs the whole device over a plain ground, so choose such a part with --start and --end",
        )
    usable = np.flatnonzero(seen & (np.diff(traces.times, prepend=-1) > 1e-5))
    if len(usable) < 2 * FEWEST_SILHOUETTES - 1:
        raise PoorFitError(f"only {len(usable)} frames show the device", "give a video in which it opens or closes")
    return usable


def _read_again(recording: Recording, span: Span, wanted: Indices, progress: Progress) -> Iterator[tuple[int, Planes]]:
    converter = FrameConverter(recording, fit_within(recording.size))
    for index, (_, frame) in enumerate(islice(span.frames(recording), wanted[-1] + 1)):
        if index in wanted:
            yield index, converter(frame)
            report_progress(progress, 0.6 + 0.3 * (index + 1) / (int(wanted[-1]) + 1))


def _score(
    frames: dict[int, Planes], traced: dict[int, Mask], traces: Traces, roles: Roles, trajectory: Trajectory
) -> tuple[dict[int, float], dict[int, View]]:
    """The IoU of each fit and held-out frame, and a few of those frames, the worst among them, to look at."""
    _, height, width = frames[roles.fit[0]].shape
    shrinking = height / traces.size[1]
    poses = trajectory.poses[list(frames)]
    poses[:, ZOOM] += np.log(shrinking)
    solid, glass = (Silhouettes(poses, Rig(trajectory.focal_px * shrinking, glass=glass)) for glass in (False, True))
    masks = {i: solid.mask(row, (width, height)) for row, i in enumerate(frames)}
    ious = {i: iou(traced[i], masks[i]) for i in frames}
    folds = np.degrees(trajectory.poses[:, FOLD])
    shown = {roles.fit[np.abs(folds[roles.fit] - fold).argmin()] for fold in SHOWN_FOLDS}
    shown |= {roles.held_out[len(roles.held_out) * eighths // 8] for eighths in (1, 4, 6)}
    shown.add(min(ious, key=ious.__getitem__))
    times, scales = traces.times.tolist(), np.exp(poses[:, ZOOM]).tolist()
    return ious, {
        i: View(times[i], folds[i], frames[i], masks[i], glass.mask(row, (width, height)), scales[row])
        for row, i in enumerate(frames)
        if i in shown
    }


def _fit_picture(scene: Scene, picture: Path, views: list[View]) -> dict[str, Any]:
    screen, mae = fit_screen(scene.but(picture=picture), views)
    if mae > MOST_SCREEN_MAE:
        raise PoorFitError(
            f"the displays do not show {picture}, since the best look leaves an error of {mae:.0f} levels",
            "give the picture that the footage shows, or none to fit the camera alone",
        )
    return screen


def _until(trajectory: Trajectory, end_s: float) -> list[Any]:
    """The checkpoints, with the last one held so that the scene is as long as the footage."""
    last = trajectory.checkpoints[-1]
    rest = [{"time": round(end_s, 6), "fold": last.fold}] if end_s > last.time + 1e-5 else []
    return [*trajectory.checkpoints, *rest]


def _frame_rate(times: Floats) -> float:
    """From the usual gap between frames, so that dropped frames and rounded timestamps do not count."""
    gaps = np.diff(np.unique(times))
    typical = np.sort(gaps)[len(gaps) // 2]
    fps = 1 / gaps[np.abs(gaps / typical - 1) < 0.25].mean()
    return float(np.clip(round(fps) if abs(fps / max(round(fps), 1) - 1) < 5e-4 else round(fps, 3), 1, FASTEST_FPS))
