"""How accurately `calibrate` recovers shots that another renderer drew.

Usage: python -m benchmarks.calibration [--seed N] [--cache DIR] [--orbit DEG | --path-traced --samples N --frames N]

The three.js baseline draws eight upright clips. Their lenses, backgrounds, finishes, sizes, speeds, bit rates and
camera drifts are dealt from the seed, so a new seed gives clips that nobody has tuned to. With --path-traced, Mitsuba
draws eight hard ones on several devices instead, in about 45 core-minutes. Clips are drawn once and cached.
"""

import argparse
import json
import random
import tempfile
from fractions import Fraction
from pathlib import Path
from typing import NamedTuple

import av
import numpy as np
from av.video.reformatter import Colorspace
from PIL import Image, ImageDraw, ImageFont
from scipy.interpolate import PchipInterpolator
from scipy.spatial.transform import Rotation

import duofold
from benchmarks.baseline.export import PANEL_WIDTH, render
from duofold.analysis.masks import fit_within
from duofold.devices import NAMES, load_device
lazy from benchmarks.pathtraced import clips, shots

LENSES = [15, 19, 24, 29, 34, 39, 45, 50]
BACKGROUNDS = ["#ffffff", "#f2f2f5", "#000000", "#1c1d22", "#808080", "#2a62c9", "#e9d8b8", "#2f7a55"]
METALS = ["#c9c5bd", "#3b4558", "#d9d6cf", "#b89a6a"] * 2
SIZES = [(640, 360), (854, 480), (960, 540), (1280, 720), (540, 540), (720, 900), (800, 600), (1920, 1080)]
CRFS = [16, 18, 20, 23, 23, 26, 28, 32]
MOTIONS = {
    "quick": ([0, 0.5, 1.2], [180, 90, 0]),
    "steady": ([0, 0.4, 1.2, 2.1, 2.6], [180, 170, 90, 14, 0]),
    "lead-in": ([0, 1.0, 1.7, 2.4, 2.7], [180, 180, 80, 0, 0]),
    "open, rest, close": ([0, 0.7, 1.4, 2.0, 2.6, 3.2], [180, 85, 0, 0, 100, 180]),
}
WRONG_DEG = 5  # of the fold or the turn, in a frame that is reported as fitted
FPS = 30
DROPPED = 0.04  # the share of frames left out, which makes the timestamps uneven


class Shot(NamedTuple):
    fov: float
    background: str
    metal: str
    size: tuple[int, int]
    crf: int
    motion: str
    drifts: bool


def deal(seed: int) -> list[Shot]:
    dice = random.Random(seed)
    columns = (BACKGROUNDS, METALS, SIZES, CRFS, [*MOTIONS] * 2, [True, True, True, False] * 2)
    return [Shot(*row) for row in zip(LENSES, *(dice.sample(column, len(LENSES)) for column in columns), strict=True)]


def truth(shot: Shot, seed: int, orbit_deg: float) -> tuple[np.ndarray, np.ndarray, list[dict]]:
    """Frame numbers, their folds in degrees, and their poses for the baseline."""
    dice = np.random.default_rng([seed, int(shot.fov)])
    times, degrees = MOTIONS[shot.motion]
    numbers = np.arange(round(times[-1] * FPS) + 1)
    numbers = numbers[(dice.random(len(numbers)) > DROPPED) | (numbers == 0)]
    folds = PchipInterpolator(times, degrees)(numbers / FPS).clip(0, 180)
    half_height = np.tan(np.radians(shot.fov) / 2)
    distance = max(70 + 68 / half_height, 20 + 100 * shot.size[1] / shot.size[0] / half_height)
    # Pan in x and y (mm), distance (share), azimuth and elevation (degrees), at the start and at the end.
    ends = dice.uniform(-1, 1, (2, 5)) * [6, 4, 0.05, orbit_deg, 5] * shot.drifts
    poses = []
    for share, theta in zip(numbers / numbers[-1], np.radians(folds), strict=True):
        x, y, farther, *angles = ends[0] + (ends[1] - ends[0]) * share
        azimuth, elevation = np.radians(angles)
        target = np.array([x + PANEL_WIDTH * np.sin(theta / 2) ** 2 / 2, y, 0])
        back = np.array([np.sin(azimuth) * np.cos(elevation), np.sin(elevation), np.cos(azimuth) * np.cos(elevation)])
        eye = target + back * distance * (1.05 + farther)
        poses.append({"theta": float(theta), "position": eye.tolist(), "target": target.tolist()})
    return numbers, folds, poses


