"""Pictures and recordings to time with. A new seed gives ones that nothing was tuned to."""

import os
from pathlib import Path

import av
import numpy as np
from PIL import Image, ImageDraw, ImageFont


def screenshot(path: Path, size: tuple[int, int] = (2853, 2007), seed: int = 1) -> Path:
    """A screen of cards and small text."""
    image = Image.new("RGB", (2853, 2007), "#f7f7fa")
    pen, font, chance = ImageDraw.Draw(image), ImageFont.load_default(44), np.random.default_rng(seed)
    for x in range(90, 2700, 680):
        for y in range(110, 1900, 620):
            pen.rounded_rectangle((x, y, x + 630, y + 570), 40, "white", "#d0d0d8", 3)
            pen.rounded_rectangle((x + 30, y + 30, x + 600, y + 230), 24, tuple(chance.integers(30, 230, 3).tolist()))
            for line in range(5):
                pen.text((x + 30, y + 255 + 60 * line), f"Steps this week: {chance.integers(99999)}", "#111", font)
    image.resize(size, Image.Resampling.LANCZOS).save(path)
    return path


def main_picture(work: Path) -> Path:
    """The picture named by `--picture`, or else a generated screenshot."""
    return Path(os.environ.get("DUOFOLD_BENCH_PICTURE") or screenshot(work / "screenshot.png"))


def recording(path: Path, picture: Path, frames: int, size: tuple[int, int] = (2852, 2006), **tags: str) -> Path:
    """`picture` scrolling at 30 fps, so that every frame is new. 4:2:0 needs even sides."""
    (width, height), still = size, av.VideoFrame.from_image(Image.open(picture).convert("RGB").resize(size))
    planes = still.reformat(format="yuv420p").to_ndarray()
    luma, chroma = planes[:height], planes[height:].reshape(2, height // 2, -1)
    options = {"preset": "veryfast", "crf": "20", "thread_type": "frame", **tags}
    with av.open(str(path), "w") as video:
        stream = video.add_stream("libx264", 30, options, width=width, height=height)
        for frame in range(frames):
            rolled = np.roll(luma, -4 * frame, 0), np.roll(chroma, -2 * frame, 1).reshape(-1, width)
            video.mux(stream.encode(av.VideoFrame.from_ndarray(np.concatenate(rolled), format="yuv420p")))
        video.mux(stream.encode())
    return path
