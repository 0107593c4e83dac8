"""GIF, streamed: one palette from a quick pass over the film, and a smaller canvas if a size budget needs it."""

import warnings
from collections.abc import Iterable
from fractions import Fraction
from pathlib import Path

import av
import numpy as np

from duofold.errors import DuofoldError, DuofoldWarning
from duofold.media.outputs.palette import Ditherer, Palette, Words
from duofold.media.outputs.pipeline import Run, overlap, runs, words
from duofold.media.outputs.source import FrameSource, Settings
from duofold.media.outputs.video import muxing
from duofold.pixels import Pixels
from duofold.scene.values import SMALLEST_SIDE

_DIFFUSION = {"draft": 0.0, "standard": 0.75, "high": 1.0}
_SURVEY_FRAMES = 32
_SURVEY_SIDE = 480
_SURVEY_PIXELS = 400_000
_SMALLEST_SIDE = 160  # the longer side, below which a budget is refused
_SMOOTH_SIDE = 480  # below this, a budget halves the frame rate before it shrinks the canvas further
_README_BYTES = 10_000_000
_GROWTH = 1.7  # a GIF's bytes grow about as this power of its width
_AIM, _ENOUGH = 0.92, 0.7  # shares of a budget


def write_gif(path: Path, settings: Settings, source: FrameSource) -> int:
    length_s = source.frame_count / settings.fps
    rate = min(max(1.0, _SURVEY_FRAMES / length_s), settings.fps)
    survey = _resized(settings, min(max(settings.size), _SURVEY_SIDE))._replace(fps=rate)
    palette = Palette(_samples(source.thumbnails(survey), round(rate * length_s) + 1), _DIFFUSION[settings.quality])
    if not settings.max_bytes:
        count = _encode(path, settings, source.frames("rgba", settings), palette)
        if (weight := path.stat().st_size) > _README_BYTES:
            message = f"this GIF is {weight / 1e6:.0f} MB, more than GitHub takes; --max-size 10MB would fit it"
            warnings.warn(message, DuofoldWarning, stacklevel=2)
        return count
    # Frames far apart differ more than neighbours do, so this guess is on the heavy side.
    _encode(path, survey, source.thumbnails(survey), palette)
    guess = path.stat().st_size * settings.fps / rate
    return _within_budget(
        path, settings, source, palette, max(survey.size) * (settings.max_bytes / guess) ** (1 / _GROWTH)
    )


def _within_budget(path: Path, settings: Settings, source: FrameSource, palette: Palette, side: float) -> int:
    """Encode with the longer side at `side`, and again nearer the mark until the file fits without much to spare."""
    assert settings.max_bytes
    budget, asked, largest = settings.max_bytes, settings, max(settings.size)
    may_grow = True
    # A film that may fit as it is gets the chance, and only a measured weight costs it frames.
    side = largest if side > 0.75 * largest else max(side, _SMOOTH_SIDE)
    while True:
        if side < min(largest, _SMOOTH_SIDE) and settings.fps > 20:
            settings, side = settings._replace(fps=settings.fps / 2), side * 2 ** (1 / _GROWTH)
            continue
        side = min(max(side, _SMALLEST_SIDE), largest)
        attempt = _resized(settings, side)
        count = _encode(path, attempt, source.frames("rgba", attempt), palette)
        weight = path.stat().st_size
        if weight <= budget and (weight >= _ENOUGH * budget or side == largest or not may_grow):
            break
        if weight > budget and side <= _SMALLEST_SIDE and settings.fps <= 20:
            raise DuofoldError(
                f"this GIF takes {weight / 1e3:,.0f} KB even at {attempt.size[0]}x{attempt.size[1]}; "
                "raise --max-size, or shorten the film with --motion natural"
            )
        may_grow = False
        side *= (_AIM * budget / weight) ** (1 / _GROWTH)
    if (attempt.size, attempt.fps) != (asked.size, asked.fps):
        width, height = attempt.size
        message = f"to stay within {budget / 1e6:g} MB, the GIF is {width}x{height} at {attempt.fps:g} fps"
        warnings.warn(message, DuofoldWarning, stacklevel=2)
    return count


def _resized(settings: Settings, longer_side: float) -> Settings:
    scale = longer_side / max(settings.size)
    width, height = (max(SMALLEST_SIDE, round(side * scale)) for side in settings.size)
    return settings._replace(size=(width, height))


def _samples(frames: Iterable[Pixels], count: int) -> Words:
    random = np.random.default_rng(0)
    return np.concatenate([random.choice(words(frame).ravel(), _SURVEY_PIXELS // count) for frame in frames])


def _encode(path: Path, settings: Settings, frames: Iterable[Pixels], palette: Palette) -> int:
    tick, delay = Fraction(1, 100), round(100 / settings.fps)
    dither, table = Ditherer(palette, settings.size), palette.argb()
    with muxing(path, "gif") as container:
        width, height = settings.size
        stream = container.add_stream("gif", 100, width=width, height=height, pix_fmt="pal8", time_base=tick)
        assert isinstance(stream, av.VideoStream)

        def encode(run: Run) -> int:
            frame = av.VideoFrame.from_ndarray((dither(run.pixels), table), "pal8")
            frame.pts, frame.time_base = run.start * delay, tick
            for packet in stream.encode(frame):
                packet.duration = run.length * delay
                container.mux(packet)
            return run.end

        return overlap(runs(frames), encode)
