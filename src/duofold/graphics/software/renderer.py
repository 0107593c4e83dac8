"""The renderer for llvmpipe."""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from duofold.graphics.compositing import CONVERSIONS, Compositor, viewport_square
from duofold.graphics.glsl import Program, compiled
from duofold.graphics.regions import Region
from duofold.graphics.renderer import DrawPacket, Renderer, Sample
from duofold.graphics.software.culling import occlusion
from duofold.graphics.software.draws import Case, mapped_panels, prefetched, rewritten
from duofold.graphics.textures import UPLOAD_ROWS, Background, Colour, Textures

TILE = 64  # the side of the squares in which llvmpipe shades
_PREFETCHES = {
    program: Program("prefetch.vert", "prefetch.frag", () if pixel_format == "rgba" else ("BLOCKS",))
    for pixel_format, program in CONVERSIONS.items()
}


class PrefetchingCompositor(Compositor):
    def __init__(self, whole: Region) -> None:
        super().__init__(whole)
        # Unless a query runs, llvmpipe drops all that came before an opaque tile, and the prefetch with the rest.
        self.query = self._driver.gl.query(time=True)

    def _fill(self, program: Program, region: Region) -> None:
        with self.query:
            if prefetch := _PREFETCHES.get(program):
                compiled(prefetch, None)["rows"] = region.y, region.height
                viewport_square(prefetch).render(instances=region.height // TILE + 2)
            super()._fill(program, region)


class LlvmpipeRenderer(Renderer):
    in_flight = 0
    compositor_type = PrefetchingCompositor
    _compositor: PrefetchingCompositor

    def _clear(self, background: Background, region: Region) -> None:
        """llvmpipe would fill the whole canvas, or draw the region, more slowly than this upload."""
        if not isinstance(background.fill, tuple):
            return super()._clear(background, region)
        pixels, canvas = _filled(background.fill, self.whole.width * UPLOAD_ROWS), self._canvas.color_attachments[0]
        x, y, width, height = region
        for top in range(y, y + height, UPLOAD_ROWS):
            rows = min(UPLOAD_ROWS, y + height - top)
            canvas.write(pixels[: width * rows], (x, top, width, rows))  # type: ignore[union-attr]
        return None

    def _packet(self, sample: Sample[Textures]) -> DrawPacket:
        packet, state, effect = super()._packet(sample), sample.state, sample.state.effect
        if sample.draws is not None:
            return packet
        hidden, hinge_walls_hidden, *limits = occlusion(state)
        packet.blocks["Culling"] = np.array([*limits, 0, 0], np.float32)
        is_sharp = not effect.surface_mapping and not sample.textures.pyramids[0].is_minified(state, self.size)
        is_lifted, is_cubic = 0 < state.pose.fold_deg < 180, effect.blur_exponent == 3
        (_, y, z), pose = state.eye.still, state.pose
        is_square_on = bool(abs(state.camera.axes[2] @ pose.world_from_device[:, 2]) > 0.9999)
        are_plain = bool(y > -pose.device.height / 2 and z > 0 and abs(state.sweep) == 1)
        case = Case(
            hidden, hinge_walls_hidden, is_sharp, is_lifted, is_cubic, state.eye.leaf[2] > 0, is_square_on, are_plain
        )
        case = case._replace(mapped=mapped_panels(state, self.size))
        return packet._replace(draws=prefetched(rewritten(packet.draws, case), -(-self.size[1] // TILE)))

    def _draw(self, packet: DrawPacket) -> None:
        with self._compositor.query:
            super()._draw(packet)


@lru_cache(maxsize=1)
def _filled(colour: Colour, count: int) -> NDArray[np.uint32]:
    return np.full(count, np.rint(np.multiply(colour, 255)).astype(np.uint8).view(np.uint32))
