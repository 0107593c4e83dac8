"""A 2852 × 2006 recording that scrolls throughout, through the command, beside a still."""

from functools import partial
from pathlib import Path

import duofold
from benchmarks import floors, inputs
from benchmarks.timing import command, in_turn, peak_megabytes, row, seconds

FRAMES = 271
CLOSE_UP_FRAMES = 480
CLOSE_UP = """picture = "long.mp4"
[[shots]]
motion = "natural"
length = 5
[[shots]]
zoom = [700, 700, 1200, 600]
length = 6
[[shots]]
camera = "calibrated"
length = 5
"""
KINDS = {
    "A phone's, padded to fit": {"size": (1178, 2556)},
    "In Display P3": {"color_primaries": "smpte432", "color_trc": "iec61966-2-1", "colorspace": "bt709"},
    "In HDR": {"color_primaries": "bt2020", "color_trc": "arib-std-b67", "colorspace": "bt2020nc"},
}
OPTIONS = [("--pose", "book"), ("--camera", "orbit"), ("--size", "720p"), ("--size", "story")]


def run(work: Path) -> list[dict]:
    picture, film = inputs.main_picture(work), work / "film.mp4"
    clip = inputs.recording(work / "clip.mp4", picture, FRAMES)
    job = partial(command, "render", "-o", film, "--hold", 0)
    with duofold.Film(duofold.Scene.of(size=(64, 36), picture=picture)) as small:
        is_software = small.renderer.is_software
    if not is_software:
        return [
            row(f"The recording at {size}", seconds(partial(job, clip, "--size", size)), target=f"{target} on an H100")
            for size, target in (("1080p", "2.5 s"), ("4k", "5.5 s"))
        ]

    long = inputs.recording(work / "long.mp4", picture, 5 * FRAMES)
    (scene := work / "close-up.toml").write_text(CLOSE_UP)
    close_up = partial(command, "render", "--scene", scene, "-o", film)
    taken, still, decoding, closer = in_turn(
        partial(job, clip), partial(job, picture), floors.decode(clip, rgb=False), close_up
    )
    rows = [
        row("The recording", taken, "a still, plus decoding", still + decoding, "at most 1.35×"),
        row(
            "16 s of it with one close-up, each frame",
            closer / CLOSE_UP_FRAMES,
            "the default film's",
            still / FRAMES,
            "at most 1.3×",
        ),
    ]
    for kind, settings in KINDS.items():
        other = inputs.recording(work / "other.mp4", picture, FRAMES, **settings)
        taken, still, its_decoding = in_turn(
            partial(job, other), partial(job, picture), floors.decode(other, rgb=False), rounds=1
        )
        rows.append(row(kind, taken, "a still, plus decoding", still + its_decoding))
    for words in OPTIONS:
        taken, still = in_turn(partial(job, clip, *words), partial(job, picture, *words), rounds=1)
        rows.append(row(" ".join(words), taken, "a still, plus decoding", still + decoding))
    rows.append(
        row("A page that plays it", seconds(partial(job, clip, "-o", work / "page.html"), 1), "decoding", decoding)
    )
    short_mb, long_mb = (peak_megabytes("render", "-o", film, "--hold", 0, one) for one in (clip, long))
    closer_mb = peak_megabytes(*close_up.args)
    memory = f"{short_mb:.0f} MB for 9 s, {long_mb:.0f} MB for 45 s, {closer_mb:.0f} MB with the close-up"
    return [*rows, row(f"Peak memory: {memory}", None, target="500 MB; flat")]
