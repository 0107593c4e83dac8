"""Each video format's codec and options, and the threads that it can have within 500 MB at 1080p."""

from typing import NamedTuple

from duofold.media.outputs.pipeline import CORES, Load
from duofold.scene.scene import Scene

KEY_INTERVAL = 240  # frames from one of a WebM's key frames to the next
# Each frame of lookahead takes 10 MB at 1080p, so these look less far than their presets. The standard grade makes up
# for that with `qcomp`, and spends no time on choosing each frame's type, since the device moves smoothly.
X264 = {
    "draft": {"preset": "ultrafast", "crf": "23", "x264-params": "rc-lookahead=0"},
    "standard": {
        "preset": "veryfast",
        "crf": "18",
        "x264-params": "rc-lookahead=6:qcomp=0.7:b-adapt=0:scenecut=0:weightp=0",
    },
    "high": {"preset": "fast", "crf": "14", "x264-params": "rc-lookahead=8"},
}
_MOST_THREADS = 7  # x264's frame threads take 20 MB each
_THREADS_BESIDE_LLVMPIPE = 5
_PIXELS_IN_THREADS = 9 * 3840 * 2160


class Encoding(NamedTuple):
    muxer: str
    codec: str
    pixel_format: str
    options: dict[str, str]
    sound_codec: str
    threads: int = 1
    sliced: bool = False


def encoding_for(kind: str, scene: Scene, load: Load) -> Encoding:
    """`kind` is mp4, mov or webm."""
    grade = ("draft", "standard", "high").index(scene.quality)
    if kind == "mov":  # each further thread would hold 45 MB at 1080p
        pixel_format = "yuva444p10le" if scene.transparent else "yuv444p10le"
        return Encoding("mov", "prores_aw", pixel_format, {"profile": "4", "vendor": "apl0"}, "pcm_s16le")
    # Otherwise drawing sets the pace, and more threads would only wait for each other.
    sets_pace = scene.loop or scene.hold > 1 or scene.transparent
    options = {"chroma_sample_location": "center"}
    if kind == "webm":
        options |= {"crf": ("34", "22", "14")[grade], "cpu-used": ("8", "7", "5")[grade], "b": "0"}
        options |= {"deadline": "realtime", "row-mt": "1", "lag-in-frames": "0", "g": str(KEY_INTERVAL)}
        if scene.transparent:  # so that colour and alpha have the same key frames
            options["keyint_min"] = str(KEY_INTERVAL)
        threads = min(CORES if sets_pace else (CORES + 1) // 2, _MOST_THREADS)
        return Encoding("webm", "libvpx-vp9", "yuv420p", options, "libopus", threads)

    # Frame threads compress better than slices, and are quicker, but each holds frames. Only a busy encoder needs its
    # lookahead on threads of its own.
    room = 1 if load.recording else _THREADS_BESIDE_LLVMPIPE if load.on_processor else _MOST_THREADS
    pixels = scene.size[0] * scene.size[1]
    busy = sets_pace or scene.quality == "high" or not (load.on_processor or load.recording)
    threads = min(CORES if busy else (CORES + 1) // 2, 16)
    ahead, sliced = f"sync-lookahead={2 * (sets_pace and room > 1)}", room < threads
    if min(CORES, room) >= _MOST_THREADS:
        ahead, sliced = "sync-lookahead=2:lookahead-threads=8", False
        threads = min(CORES, room + 2 * (pixels > 1920 * 1080))  # 4K may take three times the memory
    if not sliced:
        threads = min(threads, max(_PIXELS_IN_THREADS // pixels, 2))
    options |= X264[scene.quality]
    options["x264-params"] += f":{ahead}"
    return Encoding("mp4", "libx264", "yuv420p", options, "aac", threads, sliced)
