"""From an outline on every frame to a scene's lens, camera keys and checkpoints."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from duofold.analysis.calibrate.adjustment import SETTLING, PoseFit, Sighting, adjust
from duofold.analysis.calibrate.keyframes import between, choose_keys, sample, steady
from duofold.analysis.calibrate.orbits import Pace
from duofold.analysis.calibrate.refinement import nudge, refine, reframe
from duofold.analysis.calibrate.residuals import measure
from duofold.analysis.calibrate.search import fit_poses
from duofold.analysis.calibrate.silhouette import AZIMUTH, ELEVATION, FOLD, ZOOM, X, Y
from duofold.analysis.calibrate.tracing import SCAN_LINES, Reading, Singles, outlines
from duofold.model.camera import orbit
from duofold.model.curve import Floats
from duofold.scene.keys import CameraKey, Checkpoint

Indices = NDArray[np.intp]

STILL_SHARE = 0.004  # of the outline's size: a smaller change is noise
TIME_SHARE = 0.25  # how much the passing of time counts, beside movement, in spreading the silhouettes
HANDICAPS = {Reading.PLAIN: 1.0, Reading.SHADED: 1.4, Reading.GLASS: 1.7}  # another reading must win clearly
FOOTPRINT_WEIGHT = 0.15  # of one of its points: it has twice as many, and is made for area rather than for angles
CLEARLY = 1.3  # times the other loss
SHADE_MM = 0.5
UNEXPLAINED_MM = 1.6
SUDDEN_TURN = np.radians(15)  # there and back within two frames
OUTLINE_NOISE_MM = 0.25  # neighbouring points err together, so this is more than any one of them does
FOLD_TOLERANCE = np.radians(0.12)
CAMERA_TOLERANCE = np.array([0.1, 0.1, 0.001, np.radians(0.1), np.radians(0.1)])  # X to ELEVATION


class Roles(NamedTuple):
    """The frames that fix the lens and orbit, those that only refine fold and framing, and those that are not used."""

    fit: Indices
    refining: Indices
    held_out: Indices


class Start(NamedTuple):
    """The fit of the best `reading` on the fit frames alone. `outer` is the reading that shows the whole device."""

    fit: PoseFit
    reading: Reading
    outer: Reading
    pace: Pace  # of all frames that are not held out


@dataclass(frozen=True)
class Trajectory:
    """`poses` has a row for every frame, as the keys replay it. The outline of the `unexplained` frames did not fit."""

    focal_px: float
    focal_doubt: float
    cost: float
    checkpoints: tuple[Checkpoint, ...]
    camera_keys: tuple[CameraKey, ...]
    poses: Floats
    unexplained: Indices


def choose_roles(times: Floats, traces: Singles, usable: Indices, silhouettes: int) -> Roles:
    """Spread `silhouettes` frames over the movement, and hold out one between each two. Nothing is fitted yet."""
    count = min(2 * silhouettes - 1, len(usable) - 1 + len(usable) % 2)
    order = np.arange(count)
    picks = np.searchsorted(
        _clock(times[usable], outlines(traces[usable], Reading.PLAIN)), np.linspace(0, 1 - 1e-9, count)
    )
    picks = usable[np.maximum.accumulate(picks - order).clip(0, len(usable) - count) + order]
    return Roles(picks[::2], np.setdiff1d(usable, picks), picks[1::2])


def find_start(times: Floats, traces: Singles, roles: Roles) -> Start:
    """The outlines of the held-out frames are never read."""
    used = np.union1d(roles.fit, roles.refining)
    at, fitted = times[used], np.isin(used, roles.fit)
    pace = Pace((at - at[0]) / np.ptp(at), _clock(at, outlines(traces[used], Reading.PLAIN)))
    fits = fit_poses(traces[roles.fit], pace.of(fitted))
    reading, fit = min(fits.items(), key=lambda item: item[1].cost * HANDICAPS[item[0]])
    return Start(fit, reading, _outer_reading(traces[roles.fit], fit), pace)


def fit_trajectory(times: Floats, traces: Singles, roles: Roles, start: Start, footprints: Singles) -> Trajectory:
    """`footprints` are the fit frames' whole outlines. Again, the held-out frames have no say."""
    used = np.union1d(roles.fit, roles.refining)
    clock, fitted = start.pace.clock, np.isin(used, roles.fit)
    points, rim = outlines(traces, start.reading), outlines(traces, start.outer)
    sightings = [Sighting(points[roles.fit], start.fit.rig.glass), Sighting(footprints, weight=FOOTPRINT_WEIGHT)]
    fit = adjust(sightings, start.pace.of(fitted), start.fit.rig, start.fit.poses, SETTLING)

    guess = between(clock, fitted, fit.poses)
    poses, misses_mm, fold_doubt = refine(times[used], points[used], rim[used], fit.rig, guess)
    # Edge-on, a few points can take one face of a pale leaf for the other. A fit frame's footprint says who is right.
    solid = fit.rig._replace(glass=False)
    joint, alone = (measure(footprints, solid, each, 1.0).loss for each in (fit.poses, poses[fitted]))
    better = np.flatnonzero(fitted)[CLEARLY * joint < alone]
    poses[better], misses_mm[better] = guess[better], 0.0

    # A dark screen can hide part of the outline, and leave one that fits another fold well. No leaf turns so suddenly.
    nearby = sliding_window_view(np.pad(poses[:, FOLD], 2, "edge"), 5)
    explained = (misses_mm < UNEXPLAINED_MM) & (np.abs(poses[:, FOLD] - np.median(nearby, axis=1)) < SUDDEN_TURN)
    kept = explained if np.count_nonzero(explained) > 2 else np.ones_like(explained)
    at, poses, doubt = times[used[kept]], poses[kept], OUTLINE_NOISE_MM * fold_doubt[kept, None]
    poses[:, :X] = steady(at, poses[:, :X], doubt).clip(0, np.pi)
    poses = reframe(rim[used[kept]], fit.rig, poses)
    poses = nudge(footprints[kept[fitted]], fit.rig.focal_px, poses, clock[kept], fitted[kept])
    folds, cameras = poses[:, :X], steady(at, poses[:, X:], CAMERA_TOLERANCE)
    fold_keys = choose_keys(at, folds, np.maximum(FOLD_TOLERANCE, doubt))
    camera_keys = choose_keys(at, cameras, CAMERA_TOLERANCE)
    return Trajectory(
        fit.rig.focal_px,
        fit.focal_doubt,
        start.fit.cost,
        tuple(Checkpoint(time=round(float(at[i]), 6), fold=round(np.degrees(poses[i, FOLD]), 3)) for i in fold_keys),
        tuple(_camera_key(float(at[i]), np.append(0, cameras[i]), fit.rig.focal_px) for i in camera_keys),
        np.hstack(
            [sample(at[fold_keys], folds[fold_keys], times), sample(at[camera_keys], cameras[camera_keys], times)]
        ),
        used[~explained],
    )