def draw_picture(path: Path) -> None:
    """A page of coloured cards and text."""
    dice = random.Random(0)
    page = Image.new("RGB", (1427, 1004), "#fafafa")
    pen, font = ImageDraw.Draw(page), ImageFont.load_default(26)
    for x in range(30, 1400, 350):
        for y in range(40, 980, 320):
            pen.rounded_rectangle((x, y, x + 310, y + 130), 14, tuple(dice.randrange(30, 230) for _ in range(3)))
            lines = "\n".join(f"Platform {dice.randrange(20)} in {dice.randrange(60)} minutes" for _ in range(4))
            pen.text((x, y + 145), lines, "#202020", font)
    page.save(path)


def draw_clip(shot: Shot, numbers: np.ndarray, poses: list[dict], picture: Path, path: Path) -> None:
    width, height = shot.size
    partial, stamps = path.with_suffix(".partial.mp4"), iter(numbers.tolist())
    with av.open(str(partial), "w") as video:
        options = {"preset": "veryfast", "crf": str(shot.crf), "colorspace": "bt709"}
        stream = video.add_stream("libx264", FPS, options, width=width, height=height, pix_fmt="yuv420p")

        def encode(pixels: np.ndarray) -> None:
            frame = av.VideoFrame.from_ndarray(pixels, format="rgba")
            frame = frame.reformat(format="yuv420p", dst_colorspace=Colorspace.ITU709)
            frame.pts, frame.time_base = next(stamps), Fraction(1, FPS)
            video.mux(stream.encode(frame))

        stage = {"width": width, "height": height, "fov": shot.fov, "background": shot.background, "metal": shot.metal}
        render(picture, stage, poses, encode)
        video.mux(stream.encode())
    partial.rename(path)


def true_iou(shot: Shot, poses: list[dict], times: list[float], scene: duofold.Scene, blank: Path) -> float:
    """Of the scene as duofold draws it, with the baseline's own silhouettes, keyed from an uncompressed magenta."""
    (width, height), mattes = fit_within(shot.size), []
    stage = {"width": width, "height": height, "fov": shot.fov, "background": "#ff00ff", "metal": "#888888"}
    Image.new("RGB", (142, 100), "#888888").save(blank)
    render(blank, stage, poses, lambda pixels: mattes.append(1 - (pixels[..., :3] @ np.array([1, -2, 1])) / 510))
    return mean_iou(scene.but(size=(width, height)), times, np.clip(mattes, 0, 1), blank)


def mean_iou(scene: duofold.Scene, times: list[float], coverage: np.ndarray, blank: Path) -> float:
    """Of the scene as duofold draws it, with each time's true `coverage`, from 0 to 1."""
    with duofold.Film(scene.but(picture=blank, background="transparent", shadow=False)) as film:
        pairs = zip((film.frame(time)[..., 3] / 255 for time in times), coverage, strict=True)
        return float(np.mean([np.minimum(*pair).sum() / np.maximum(*pair).sum() for pair in pairs]))


def turns_deg(found: duofold.Calibration, frames: list[dict]) -> np.ndarray:
    """How far the still half is turned from where it truly lies, in each frame."""
    true = [
        np.multiply(frame["axes"], [[1], [1], [-1]]) @ np.array(frame["world_from_device"])[:3, :3] for frame in frames
    ]
    return np.degrees(Rotation.from_matrix(found.camera_from_device[:, :3, :3] @ np.swapaxes(true, 1, 2)).magnitude())


