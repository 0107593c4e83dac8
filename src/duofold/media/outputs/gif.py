"""GIF, streamed: one palette from a quick pass over every frame, and a smaller canvas if a size budget needs it."""

import warnings
from pathlib import Path

from duofold.errors import DuofoldError, DuofoldWarning
from duofold.media.outputs.gif_file import encode_gif
from duofold.media.outputs.palette import Palette, sample_colours
from duofold.media.outputs.source import FrameSource, Settings
from duofold.scene.values import SMALLEST_SIDE

_DIFFUSION = {"draft": 0.0, "standard": 0.75, "high": 1.0}
_SURVEY_SIDE = 400
_TRIAL_FRAMES, _TRIAL_SIDE = 32, 480  # the first guess at what a budget allows
_SMALLEST_SIDE = 160  # the longer side, below which a budget is refused
_SMOOTH_SIDE = 480  # below this, a budget halves the frame rate before it shrinks the canvas further
_README_BYTES = 10_000_000
_GROWTH = 1.7  # a GIF's bytes grow about as this power of its width
_AIM, _ENOUGH = 0.92, 0.7  # shares of a budget


def write_gif(path: Path, settings: Settings, source: FrameSource) -> int:
    thumbnails = source.thumbnails(_resized(settings, min(max(settings.size), _SURVEY_SIDE)))
    palette = Palette(sample_colours(thumbnails, source.frame_count), _DIFFUSION[settings.quality])
    if not settings.max_bytes:
        count = encode_gif(path, settings, source.frames("rgba", settings), palette, source.budget.frames)
        if (weight := path.stat().st_size) > _README_BYTES:
            message = f"this GIF is {weight / 1e6:.0f} MB, more than GitHub takes; --max-size 10MB would fit it"
            warnings.warn(message, DuofoldWarning, stacklevel=2)
        return count
    # Frames far apart differ more than neighbours do, so this guess is on the heavy side.
    rate = min(max(1.0, _TRIAL_FRAMES * settings.fps / source.frame_count), settings.fps)
    trial = _resized(settings, min(max(settings.size), _TRIAL_SIDE))._replace(fps=rate)
    encode_gif(path, trial, source.thumbnails(trial), palette, source.budget.frames)
    guess = path.stat().st_size * settings.fps / rate
    side = max(trial.size) * (settings.max_bytes / guess) ** (1 / _GROWTH)
    return _within_budget(path, settings, source, palette, side)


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
        count = encode_gif(path, attempt, source.frames("rgba", attempt), palette, source.budget.frames)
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
