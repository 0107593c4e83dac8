"""A film's music and its recordings' sound, mixed into one file that every browser plays."""

from collections.abc import Iterable
from contextlib import closing
from fractions import Fraction
from math import ceil
from pathlib import Path
from tempfile import TemporaryDirectory

import av

from duofold.media.inputs.clips import SoundClip
from duofold.media.inputs.mixer import Soundtrack
from duofold.web.player.pack import Encoded


def encode_sound(clips: Iterable[SoundClip], length_s: float) -> Encoded:
    """AAC in MP4. To put the index first, FFmpeg must read the file back by its name."""
    with TemporaryDirectory() as folder:
        path = Path(folder, "sound.m4a")
        with (
            av.open(str(path), "w", "mp4", {"movflags": "+faststart"}) as container,
            closing(Soundtrack(container, "aac", clips)) as soundtrack,
        ):
            for second in range(1, ceil(length_s) + 1):
                soundtrack.advance(Fraction(min(second, length_s)))
            soundtrack.finish()
        return Encoded(path.read_bytes(), "audio/mp4")
