"""The fit drawn over the footage: a contact sheet, and a video."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from fractions import Fraction
from functools import cache
from pathlib import Path

import av
import numpy as np
from av.video.reformatter import Colorspace, VideoReformatter
from PIL import Image, ImageDraw, ImageFont

from duofold.analysis.calibrate.views import View
from duofold.analysis.calibrate.wireframe import Kind
from duofold.analysis.masks import BoundingBox, Planes, bounding_box, fit_within, to_image
from duofold.media.outputs.video import muxing

COLUMNS = 4
TILE_PX = (480, 480)
MARGIN_PX = 14
CAPTION_PX = 26
CAPTION_BACKGROUND = "#16171b"
COLOURS = np.array([(255, 0, 140), (255, 0, 140), (0, 0, 0), (0, 190, 255), (0, 0, 0)], np.uint8)  # by `Kind`
TICK = Fraction(1, 90_000)


def with_fit(view: View) -> Planes:
    """The device's rims in magenta and its displays' borders in blue, each sample drawn as a short line."""
    edges, planes = view.edges, view.planes.copy()
    drawn = ~np.isin(edges.kind, [Kind.GLASS, Kind.BACK])
    along = np.linspace(-0.5, 0.5, min(int(edges.length.max(initial=0)), 200) + 2)[:, None] * edges.length[drawn]
    (x, y), (nx, ny) = edges.position[:, drawn], edges.normal[:, drawn]
    for side in (-0.4, 0.4):
        columns = (x - ny * along + side * nx).astype(int).clip(0, planes.shape[2] - 1)
        rows = (y + nx * along + side * ny).astype(int).clip(0, planes.shape[1] - 1)
        planes[:, rows, columns] = COLOURS[edges.kind[drawn]].T[:, None]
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
        sheet.paste(to_image(box.crop(with_fit(view))).resize(size, Image.Resampling.BILINEAR), (x, y))
        sheet.paste(_caption(f"{view.time_s:.2f} s, {view.fold_deg:.1f}°, {note}", across), (x, y + size[1]))
    sheet.save(path, "JPEG", quality=90, subsampling=0)


@contextmanager
def overlay_video(path: Path, size: tuple[int, int], fps: float) -> Iterator[Callable[[View, bool], None]]:
    """Yields a function that adds a view, with its fit if it has one. The video starts at the first view's time."""
    width, height = (side + side % 2 for side in (size[0], size[1] + CAPTION_PX))
    ticks: list[int] = []
    converter = VideoReformatter()
    with muxing(path, "mp4", movflags="+faststart") as container:
        options = {"preset": "superfast", "crf": "21", "bf": "0", "colorspace": "bt709"}
        stream = container.add_stream("libx264", round(fps), options, width=width, height=height, pix_fmt="yuv420p")
        stream.codec_context.time_base = TICK

        def add(view: View, fitted: bool) -> None:
            tick = round(view.time_s / TICK)
            if ticks and tick <= ticks[-1]:
                return
            ticks[1:] = [tick]
            image = Image.new("RGB", (width, height), CAPTION_BACKGROUND)
            image.paste(to_image(with_fit(view) if fitted else view.planes))
            note = f"fold {view.fold_deg:.1f}°" if fitted else "not fitted"
            image.paste(_caption(f"{view.time_s:.2f} s, {note}", width), (0, size[1]))
            frame = av.VideoFrame.from_ndarray(np.asarray(image), format="rgb24")
            frame = converter.reformat(frame, format="yuv420p", dst_colorspace=Colorspace.ITU709)
            frame.pts, frame.time_base = tick - ticks[0], TICK
            container.mux(stream.encode(frame))

        yield add
        container.mux(stream.encode())


def _caption(text: str, width: int) -> Image.Image:
    strip = Image.new("RGB", (width, CAPTION_PX), CAPTION_BACKGROUND)
    ImageDraw.Draw(strip).text((8, 5), text, "white", _font())
    return strip


@cache
def _font() -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    return ImageFont.load_default(14)
