from fractions import Fraction

import av
import numpy as np
import pytest
from av.video.reformatter import Colorspace

import duofold


@pytest.fixture(scope="session")
def write_video():
    """Frames at any times in seconds. A .mkv is lossless RGB, and anything else H.264."""

    def write(path, frames, times=None, rotation=0):
        frames = [np.ascontiguousarray(frame[..., :3]) for frame in frames]
        times = np.arange(len(frames)) / 30 if times is None else times
        height, width, _ = frames[0].shape
        codec, layout, options = ("libx264", "yuv420p", {"crf": "18", "preset": "veryfast", "colorspace": "bt709"})
        if path.suffix == ".mkv":
            codec, layout, options = "ffv1", "bgr0", {}
        with av.open(str(path), "w") as video:
            stream = video.add_stream(codec, 30, options, width=width, height=height, pix_fmt=layout)
            stream.codec_context.time_base = tick = Fraction(1, 3000)
            if rotation:
                stream.set_display_rotation(rotation)
            for time, pixels in zip(times, frames, strict=True):
                frame = av.VideoFrame.from_ndarray(pixels, format="rgb24")
                frame = frame.reformat(format=layout, dst_colorspace=Colorspace.ITU709)
                frame.pts, frame.time_base = round(time / tick), tick
                for packet in stream.encode(frame):
                    packet.duration = 100
                    video.mux(packet)
            for packet in stream.encode():
                packet.duration = 100
                video.mux(packet)
        return path

    return write


@pytest.fixture(scope="session")
def shoot(text_picture):
    """A scene's frames at `times`, with their true folds."""

    def shoot(times, **options):
        scene = duofold.Scene.of(**{"picture": text_picture, "size": (640, 360), "hold": 0} | options)
        with duofold.Film(scene) as film:
            frames = [film.frame(time)[..., :3] for time in times]
            return frames, np.array([film.timeline.at(time).fold_deg for time in times])

    return shoot


@pytest.fixture(scope="session")
def opening(shoot):
    """Two seconds with the default lens (32.33°), ground and shadow: 61 frames and their folds."""
    return shoot(np.arange(61) / 30, duration=2)


@pytest.fixture(scope="session")
def opening_video(opening, write_video, tmp_path_factory):
    return write_video(tmp_path_factory.mktemp("opening") / "opening.mp4", opening[0])
