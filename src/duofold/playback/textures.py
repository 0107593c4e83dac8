"""A display's picture or recording, on its way into the blur pyramids that frames read."""

import weakref
from collections.abc import Callable, Mapping
from concurrent.futures import Future, ThreadPoolExecutor, wait
from dataclasses import dataclass

from duofold.effect.passes import every_column
from duofold.effect.pyramid import BlurPyramid, Scales
from duofold.graphics.atlas import Atlas
from duofold.graphics.frame_state import FrameState
from duofold.graphics.video_frames import StagedFrame, VideoUploads
from duofold.media.displays import Source
from duofold.media.inputs.fitting import WHOLE
from duofold.model.device import Device, Display
from duofold.pixels import Patch
from duofold.playback.demand import Demand, Size, is_minified, viewing_depth
from duofold.playback.memory import return_freed_memory

_PASSING_FRAMES = 8  # a picture that shows at one scale for longer is likely to stay


@dataclass
class _Shown:
    """What an atlas holds."""

    picture: Callable[[], object]  # a weak reference, so that pixels go once they are written
    frames: int = 1
    is_complete: bool = False


class DisplayTexture:
    """`source`, fitted to a display of `shape`. It holds an atlas for each scale at which the last frame showed it."""

    def __init__(self, source: Source, device: Device, shape: Display) -> None:
        self.source, self.scales = source, Scales.of(device, shape, source.native_width)
        self.revision = 0  # how many pictures it has been given
        self._atlases: dict[BlurPyramid, Atlas] = {}
        self._shown: dict[BlurPyramid, _Shown] = {}
        self._uploads = VideoUploads()
        self._staged: StagedFrame | None = None
        self._loading: Future[Patch] | None = None

    def pyramid_at(self, state: FrameState, size: Size) -> BlurPyramid:
        return self.scales.pyramid(self.scales.step_at(state.camera.focal_px(size) / viewing_depth(state)))

    def is_minified(self, state: FrameState, size: Size) -> bool:
        return is_minified(state, size, self.pyramid_at(state, size))

    def atlas_at(self, state: FrameState, size: Size) -> Atlas:
        """For a display that is out of sight, it may be any."""
        pyramid = self.pyramid_at(state, size)
        self._atlases = self._atlases or {pyramid: Atlas(pyramid)}
        return self._atlases.get(pyramid) or next(iter(self._atlases.values()))

    def is_complete(self, pyramid: BlurPyramid) -> bool:
        """Whether a still has every level at that scale, so that it does not matter what a frame reads."""
        return not self.source.moving and pyramid in self._shown and self._shown[pyramid].is_complete

    def update(
        self, demands: Mapping[BlurPyramid, Demand], time_s: float | None = None, *, as_planes: bool = False
    ) -> None:
        """Make ready for one frame, and let go of the atlases that it does not need.

        A recording's frame at `time_s` is scaled here, unless it can go to the driver `as_planes`.
        """
        spares = [self._atlases.pop(old) for old in list(self._atlases) if old not in demands]
        if spares:
            spares = [spare for spare in spares if any(spare.pyramid.levels == new.levels for new in demands)]
            return_freed_memory()
        self._shown = {pyramid: self._shown[pyramid] for pyramid in demands if pyramid in self._shown}
        for pyramid, demand in demands.items():
            if pyramid not in self._atlases:
                self._atlases[pyramid] = Atlas(pyramid, spares.pop() if spares else None)
            atlas = self._atlases[pyramid]
            picture = None if time_s is None else self._frame(pyramid, demand, time_s, as_planes)
            token = picture.pixels if isinstance(picture, Patch) else picture or self.source
            if not (shown := self._shown.get(pyramid)) or shown.picture() is not token:
                self.wait()
                atlas.fill(picture or self._still(pyramid), demand.columns)
                self._shown[pyramid] = _Shown(weakref.ref(token))
                self.revision += 1
            elif demand.columns and not shown.is_complete:
                # A picture that stays gets every level, rather than a little more of them in every frame.
                shown.frames += 1
                shown.is_complete = shown.frames > _PASSING_FRAMES
                if lacking := atlas.lacking(every_column(pyramid) if shown.is_complete else demand.columns):
                    atlas.fill(None, lacking)

    def preload(self, pool: ThreadPoolExecutor, state: FrameState, size: Size) -> None:
        """Start to scale a still picture."""
        if (
            not self.source.moving
            and not self._loading
            and (pyramid := self.pyramid_at(state, size)) not in self._shown
        ):
            self._loading = pool.submit(self._still, pyramid)

    def load(self, state: FrameState, size: Size) -> None:
        """Have a still picture in the atlas for `state`, even if that does not show it."""
        if not self.source.moving:
            self.update({self.pyramid_at(state, size): Demand(WHOLE, {})})

    def wait(self) -> None:
        """Until `preload` has done with the source."""
        wait(filter(None, [self._loading]))
        self._loading = None

    def release(self) -> None:
        """Free the atlases and the decoded pictures. They are made again if a frame needs them."""
        self.wait()
        self._atlases, self._shown, self._uploads, self._staged = {}, {}, VideoUploads(), None
        self.source.release()

    def _frame(self, pyramid: BlurPyramid, demand: Demand, time_s: float, as_planes: bool) -> Patch | StagedFrame:
        planes = self.source.planes(time_s) if as_planes else None
        if not planes:
            return self.source.patch(time_s, pyramid.size, pyramid.sharpening, demand.window)
        if not self._staged or self._staged.planes is not planes:
            self._staged = self._uploads.stage(planes)
        return self._staged

    def _still(self, pyramid: BlurPyramid) -> Patch:
        return self.source.patch(0.0, pyramid.size, pyramid.sharpening)
