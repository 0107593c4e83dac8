"""Path-traced footage with a known lens, pose, fold and silhouette.

Usage: python -m benchmarks.pathtraced.clips FOLDER [--seed N] [--samples N] [--jobs N]

Each shot is four files. NAME.mp4 is the footage, NAME.picture.png is what the inner display shows, and NAME.masks.png
stacks each frame's coverage, top to bottom. NAME.json has the device's name, the vertical `fov_deg`, and for each frame
`time`, `fold_deg`, `world_from_device` (4 × 4), and the camera's `eye` and `axes` (right, up and forward, as rows).
"""

import argparse
import json
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from pathlib import Path

import av
import numpy as np
from av.video.reformatter import Colorspace
from PIL import Image, ImageDraw, ImageFont
from scipy.ndimage import gaussian_filter, zoom

from benchmarks.pathtraced.pictures import picture_for
from benchmarks.pathtraced.shots import FPS, FRAMES, Shot, deal, views_of
from benchmarks.pathtraced.tracer import Stage, Tracer, encoded
from duofold.devices import NAMES, load_device

GLOW_COLOUR = (0.10, 0.16, 0.42)


def _glowing(light: np.ndarray, silhouette: np.ndarray) -> np.ndarray:
    """With a halo behind the device, and the bloom of a lens."""
    layers = np.dstack([light.clip(0, 2), silhouette])
    small = gaussian_filter(layers[::4, ::4], (len(light) / 110, len(light) / 110, 0))
    spread = zoom(small, np.divide(layers.shape, small.shape), order=1)
    return light + 0.2 * spread[..., :3] + (spread[..., 3] * (1 - silhouette))[..., None] * GLOW_COLOUR


def _captioned(pixels: np.ndarray) -> np.ndarray:
    frame = Image.fromarray(pixels)
    ink, font = "#111" if pixels[0].mean() > 128 else "#fff", ImageFont.load_default(frame.height / 13)
    ImageDraw.Draw(frame).text((frame.width / 2, 0.86 * frame.height), "Unfold what comes next", ink, font, "mm")
    return np.asarray(frame)


def trace_clip(shot: Shot, folder: Path, samples: int = 16, frames: int = FRAMES) -> Path:
    """Write a shot's files unless they are there, and return the footage's path."""
    path = folder / "seed{}-{}.mp4".format(*shot.seed)
    if path.with_suffix(".json").exists():
        return path
    dice, (views, floor_y) = np.random.default_rng(shot.seed), views_of(shot, frames)
    inner, cover = (picture_for(display, shot.app, dice) for display in (shot.device.inner, shot.device.cover))
    stage = Stage(inner, cover, shot.backdrop, *shot.finish, shot.floor, shot.floor_colour, floor_y, lights=0.7)
    if "horizon" in shot.difficulties:
        stage = stage._replace(floor_depth=dice.uniform(250, 500))
    tracer, masks = Tracer(shot.device, stage, shot.size), []
    with av.open(str(path), "w") as video:
        options = {"preset": "fast", "crf": str(shot.crf), "colorspace": "bt709"}
        stream = video.add_stream("libx264", FPS, options, width=shot.size[0], height=shot.size[1], pix_fmt="yuv420p")
        for number, view in enumerate(views):
            light, silhouette = tracer.light(view, samples, number), tracer.silhouette(view)
            pixels = encoded(_glowing(light, silhouette) if "glow" in shot.difficulties else light)
            frame = av.VideoFrame.from_ndarray(_captioned(pixels) if "caption" in shot.difficulties else pixels)
            video.mux(stream.encode(frame.reformat(format="yuv420p", dst_colorspace=Colorspace.ITU709)))
            masks.append(np.rint(255 * silhouette).astype(np.uint8))
        video.mux(stream.encode())
    inner.save(path.with_suffix(".picture.png"))
    Image.fromarray(np.concatenate(masks)).save(path.with_suffix(".masks.png"))
    truth = {name: getattr(shot, name) for name in ("fov_deg", "size", "move", "floor", "difficulties", "app")}
    poses = [
        {"time": number / FPS, "fold_deg": view.fold_deg}
        | {name: getattr(view, name).tolist() for name in ("world_from_device", "eye", "axes")}
        for number, view in enumerate(views)
    ]
    path.with_suffix(".json").write_text(json.dumps({"device": shot.device_name, **truth, "frames": poses}))
    return path


def trace_clips(shots: list[Shot], folder: Path, samples: int = 16, frames: int = FRAMES, jobs: int = 1) -> list[Path]:
    """Several `jobs` keep a GPU busy. Without one, a single job already uses every core."""
    folder.mkdir(parents=True, exist_ok=True)
    with ProcessPoolExecutor(jobs, get_context("spawn")) as pool:
        return list(pool.map(partial(trace_clip, folder=folder, samples=samples, frames=frames), shots))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--samples", type=int, default=16, help="paths for each pixel")
    parser.add_argument("--jobs", type=int, default=1)
    args = parser.parse_args()
    for path in trace_clips(
        deal(args.seed, {name: load_device(name) for name in NAMES}), args.folder, args.samples, jobs=args.jobs
    ):
        print(path)


if __name__ == "__main__":
    main()
