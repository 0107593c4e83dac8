"""A film's sound, described as clips. `mixer` plays them."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import groupby

from duofold.scene.in_memory import Input

_SWITCH_S = 0.05  # a fade that is heard as a cut, but does not click


@dataclass(frozen=True)
class SoundClip:
    """`length_s` of a recording's sound or of music, from `skip_s` into it, placed `start_s` into the film.

    `gain` multiplies the amplitude. The fades are linear and lie within the clip, so a fade out needs a `length_s`.
    A source that ends sooner than the clip leaves silence.
    """

    source: Input
    start_s: float = 0.0
    skip_s: float = 0.0
    length_s: float = math.inf
    gain: float = 1.0
    fade_in_s: float = 0.0
    fade_out_s: float = 0.0


def gated(clip: SoundClip, switches: Iterable[tuple[float, bool]]) -> Iterator[SoundClip]:
    """The parts of `clip` that are heard if it runs on, but is switched on or off at each of these film times."""
    changes = [next(run) for _, run in groupby(switches, key=lambda switch: switch[1])]
    for (on_s, heard), (off_s, _) in zip(changes, [*changes[1:], (math.inf, False)], strict=False):
        late_s, end_s = max(on_s - clip.start_s, 0.0), min(off_s - clip.start_s, clip.length_s)
        if heard and late_s < end_s:
            yield replace(
                clip,
                start_s=clip.start_s + late_s,
                skip_s=clip.skip_s + late_s,
                length_s=end_s - late_s,
                fade_in_s=_SWITCH_S if late_s else clip.fade_in_s,
                fade_out_s=_SWITCH_S if end_s < clip.length_s else clip.fade_out_s,
            )
