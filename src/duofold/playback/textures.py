"""A display's picture or recording, on its way into a blur pyramid's texture."""

from concurrent.futures import Future, ThreadPoolExecutor, wait

from duofold.effect.pyramid import BlurPyramid, Tile, picture_size
from duofold.graphics.textures import PyramidTexture
from duofold.media.inputs.sources import Source
from duofold.model.device import Device, Display
from duofold.pixels import Pixels


class DisplayTexture(PyramidTexture):
    """`source`, fitted to a display of `shape`. A recording's frames are written by `VideoTextures`."""

    def __init__(self, source: Source, device: Device, shape: Display, pixels_per_mm: float) -> None:
        shown_width = pixels_per_mm * shape.width
        size = picture_size(device, shape, source.native_width, shown_width)
        # Sharpening is too dear for every frame of a recording.
        super().__init__(BlurPyramid(device, size, shown_width, sharpen=not source.moving), pixels_per_mm)
        self.source = source
        self._loading: Future[list[Tile]] | None = None
        self._loaded = source.moving

    def picture(self, time_s: float) -> Pixels:
        return self.source.picture(time_s, self.pyramid.size)

    def preload(self, pool: ThreadPoolExecutor) -> None:
        """Start to scale and blur a still picture."""
        if not self._loaded and not self._loading:
            self._loading = pool.submit(self._tiles)

    def load(self) -> None:
        """Have a still picture in the texture."""
        if not self._loaded:
            self.write(self._loading.result() if self._loading else self._tiles())
            self._loaded, self._loading = True, None

    def wait(self) -> None:
        """Until `preload` has done with the source."""
        wait(filter(None, [self._loading]))

    def _tiles(self) -> list[Tile]:
        return list(self.pyramid.tiles(self.picture(0)))
