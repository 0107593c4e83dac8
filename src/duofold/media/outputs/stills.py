"""PNG, JPEG and WebP stills, and folders of numbered PNGs."""

from io import BytesIO
from pathlib import Path
from typing import Any

from PIL import Image, PngImagePlugin

from duofold.media.outputs.pipeline import Run, overlap, runs
from duofold.media.outputs.source import FrameSource, Settings
from duofold.pixels import Pixels

_PNG_LEVELS = {"draft": 1, "standard": 2, "high": 6}
_JPEG_QUALITIES = {"draft": 80, "standard": 93, "high": 98}
_WEBP_OPTIONS: dict[str, dict[str, Any]] = {
    "draft": {"quality": 80, "method": 1},
    "standard": {"quality": 94, "method": 3},
    "high": {"lossless": True, "quality": 25, "method": 1},
}


def encode(pixels: Pixels, settings: Settings, kind: str, **options: Any) -> bytes:
    image = Image.fromarray(pixels)
    file = BytesIO()
    (image if settings.transparent else image.convert("RGB")).save(file, kind, **options)
    return file.getvalue()


def _png(pixels: Pixels, settings: Settings) -> bytes:
    chunks = PngImagePlugin.PngInfo()
    chunks.add(b"sRGB", b"\0")
    return encode(pixels, settings, "PNG", compress_level=_PNG_LEVELS[settings.quality], pnginfo=chunks)


def write_png(path: Path, settings: Settings, source: FrameSource) -> int:
    (pixels,) = source.frames("rgba", settings)
    path.write_bytes(_png(pixels, settings))
    return 1


def write_jpeg(path: Path, settings: Settings, source: FrameSource) -> int:
    (pixels,) = source.frames("rgba", settings)
    path.write_bytes(encode(pixels, settings, "JPEG", quality=_JPEG_QUALITIES[settings.quality], subsampling="4:4:4"))
    return 1


def write_webp_still(path: Path, settings: Settings, source: FrameSource) -> int:
    (pixels,) = source.frames("rgba", settings)
    path.write_bytes(encode(pixels, settings, "WEBP", **_WEBP_OPTIONS[settings.quality]))
    return 1


def write_sequence(folder: Path, settings: Settings, source: FrameSource) -> int:
    """`frame-0000.png` and onward, with more digits if the film needs them."""
    digits = max(4, len(str(source.frame_count - 1)))

    def save(run: Run) -> int:
        data = _png(run.pixels, settings)
        for index in range(run.start, run.end):
            (folder / f"frame-{index:0{digits}}.png").write_bytes(data)
        return run.end

    return overlap(runs(source.frames("rgba", settings), longest=100), save, threads=source.budget.frames)
