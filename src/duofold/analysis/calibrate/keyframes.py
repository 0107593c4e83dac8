"""Choosing the frames that are kept in memory, in one pass over a clip of any length."""

from collections.abc import Iterable
from typing import NamedTuple

import av
import numpy as np

from duofold.analysis.calibrate import tuning
from duofold.analysis.calibrate.detection import Detection
from duofold.analysis.calibrate.edges import Pyramid
from duofold.analysis.calibrate.wireframe import Indices
from duofold.analysis.clips import FrameConverter, yuv_to_rgb
from duofold.analysis.masks import Planes, fit_within
from duofold.model.curve import Floats

THUMBNAIL_PX = (64, 64)


class Keyframes(NamedTuple):
    """`indices` are their places in the clip, and `detections` are where the device may be in each."""

    indices: Indices
    times: Floats
    yuv: list[Planes]
    frames: list[Pyramid]
    detections: list[Detection]

    def of(self, rows: Indices) -> Keyframes:
        yuv = [self.yuv[i] for i in rows]
        frames, detections = [self.frames[i] for i in rows], [self.detections[i] for i in rows]
        return Keyframes(self.indices[rows], self.times[rows], yuv, frames, detections)


def choose_keyframes(
    frames: Iterable[tuple[float, av.VideoFrame]], convert: FrameConverter, count: int
) -> tuple[Floats, Keyframes]:
    """Every frame's time, and at most `count` keyframes.

    They are spread evenly over how much the picture changes, so that a long rest takes few: each new frame
    displaces the one whose neighbours are closest.
    """
    shrink = FrameConverter(convert.recording, fit_within(convert.size, THUMBNAIL_PX), fast=True)
    times: list[float] = []
    kept: dict[int, Planes | av.VideoFrame] = {}
    clocks: list[tuple[float, float]] = []
    changed, last = 0.0, None
    for time_s, frame in frames:
        times.append(time_s)
        if clocks and time_s <= clocks[-1][1]:
            continue
        thumbnail = shrink(frame).astype(np.float32)
        changed += 0 if last is None else float(np.sqrt(np.abs(thumbnail - last).mean()))
        last, kept[len(times) - 1] = thumbnail, frame
        clocks.append((changed, time_s))
        if len(kept) > count:
            clock = np.divide(clocks, np.ptp(clocks, axis=0) + 1e-9) @ [1 - tuning.TIME_SHARE, tuning.TIME_SHARE]
            dropped = int((clock[2:] - clock[:-2]).argmin()) + 1
            del kept[list(kept)[dropped]], clocks[dropped]
        # The newest is most often the next to go, so it waits for its conversion.
        kept |= {i: convert.yuv(one) for i, one in list(kept.items())[-2:-1] if isinstance(one, av.VideoFrame)}
    yuv = [convert.yuv(one) if isinstance(one, av.VideoFrame) else one for one in kept.values()]
    indices, detections = np.array(list(kept)), [Detection(yuv_to_rgb(planes)) for planes in yuv]
    return np.array(times), Keyframes(indices, np.take(times, indices), yuv, [*map(Pyramid, yuv)], detections)


def spread(indices: Indices, count: int) -> Indices:
    """At most `count` of them, evenly from the first to the last."""
    return np.unique(indices[np.linspace(0, len(indices) - 1, count).round().astype(int)])
