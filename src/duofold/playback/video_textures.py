"""Recordings on their way to the renderer: the frame on show, and as much of its blur stack as a pose reads."""

from collections.abc import Sequence
from typing import NamedTuple

from duofold.effect.pyramid import EVERYTHING
from duofold.graphics.frame_state import Pose, demand_of
from duofold.pixels import Pixels
from duofold.playback.prepared_scene import Production

Tiles = dict[int, list[tuple[int, int, Pixels]]]  # for each display, what to write into its atlas
_PASSING_FRAMES = 3  # a recording's frame that shows for longer is likely to stay, and gets its whole stack


class Cue(NamedTuple):
    """What one frame shows: its poses, and the frame of each recording on show, by its screen's index."""

    poses: Sequence[Pose]
    pictures: dict[int, Pixels]


def cue_at(production: Production, poses: Sequence[Pose], time_s: float) -> Cue:
    """A recording that no face shows is not scaled."""
    moving = [(index, screen) for index, screen in enumerate(production.screens) if screen.source.moving]
    if not moving:
        return Cue(poses, {})
    parts = production.kit.parts
    shown = {parts[draw.part].display for pose in poses for draw in pose.draws if "face" in draw.part}
    return Cue(poses, {index: one.picture(time_s) for index, one in moving if not shown.isdisjoint(one.displays)})


class Feed:
    """Remembers what it has handed out, so every result must be written, in order."""

    def __init__(self) -> None:
        self._given: dict[int, tuple[Pixels, int]] = {}

    def tiles(self, production: Production, cue: Cue) -> Tiles:
        """What brings the recordings' stacks up to date. A passing frame gets only what its pose reads of them."""
        tiles = {}
        for index, picture in cue.pictures.items():
            screen = production.screens[index]
            given, uses = self._given.get(index, (None, 0))
            uses = uses + 1 if picture is given else 0
            if uses <= _PASSING_FRAMES:
                passing = uses < _PASSING_FRAMES and len(cue.poses) == 1
                demand = demand_of(cue.poses[0], screen.displays[0]) if passing else EVERYTHING
                tiles[screen.displays[0]] = list(screen.stack.tiles(picture, demand))
                uses = _PASSING_FRAMES if demand == EVERYTHING else uses
            self._given[index] = picture, uses
        return tiles
