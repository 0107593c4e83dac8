"""PNG, JPEG and WebP stills, and folders of numbered PNGs."""

from io import BytesIO
from pathlib import Path
from typing import Any

from PIL import Image, PngImagePlugin

from duofold.media.outputs.pipeline import Frames, Run, overlap, runs
from duofold.pixels import Pixels
from duofold.scene.scene import Scene

FRAME_NAME = r"frame-\d{4,6}\.png"
_PNG_LEVELS = {"draft": 1, "standard": 2, "high": 6}
_JPEG_QUALITIES = {"draft": 80, "standard": 93, "high": 98}
_WEBP_OPTIONS: dict[str, dict[str, Any]] = {
    "draft": {"quality": 80, "method": 1},
    "standard": {"quality": 94, "method": 3},
    "high": {"lossless": True, "quality": 25, "method": 1},
}


def encode(pixels: Pixels, scene: Scene, kind: str, **options: Any) -> bytes:
    image = Image.fromarray(pixels)
    file = BytesIO()
    (image if scene.transparent else image.convert("RGB")).save(file, kind, **options)
    return file.getvalue()


def png(pixels: Pixels, scene: Scene) -> bytes:
    chunks = PngImagePlugin.PngInfo()
    chunks.add(b"sRGB", b"\0")
    return encode(pixels, scene, "PNG", compress_level=_PNG_LEVELS[scene.quality], pnginfo=chunks)


def jpeg(pixels: Pixels, scene: Scene) -> bytes:
    return encode(pixels, scene, "JPEG", quality=_JPEG_QUALITIES[scene.quality], subsampling="4:4:4")


def webp(pixels: Pixels, scene: Scene) -> bytes:
    return encode(pixels, scene, "WEBP", **_WEBP_OPTIONS[scene.quality])


def write_sequence(folder: Path, scene: Scene, frames: Frames, frame_count: int) -> int:
    """`frame-0000.png` and onward, with more digits if `frame_count` needs them."""
    digits = max(4, len(str(frame_count - 1)))

    def save(run: Run) -> int:
        data = png(run.pixels, scene)
        for index in range(run.start, run.end):
            (folder / f"frame-{index:0{digits}}.png").write_bytes(data)
        return run.end

    return overlap(runs(frames(scene), longest=100), save, parallel=True)
