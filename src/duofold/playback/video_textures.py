"""A frame's pictures on their way to the renderer: first fetched, on any thread, and then written to their atlases."""

from collections import defaultdict
from collections.abc import Sequence

from duofold.effect.pyramid import BlurPyramid
from duofold.graphics.renderer import Renderer, Sample
from duofold.media.inputs.fitting import WHOLE
from duofold.playback.demand import Demand, demand_of, is_in_sight
from duofold.playback.prepared_scene import PreparedScene
from duofold.playback.textures import DisplayTexture, Update

Updates = dict[DisplayTexture, list[Update]]


def fetch_pictures(samples: Sequence[Sample[PreparedScene]], renderer: Renderer, *, is_ahead: bool = False) -> Updates:
    """What the textures in sight must hold for one frame. In it, a texture shows one instant of its recording.

    If this `is_ahead` of `write_pictures`, it cannot go by what they hold now.
    """
    demands: defaultdict[tuple[DisplayTexture, BlurPyramid], list[Demand]] = defaultdict(list)
    times: dict[DisplayTexture, float | None] = {}
    for sample in samples:
        state, size = sample.state, renderer.size
        for display, (texture, time_s) in enumerate(zip(sample.textures.pyramids, state.picture_times, strict=True)):
            if is_in_sight(state, display) or (
                state.shows_device and not (display or texture.source.moving)
            ):  # the bend peeps out
                times[texture], pyramid = time_s, texture.pyramid_at(state, size)
                is_known = texture.is_complete(pyramid) and not is_ahead
                demands[texture, pyramid].append(
                    Demand(WHOLE, {}) if is_known else demand_of(state, size, display, pyramid)
                )
    updates: Updates = {}
    for (texture, pyramid), some in demands.items():
        update = texture.fetch(pyramid, Demand.of_all(some), times[texture], as_planes=renderer.scales_video)
        updates.setdefault(texture, []).append(update)
    return updates


def write_pictures(updates: Updates) -> None:
    """It empties `updates`, so that a decoder has their memory back before the frame is drawn."""
    while updates:
        DisplayTexture.update(*updates.popitem())


def update_textures(samples: Sequence[Sample[PreparedScene]], renderer: Renderer) -> None:
    write_pictures(fetch_pictures(samples, renderer))
