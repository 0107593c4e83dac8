"""`calibrate`: the lens, pose and fold of a video of the phone, as a scene that replays it.

It reads the clip three times, and never holds more than the keyframes: to choose those, to follow the device through
every frame, and to score and draw the result.
"""

from collections.abc import Callable, Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import av
import numpy as np

from duofold.analysis.calibrate import tuning
from duofold.analysis.calibrate.appearance import fit_screen, read_setting
from duofold.analysis.calibrate.edges import Pyramid
from duofold.analysis.calibrate.identification import better_fit
from duofold.analysis.calibrate.keyframes import choose_keyframes, spread
from duofold.analysis.calibrate.keys import motion_options, sample
from duofold.analysis.calibrate.lens import KeyframeFit, fit_keyframes
from duofold.analysis.calibrate.motion import Motion, fit_motion
from duofold.analysis.calibrate.overlays import overlay_video, write_sheet
from duofold.analysis.calibrate.poses import camera_from_mounts, fov_deg
from duofold.analysis.calibrate.projection import Projector
from duofold.analysis.calibrate.results import Agreement, Calibration
from duofold.analysis.calibrate.verdict import (
    CHOOSE_A_SHOT,
    PoorFitError,
    other_outline,
    refusal,
    warn_of_device,
    warn_of_faults,
)
from duofold.analysis.calibrate.views import View
from duofold.analysis.calibrate.wireframe import Wireframe
from duofold.analysis.clips import FrameConverter, Progress, Span, open_video, paths_among, report_progress
from duofold.analysis.masks import fit_within
from duofold.devices import DUO, NAMES, load_device
from duofold.errors import DuofoldError
from duofold.media.inputs.files import read_start
from duofold.media.outputs.pipeline import overlap
from duofold.media.outputs.targets import DerivedFile, NamedFile, output_path
from duofold.media.scene_file import save_scene
from duofold.model.curve import Floats
from duofold.model.device import Device
from duofold.model.parts import Mount
from duofold.scene.fields import LONGEST_FILM_S
from duofold.scene.scene import FASTEST_FPS, Scene
from duofold.scene.values import LARGEST_SIDE

FEWEST_SILHOUETTES, MOST_SILHOUETTES = 3, 60
SHEET_FRAMES = 12
DRAWING_SPACING_MM = 2.0

Frames = Iterator[tuple[float, av.VideoFrame]]


def calibrate(
    video: Path | str,
    output: Path | str | None = None,
    *,
    device: Path | str | None = None,
    picture: Path | str | None = None,
    start: float | None = None,
    end: float | None = None,
    silhouettes: int = 19,
    progress: Progress = None,
) -> Calibration:
    """Fit the shot in `video`, or raise `PoorFitError`. With the `picture` that it shows, fit the screen model too.

    `device` is the phone's name or file; by default, the listed one that fits best. `output` is a scene file,
    beside which go a picture and a video of the fitted outline.
    """
    if not FEWEST_SILHOUETTES <= silhouettes <= MOST_SILHOUETTES:
        raise DuofoldError(f"silhouettes cannot be {silhouettes}; give {FEWEST_SILHOUETTES} to {MOST_SILHOUETTES}")
    choice = Scene.of(device=device).device
    named = load_device(choice) if choice else None
    sheet, overlay, refusal_sheet = _targets(output, paths_among(video, picture, choice))
    if picture is not None:
        read_start(Path(picture))

    with open_video(video) as recording, ExitStack() as staging:
        span = Span.of(recording, start, end)
        if span.end_s > LONGEST_FILM_S:
            raise DuofoldError(f"a scene lasts {LONGEST_FILM_S:g} s at most; give an earlier end, or trim {video}")
        convert = FrameConverter(recording, fit_within(recording.size, (tuning.WORKING_SIDE_PX,) * 2))

        def frames(done: float, share: float) -> Frames:
            for time_s, frame in span.frames(recording):
                yield time_s, frame
                report_progress(progress, done + share * span.fraction(time_s))

        times, keyframes = _first_pass(frames(0, 0.2), convert, named, silhouettes, refusal_sheet)
        phone = keyframes.device
        motion = fit_motion((Pyramid(convert.yuv(frame)) for _, frame in frames(0.4, 0.3)), times, keyframes)
        if not (motion and motion.fitted_share >= tuning.LEAST_ACCEPTED and len(motion.fit) and len(motion.held_out)):
            raise PoorFitError(*other_outline(phone))
        fps, projector = _frame_rate(times), Projector(Wireframe.of(phone, DRAWING_SPACING_MM), convert.size)
        with ExitStack() as encoding:
            draft = overlay and staging.enter_context(overlay.staged())
            draw = encoding.enter_context(overlay_video(draft, convert.size, fps)) if draft else None
            ious, views = _review(frames(0.7, 0.25), convert, projector, keyframes.projector.shape, motion, draw)
        if np.mean([ious[i] for i in motion.fit]) < tuning.GOOD_IOU:
            raise PoorFitError(*other_outline(phone))

        fitted, fit_views = motion.tracked, [view for i, view in views.items() if i in motion.fit]
        scene = Scene.of(
            device=choice or phone.name,
            size=[side + side % 2 for side in fit_within(recording.size, (LARGEST_SIDE, LARGEST_SIDE))],
            fps=fps,
            hold=0,
            fov=round(fov_deg(motion.poses, convert.size), 3),
            **motion_options(times[fitted], motion.poses[fitted], phone, times.max()),
            **read_setting(fit_views),
        )
        screen = {} if picture is None else _fit_picture(scene, Path(picture), fit_views)
        scene = scene.but(**screen)
        if output is not None and sheet:
            notes = [f"{'fit' if i in motion.fit else 'held out'}, IoU {ious[i]:.4f}" for i in views]
            write_sheet(staging.enter_context(sheet.staged()), list(views.values()), notes)
            save_scene(scene, output)

    warn_of_faults(motion, ious)
    report_progress(progress, 1.0)
    stamps, keys = times.round(6), np.array([(key.time, key.fold) for key in scene.checkpoints])
    matrices = camera_from_mounts(motion.poses, phone)[:, Mount.STILL]
    return Calibration(
        scene=scene,
        device=phone.name,
        fov_deg=scene.fov or 0,
        times_s=times,
        folds_deg=sample(keys[:, 0], keys[:, 1], times),
        camera_from_device=np.concatenate([matrices, np.tile([0.0, 0, 0, 1], (len(times), 1, 1))], axis=1),
        spans_s=[(float(stamps[run[0]]), float(stamps[run[-1]])) for run in motion.spans],
        fit=Agreement(stamps[motion.fit].tolist(), [ious[i] for i in motion.fit]),
        held_out=Agreement(stamps[motion.held_out].tolist(), [ious[i] for i in motion.held_out]),
        screen=screen,
        output=None if output is None else Path(output),
        outline=sheet.path if sheet else None,
        overlay=overlay.path if overlay else None,
    )


