"""The app's screens, written as a phone would save them."""

import shutil
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import av
from av.video.reformatter import ColorRange, Colorspace
from PIL import Image

from duofold.media.example import home
from duofold.media.example.screen import INNER_PT, Screen
from duofold.media.example.stats import SETTLED_S, draw_stats
from duofold.media.example.trail_map import base_map
from duofold.pixels import Pixels

_RECORDING_S, _FPS = 3, 30


def write(folder: Path, languages: Sequence[str]) -> None:
    """See `write_app`."""
    base = base_map()
    with ThreadPoolExecutor() as pool:  # compresses the screenshots while the recording is drawn
        saves = []
        for language in languages:
            stats = Screen(INNER_PT, 3, language)
            draw_stats(stats, SETTLED_S)
            stills = {"home": home.inner(language, base), "cover": home.cover(language, base), "stats": stats.pixels}
            (folder / language).mkdir(parents=True, exist_ok=True)
            saves += [pool.submit(_save, pixels, folder / language / f"{name}.png") for name, pixels in stills.items()]
            _record(folder / language / "stats.mp4", language)
        for save in saves:
            save.result()
    shutil.copyfile(Path(__file__).with_name("icon.svg"), folder / "icon.svg")


def _save(pixels: Pixels, path: Path) -> None:
    Image.fromarray(pixels).convert("RGB").save(path, compress_level=1)


def _record(path: Path, language: str) -> None:
    """At two pixels to the point. As in a phone's own recordings, there are no frames while the screen is still."""
    screen = Screen(INNER_PT, 2, language)
    with av.open(path, "w") as container:
        options = {"preset": "ultrafast", "crf": "14", "x264-params": "colorprim=bt709:transfer=iec61966-2-1"}
        stream = container.add_stream("libx264", _FPS, options)
        codec = stream.codec_context
        codec.height, codec.width = screen.pixels.shape[:2]
        codec.colorspace, codec.color_range = Colorspace.ITU709, ColorRange.MPEG
        for number in (*range(round(SETTLED_S * _FPS)), _RECORDING_S * _FPS - 1):
            draw_stats(screen, number / _FPS)
            frame = av.VideoFrame.from_numpy_buffer(screen.pixels, "rgba")
            frame = frame.reformat(format="yuv420p", dst_colorspace=Colorspace.ITU709, dst_color_range=ColorRange.MPEG)
            frame.pts = number
            container.mux(stream.encode(frame))
        container.mux(stream.encode())
