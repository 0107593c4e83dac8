"""The fit drawn over the footage: a contact sheet, and a video."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from fractions import Fraction
from functools import cache
from pathlib import Path

import av
import numpy as np
from av.video.reformatter import Interpolation, VideoReformatter
from PIL import Image, ImageDraw, ImageFont

from duofold.analysis.calibrate.views import View
from duofold.analysis.calibrate.wireframe import Kind
from duofold.analysis.clips import rgb_to_yuv, yuv_to_rgb
from duofold.analysis.masks import BoundingBox, Planes, bounding_box, fit_within, to_image
from duofold.media.outputs.video import muxing

COLUMNS = 4
TILE_PX = (480, 480)
MARGIN_PX = 14
CAPTION_PX = 26
CAPTION_BACKGROUND = "#171717"
MAGENTA, BLUE = (255, 0, 140), (0, 190, 255)
TICK = Fraction(1, 90_000)


def with_fit(view: View) -> Planes:
    """The device's rims in magenta and its displays' borders in blue, each sample drawn as a short line. In Y'CbCr."""
    edges, planes = view.edges, view.yuv.copy()
    drawn = ~np.isin(edges.kind, [Kind.GLASS, Kind.BACK])
    along = np.linspace(-0.5, 0.5, min(int(edges.length.max(initial=0)), 200) + 2)[:, None] * edges.length[drawn]
    (x, y), (nx, ny) = edges.position[:, drawn], edges.normal[:, drawn]
    colours = _colours()[..., np.where(edges.kind[drawn] == Kind.DISPLAY, 1, 0)]
    for side in (-0.4, 0.4):
        columns = (x - ny * along + side * nx).astype(int).clip(0, planes.shape[2] - 1)
        rows = (y + nx * along + side * ny).astype(int).clip(0, planes.shape[1] - 1)
        planes[:, rows, columns] = colours
    return planes


def write_sheet(path: Path, views: Sequence[View], notes: Sequence[str]) -> None:
    width, height = views[0].projector.size
    box = bounding_box(np.logical_or.reduce([view.silhouette for view in views])) or BoundingBox(0, 0, width, height)
    box = BoundingBox(*np.clip(np.add(box, [-MARGIN_PX] * 2 + [MARGIN_PX] * 2), 0, [width, height] * 2).tolist())
    size = fit_within(box.size, TILE_PX)
    across, down = max(size[0], 260), size[1] + CAPTION_PX
    sheet = Image.new("RGB", (across * min(COLUMNS, len(views)), down * -(-len(views) // COLUMNS)), CAPTION_BACKGROUND)
    for number, (view, note) in enumerate(zip(views, notes, strict=True)):
        x, y = number % COLUMNS * across, number // COLUMNS * down
        sheet.paste(to_image(box.crop(yuv_to_rgb(with_fit(view)))).resize(size, Image.Resampling.BILINEAR), (x, y))
        sheet.paste(_caption(f"{view.time_s:.2f} s, {view.fold_deg:.1f}°, {note}", across), (x, y + size[1]))
    sheet.save(path, "JPEG", quality=90, subsampling=0)


@contextmanager
def overlay_video(path: Path, size: tuple[int, int], fps: float) -> Iterator[Callable[[View, bool], None]]:
    """Yields a function that adds a view, with its fit if it has one. The video starts at the first view's time."""
    width, height = (side + side % 2 for side in (size[0], size[1] + CAPTION_PX))
    ticks: list[int] = []
    converter, canvas = VideoReformatter(), rgb_to_yuv(np.zeros((3, height, width), np.uint8))
    with muxing(path, "mp4", movflags="+faststart") as container:
        options = {"preset": "ultrafast", "crf": "23", "colorspace": "bt709"}
        stream = container.add_stream("libx264", round(fps), options, width=width, height=height, pix_fmt="yuv420p")
        stream.codec_context.time_base = TICK

        def add(view: View, fitted: bool) -> None:
            tick = round(view.time_s / TICK)
            if ticks and tick <= ticks[-1]:
                return
            ticks[1:] = [tick]
            note = f"fold {view.fold_deg:.1f}°" if fitted else "not fitted"
            canvas[:, : size[1], : size[0]] = with_fit(view) if fitted else view.yuv
            canvas[0, -CAPTION_PX:] = 16 + np.asarray(_caption(f"{view.time_s:.2f} s, {note}", width)) * (219 / 255)
            frame = av.VideoFrame.from_ndarray(canvas, format="yuv444p")
            frame = converter.reformat(frame, format="yuv420p", interpolation=Interpolation.AREA, threads=1)
            frame.pts, frame.time_base = tick - ticks[0], TICK
            container.mux(stream.encode(frame))

        yield add
        container.mux(stream.encode())


def _caption(text: str, width: int) -> Image.Image:
    strip = Image.new("L", (width, CAPTION_PX), CAPTION_BACKGROUND)
    ImageDraw.Draw(strip).text((8, 5), text, "white", _font())
    return strip


@cache
def _colours() -> Planes:
    return rgb_to_yuv(np.array([[MAGENTA, BLUE]], np.uint8).transpose(2, 0, 1))


@cache
def _font() -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    return ImageFont.load_default(14)
