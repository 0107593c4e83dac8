"""Formats, options, batches and motion blur, each through the command at 1080p, on a fold of 4.5 s."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

import duofold
from benchmarks import floors, inputs
from benchmarks.timing import command, in_turn, once, row, seconds

DURATION_S = 4.5
FORMATS = [(name, False) for name in ("f.mov", "f.webm", "f.gif", "f.webp", "frames")]
FORMATS += [(name, True) for name, _ in FORMATS]
OPTIONS = [
    ("--background", "#fff..#ccd4e0"),
    ("--camera", "orbit"),
    ("--camera", "hero"),
    ("--pose", "laptop"),
    ("--floor", "mirror"),
    ("--floor", "mirror", "--background", "#0d0f14", "--gradient", "radial"),
    ("--depth-of-field", "0.5"),
    ("--sweep", "on"),
    ("--gradient", "radial"),
]


def run(work: Path) -> list[dict]:
    picture, film = inputs.main_picture(work), work / "film.mp4"
    scene = duofold.Scene.of(picture=picture, hold=0, duration=DURATION_S)

    def job(*words: object) -> Callable[[], None]:
        return partial(command, "render", "--hold", 0, "--duration", DURATION_S, "-o", film, *words)

    def beside_mp4(label: str, *words: object) -> dict:
        taken, mp4 = in_turn(job(*words), job(picture))
        return row(label, taken, "the MP4", mp4)

    rows = []
    for name, clear in FORMATS:
        background = "transparent" if clear else scene.background
        taken, mp4, alone = in_turn(
            job(picture, "-o", work / name, "--background", background),
            job(picture),
            floors.writer(scene.but(background=background), work / name),
        )
        label = (Path(name).suffix or "PNG sequence") + (", with alpha" if clear else "")
        floor = ("its writer alone", alone, "at most 2×") if 2 * alone > mp4 else ("the MP4", mp4, "at most 1×")
        rows.append(row(label, taken, *floor))
    rows.append(beside_mp4(".html", picture, "-o", work / "f.html"))

    for label, words, options in (
        ("A loop", ["--loop"], {"loop": True}),
        ("Holds of 10 s", ["--hold", 10], {"hold": 10}),
    ):
        encoders = floors.x264(scene.but(**options), film), floors.x264(scene, film)
        taken, mp4, longer, shorter = in_turn(job(picture, *words), job(picture), *encoders)
        rows.append(row(label, taken, "the MP4, plus x264 on the repeats", mp4 + longer - shorter, "about 1×"))
    rows += [beside_mp4(" ".join(words), picture, *words) for words in OPTIONS]
    rows.append(beside_mp4("The built-in lock screen"))
    for label, size in (("A 400 × 281 picture", (400, 281)), ("A 9000 × 6330 picture", (9000, 6330))):
        rows.append(beside_mp4(label, inputs.screenshot(work / "other.png", size, 2)))
    return rows + _batch(work) + [_motion_blur(work, picture)]


def _batch(work: Path) -> list[dict]:
    pictures = [inputs.screenshot(work / f"language-{seed}.png", seed=seed) for seed in range(20)]
    options = ("--motion", "natural", "--hold", 0)
    batch = once(lambda: command("render", *pictures, "-o", work / "batch", *options))
    single = seconds(lambda: command("render", pictures[0], "-o", work / "one.mp4", *options))
    warm = seconds(lambda: duofold.render(pictures[0], work / "one.mp4", motion="natural", hold=0))
    name = "Twenty short films in a batch"
    return [
        row(name, batch, "twenty commands", 20 * single),
        row(name, batch, "one command, then 19 films in a running process", single + 19 * warm, "about 1×"),
    ]


def _motion_blur(work: Path, picture: Path) -> dict:
    job = ("render", picture, "-o", work / "film.mp4", "--motion", "natural")
    blurred, sharp = in_turn(partial(command, *job, "--motion-blur"), partial(command, *job), rounds=5)
    return row("--motion natural --motion-blur", blurred, "the same without", sharp, "at most 2.5×")