def _targets(output: Path | str | None, inputs: list[Path]) -> list[DerivedFile | None]:
    """The sheet, the video and the sheet of a refused fit. Making them checks them, and the scene file too."""
    if output is None:
        return [None] * 3
    if (path := output_path(output)).suffix.lower() != ".toml":
        raise DuofoldError(f"calibrate writes a scene file, so {path} must end in .toml")
    NamedFile(path, inputs)
    return [DerivedFile(path.with_suffix(end), inputs) for end in (".outline.jpg", ".outline.mp4", ".poor-fit.jpg")]


def _first_pass(
    frames: Frames, convert: FrameConverter, named: Device | None, silhouettes: int, refusal_sheet: DerivedFile | None
) -> tuple[Floats, KeyframeFit]:
    """Every frame's time, and the fit of the keyframes. If that is refused, it is drawn in `refusal_sheet`."""
    times, keyframes = choose_keyframes(frames, convert, max(2 * silhouettes - 1, tuning.KEYFRAMES))
    if (count := len(keyframes.frames)) < tuning.SHORTEST_SPAN:
        raise PoorFitError(f"only {count} frames show the device", "give a video in which it moves")
    if not (found := fit_keyframes(keyframes, named or DUO, silhouettes)):
        raise PoorFitError("no outline stands out from the background", CHOOSE_A_SHOT)
    better = better_fit(keyframes, found, [load_device(name) for name in NAMES], silhouettes)
    found = found if named else better or found
    fault = refusal(found)
    if named and better and (fault or better.decisive) and not refusal(better):
        fault = f"the outline is that of {better.device.name}, not {named.name}", "correct --device, or leave it out"
    if not fault:
        if named and better:
            warn_of_device(named, better.device)
        return times, found
    if refusal_sheet:
        shown = spread(np.arange(count), SHEET_FRAMES)
        views = [View(keyframes.times[i], keyframes.yuv[i], found.poses[i], found.projector) for i in shown]
        with refusal_sheet.staged() as draft:
            write_sheet(draft, views, ["fits" if found.accepted[i] else "does not fit" for i in shown])
    raise PoorFitError(
        fault[0], fault[1] + (f"\nThe nearest fit is drawn in {refusal_sheet.path}" if refusal_sheet else "")
    )


def _review(
    frames: Frames,
    convert: FrameConverter,
    projector: Projector,
    shape: Floats,
    motion: Motion,
    draw: Callable[[View, bool], None] | None,
) -> tuple[dict[int, float], dict[int, View]]:
    """The IoU of each fit and held-out frame, and a few of those frames, the worst among them, to look at."""
    scored = dict(zip(motion.fit.tolist(), motion.poses[motion.fit], strict=True))
    scored |= dict(zip(motion.held_out.tolist(), motion.predicted, strict=True))
    shown = {*spread(motion.fit, SHEET_FRAMES - 4), *spread(motion.held_out, 5)[1:-1]}
    fitted, ious, views = set(motion.tracked.tolist()), dict[int, float](), dict[int, View]()

    def review(item: tuple[int, View]) -> None:
        index, view = item
        if draw:
            draw(view, index in fitted)
        if index in scored:
            views[index] = View(view.time_s, view.yuv, scored[index], projector)
            ious[index] = views[index].iou(shape)
            for spare in set(views) - shown - {min(ious, key=ious.__getitem__)}:
                del views[spare]

    target = ((i, time_s, frame) for i, (time_s, frame) in enumerate(frames) if draw or i in scored)
    overlap(((i, View(time_s, convert.yuv(frame), motion.poses[i], projector)) for i, time_s, frame in target), review)
    return ious, views


def _fit_picture(scene: Scene, picture: Path, views: list[View]) -> dict[str, Any]:
    screen, mae = fit_screen(scene.but(picture=picture), views)
    if mae > tuning.MOST_SCREEN_MAE:
        raise PoorFitError(
            f"the displays do not show {picture}, since the best look leaves an error of {mae:.0f} levels",
            "give the picture that the footage shows, or none to fit the camera alone",
        )
    return screen


def _frame_rate(times: Floats) -> float:
    """From the usual gap between frames, so that dropped frames and rounded timestamps do not count."""
    gaps = np.diff(np.unique(times))
    typical = np.sort(gaps)[len(gaps) // 2]
    fps = 1 / gaps[np.abs(gaps / typical - 1) < 0.25].mean()
    return float(np.clip(round(fps) if abs(fps / max(round(fps), 1) - 1) < 5e-4 else round(fps, 3), 1, FASTEST_FPS))
