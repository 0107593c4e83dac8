"""From a frame's samples to the textures that they read."""

from collections import defaultdict
from collections.abc import Sequence

from duofold.effect.pyramid import BlurPyramid
from duofold.graphics.renderer import Renderer, Sample
from duofold.media.inputs.fitting import WHOLE
from duofold.playback.demand import Demand, demand_of, is_in_sight
from duofold.playback.prepared_scene import PreparedScene
from duofold.playback.textures import DisplayTexture


def update_textures(samples: Sequence[Sample[PreparedScene]], renderer: Renderer) -> list[DisplayTexture]:
    """Make the textures in sight ready for one frame, and return them. Each shows one instant of its recording."""
    demands = defaultdict[DisplayTexture, dict[BlurPyramid, Demand]](dict)
    times: dict[DisplayTexture, float | None] = {}
    for sample in samples:
        state, size = sample.state, renderer.size
        for display, (texture, time_s) in enumerate(zip(sample.textures.pyramids, state.picture_times, strict=True)):
            bend_peeps_out = state.shows_device and not (display or texture.source.moving)
            if bend_peeps_out or is_in_sight(state, display):
                times[texture], pyramid = time_s, texture.pyramid_at(state, size)
                demand = Demand(WHOLE, {}) if texture.is_complete(pyramid) else demand_of(state, size, display, pyramid)
                earlier = demands[texture].get(pyramid)
                demands[texture][pyramid] = Demand.of_all([earlier, demand]) if earlier else demand
    for texture, some in demands.items():
        texture.update(some, times[texture], as_planes=renderer.scales_video)
    return list(demands)
