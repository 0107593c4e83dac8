"""Recordings on their way to the renderer: the frame on show, and as much of its blur pyramid as is read."""

from duofold.effect.parameters import projected_x
from duofold.effect.pyramid import EVERYTHING, Demand, Tile
from duofold.graphics.frame_state import FrameState
from duofold.pixels import Pixels
from duofold.playback.prepared_scene import Exposure
from duofold.playback.textures import DisplayTexture

Pictures = dict[DisplayTexture, Pixels]
Tiles = dict[DisplayTexture, list[Tile]]
_PASSING_FRAMES = 3  # a recording's frame that shows for longer is likely to stay, and gets its whole pyramid


def pictures_due(exposure: Exposure) -> Pictures:
    """The frame of each recording in sight, decoded and scaled."""
    times = {
        texture: time_s
        for sample in exposure
        for texture, time_s in zip(sample.textures.pyramids, sample.state.picture_times, strict=True)
        if time_s is not None
    }
    return {texture: texture.picture(time_s) for texture, time_s in times.items()}


class VideoTextures:
    """Remembers what it has handed out, so every result must be written, in order."""

    def __init__(self) -> None:
        self._given: dict[DisplayTexture, tuple[Pixels, int]] = {}

    def tiles(self, exposure: Exposure, pictures: Pictures) -> Tiles:
        """What brings the textures up to date. A passing frame gets only what the exposure reads of its pyramid."""
        tiles = {}
        state, prepared, *_ = exposure[0]
        for texture, picture in pictures.items():
            given, uses = self._given.get(texture, (None, 0))
            uses = uses + 1 if picture is given else 0
            if uses <= _PASSING_FRAMES:
                passing = uses < _PASSING_FRAMES and len(exposure) == 1
                partly = passing and not texture.is_minified(state, prepared.scene.size)
                demand = demand_of(state, prepared.pyramids.index(texture)) if partly else EVERYTHING
                tiles[texture] = list(texture.pyramid.tiles(picture, demand))
                uses = _PASSING_FRAMES if demand == EVERYTHING else uses
            self._given[texture] = picture, uses
        return tiles


def demand_of(state: FrameState, display: int) -> Demand:
    """What a frame reads of a display's blurred levels: only what lies behind the leaf, and only so blurred."""
    effect, device, leaf = state.effect, state.pose.device, state.pose.device_from_leaf
    if effect.surface_mapping or state.aperture or state.shows_reflection:
        return EVERYTHING
    sigma, (z, left, width, _) = effect.blur_sigma, effect.planes[display]

    def span(reach: float, depths: tuple[float, ...]) -> tuple[float, float]:
        corners = ((x, 0, depth, 1) for x in (0, reach * device.half_width) for depth in depths)
        xs = [projected_x(state.eye.still, leaf @ corner, z) for corner in corners]
        return (min(xs) - 1 - left) / width, (max(xs) + 1 - left) / width

    behind = span(1.0, (0.0, -device.thickness))
    fine = span((2 / sigma) ** (1 / effect.blur_exponent), (effect.focus_z,)) if sigma > 2 else behind
    return Demand(sigma, behind, fine)