def measure_traced(clip: Path) -> str:
    """One row. Errors and the IoU are over every frame, fitted or not, and the device is given."""
    truth = json.loads(clip.with_suffix(".json").read_text())
    setting = ", ".join(
        [truth["move"], *[f"{truth['floor']} floor"] * (truth["floor"] != "none"), *truth["difficulties"]]
    )
    row = f"| {truth['device']} | {setting} | {truth['fov_deg']}° |"
    try:
        found = duofold.calibrate(clip, device=truth["device"])
    except duofold.DuofoldError as error:
        return f"{row} {error} | | | | | |"
    errors = np.abs(found.folds_deg - [frame["fold_deg"] for frame in truth["frames"]])
    masks = np.asarray(Image.open(clip.with_suffix(".masks.png"))).reshape(len(errors), -1, truth["size"][0])
    true = mean_iou(found.scene, found.times_s.tolist(), masks / np.float32(255), clip.with_suffix(".picture.png"))
    fitted = np.array([frame["fitted"] for frame in found.summary()["frames"]])
    wrong = fitted & (np.maximum(errors, turns_deg(found, truth["frames"])) > WRONG_DEG)
    angles = f"{found.fov_deg:.2f}° | {errors.mean():.2f}° | {errors.max():.2f}°"
    return f"{row} {angles} | {true:.4f} | {fitted.sum()} of {len(errors)} | {wrong.sum()} |"


def path_traced(seed: int, cache: Path, samples: int, frames: int) -> None:
    dealt = shots.deal(seed, {name: load_device(name) for name in NAMES})
    print(f"| Device | Shot | Lens | Found | Fold, mean | worst | IoU, true | Fitted | over {WRONG_DEG}° out |")
    print("|---" * 9 + "|")
    for clip in clips.trace_clips(dealt, cache / f"{samples}-samples-{frames}-frames", samples, frames):
        print(measure_traced(clip), flush=True)


def measure(clip: Path, shot: Shot, folds: np.ndarray, poses: list[dict], picture: Path) -> str:
    scene = clip.with_suffix(".toml")
    try:
        found = duofold.calibrate(clip, scene, picture=picture)
    except duofold.DuofoldError as error:
        return f"{error} | | | | |"
    errors = np.abs(found.folds_deg - folds)
    mae = duofold.compare(clip, scene, picture=picture).mae
    times = found.held_out.times_s
    held_out = [poses[np.abs(found.times_s - time).argmin()] for time in times]
    true = true_iou(shot, held_out, times, found.scene, picture.with_name("blank.png"))
    angles = f"{found.fov_deg:.2f}° | {errors.mean():.2f}° | {errors.max():.2f}°"
    return f"{angles} | {found.held_out.iou:.4f} | {true:.4f} | {mae:.1f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=12)
    parser.add_argument("--orbit", type=float, default=6, help="how far to either side a drifting camera may stand")
    parser.add_argument("--path-traced", action="store_true")
    parser.add_argument("--samples", type=int, default=16, help="paths for each pixel, with --path-traced")
    parser.add_argument("--frames", type=int, default=60, help="that each path-traced move takes")
    parser.add_argument("--cache", type=Path, default=Path(tempfile.gettempdir()) / "duofold-calibration")
    args = parser.parse_args()
    args.cache.mkdir(parents=True, exist_ok=True)
    if args.path_traced:
        path_traced(args.seed, args.cache, args.samples, args.frames)
        return
    picture = args.cache / "picture.png"
    draw_picture(picture)
    print("| Background, frame | Size, CRF | Motion | Lens | Found | Fold, mean | worst | IoU, traced | true | MAE |")
    print("|---" * 10 + "|")
    for shot in deal(args.seed):
        numbers, folds, poses = truth(shot, args.seed, args.orbit)
        clip = args.cache / f"seed{args.seed}-orbit{args.orbit:g}-lens{shot.fov}.mp4"
        if not clip.exists():
            draw_clip(shot, numbers, poses, picture, clip)
        scores = measure(clip, shot, folds, poses, picture)
        print(
            f"| {shot.background}, {shot.metal} | {shot.size[0]} × {shot.size[1]}, {shot.crf} "
            f"| {shot.motion}{', drifting' * shot.drifts} | {shot.fov}° | {scores} |",
            flush=True,
        )


if __name__ == "__main__":
    main()