def _outer_reading(traces: Singles, fit: PoseFit) -> Reading:
    """The first step from below is a contact shadow's if it lies well outside the device that the fit implies."""
    bottom = outlines(traces, Reading.PLAIN)[:, -SCAN_LINES:]
    outside = np.count_nonzero(measure(bottom, fit.rig._replace(glass=False), fit.poses).misses > SHADE_MM)
    return Reading.SHADED if outside > np.count_nonzero(np.isfinite(bottom[..., 0])) / 2 else Reading.PLAIN


def _camera_key(time_s: float, pose: Floats, focal_px: float) -> CameraKey:
    target = np.array([pose[X], pose[Y], 0.0])
    eye = orbit(target, focal_px / np.exp(pose[ZOOM]), *np.degrees(pose[[AZIMUTH, ELEVATION]]))
    return CameraKey(time=round(time_s, 6), eye=(eye.round(3) + 0).tolist(), target=(target.round(3) + 0).tolist())


def _clock(times: Floats, points: Singles) -> Floats:
    """Rises from 0 to 1, mostly with how far the outline has moved, so that a long rest takes up little of it."""
    angles = np.arange(16) * np.pi / 8
    directions = np.array([np.cos(angles), np.sin(angles)], np.float32)
    travelled, anchor, total = [], None, 0.0
    for outline in points:
        reach = np.fmax.reduce(outline @ directions)
        anchor = reach if anchor is None else anchor
        change = float(np.abs(reach - anchor).mean() / reach.mean())
        if change > STILL_SHARE:
            anchor, total = reach, total + min(change, 0.2)
        travelled.append(total)
    clock = (1 - TIME_SHARE) * np.array(travelled) / max(total, 1e-9) + TIME_SHARE * (times - times[0]) / np.ptp(times)
    return np.asarray(clock / clock[-1])
