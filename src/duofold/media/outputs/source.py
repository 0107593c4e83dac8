"""What every writer is given: the output's settings, and a source of frames."""

from collections.abc import Iterable
from typing import Literal, NamedTuple, Protocol

from duofold.media.inputs.clips import SoundClip
from duofold.pixels import PixelFormat, Pixels


class Budget(NamedTuple):
    """What an encoder may have: `cores` to keep busy, and the memory to work on `frames` frames at once."""

    cores: int
    frames: int


class Settings(NamedTuple):
    size: tuple[int, int]
    fps: float
    quality: Literal["draft", "standard", "high"] = "standard"
    transparent: bool = False
    still: bool = False
    max_bytes: int | None = None


class FrameSource(Protocol):
    """Use it on the thread that the writer was called on. Its frames may be read-only, and should be let go soon."""

    @property
    def frame_count(self) -> int: ...

    @property
    def sound(self) -> tuple[SoundClip, ...]: ...

    @property
    def budget(self) -> Budget:
        """What the source leaves for an encoder while it makes frames."""

    def frames(self, pixel_format: PixelFormat, settings: Settings) -> Iterable[Pixels]:
        """Every frame, at the size and rate of `settings`. A repeated frame is the same array object again."""

    def thumbnails(self, settings: Settings) -> Iterable[Pixels]:
        """The same in RGBA for a writer to study first, made quickly: there is no motion blur."""
