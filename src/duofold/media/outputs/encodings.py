"""Each video format's codec and options."""

from typing import NamedTuple

from duofold.media.outputs.source import Budget, Settings

KEY_INTERVAL = 240  # frames from one of a WebM's key frames to the next
# Each frame of lookahead takes 10 MB at 1080p, so these look less far than their presets. The standard quality makes up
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
_VP9 = {
    "draft": {"crf": "34", "cpu-used": "8"},
    "standard": {"crf": "22", "cpu-used": "7"},
    "high": {"crf": "14", "cpu-used": "5"},
}
_CHROMA = {"chroma_sample_location": "center"}


class Encoding(NamedTuple):
    muxer: str
    codec: str
    pixel_format: str
    options: dict[str, str]
    sound_codec: str
    threads: int = 1
    sliced: bool = False


def h264(settings: Settings, budget: Budget) -> Encoding:
    """Frame threads compress better than slices, and are quicker, but each holds frames."""
    sliced = budget.frames < min(budget.cores, 2)
    threads = budget.cores if sliced else min(budget.cores, budget.frames)
    options = _CHROMA | X264[settings.quality]
    # The lookahead runs on a thread of its own if there is a core for it, and on several if it would set the pace.
    options["x264-params"] += f":sync-lookahead={2 * (threads > 1 and not sliced)}"
    options["x264-params"] += ":lookahead-threads=8" * (threads >= 7)
    return Encoding("mp4", "libx264", "yuv420p", options, "aac", threads, sliced)


def vp9(settings: Settings, budget: Budget) -> Encoding:
    options = _CHROMA | _VP9[settings.quality]
    options |= {"b": "0", "deadline": "realtime", "row-mt": "1", "lag-in-frames": "0", "g": str(KEY_INTERVAL)}
    if settings.transparent:  # so that colour and alpha have the same key frames
        options["keyint_min"] = str(KEY_INTERVAL)
    return Encoding("webm", "libvpx-vp9", "yuv420p", options, "libopus", budget.cores)


def prores(settings: Settings, budget: Budget) -> Encoding:
    pixel_format = "yuva444p10le" if settings.transparent else "yuv444p10le"
    return Encoding("mov", "prores_aw", pixel_format, {"profile": "4", "vendor": "apl0"}, "pcm_s16le", budget.frames)
