"""The main job, whole, beside the baseline in both its forms and beside the encoder alone."""

import os
from pathlib import Path
from statistics import median

import duofold
from benchmarks import floors
from benchmarks.inputs import main_picture
from benchmarks.timing import ROUNDS, command, in_turn, once, peak_megabytes, row, seconds


def run(work: Path) -> list[dict]:
    picture, film = main_picture(work), work / "film.mp4"
    job = ("render", picture, "-o", film, "--hold", 0)
    # Each baseline runs three times, between runs of the command, so that a busy spell on the machine slows all alike.
    ours, theirs = [], {(): [], ("--webcodecs",): []}
    for _ in range(ROUNDS):
        for flags, times in theirs.items():
            times.append(floors.baseline(picture, work / ("three.h264" if flags else "three.mp4"), *flags))
            ours += [once(lambda: command(*job)) for _ in range(2)]
    whole, three, webcodecs = map(median, (ours, *theirs.values()))
    two_frames = floors.baseline(picture, work / "three.mp4", "--frames", 2)
    first = once(lambda: command(*job, env=os.environ | {"MESA_SHADER_CACHE_DISABLE": "true"}))
    scene, plain = duofold.Scene.of(picture=picture, hold=0), work / "plain.mp4"
    x264, preset = in_turn(
        floors.x264(scene, work / "alone.mp4"), floors.x264(scene, plain, {"preset": "veryfast", "crf": "18"})
    )
    quality = f"Quality: {floors.quality(scene, film)}; with the plain preset, {floors.quality(scene, plain)}"
    still = seconds(lambda: command("render", picture, "-o", work / "still.png", "--fold", 60), 5)
    small, beside = in_turn(lambda: command(*job, "--size", "640x360"), lambda: command(*job))
    name = "1080p, 271 frames, command"
    return [
        row(name, whole, "three.js", three, "at most 0.1×"),
        row(name, whole, "three.js with WebCodecs", webcodecs, "at most 0.143×"),
        row(name, whole, "x264 alone", x264),
        row(name, whole, "x264 alone, plain preset", preset),
        row("The same, with no shader cache", first, "three.js", three),
        row("The same, Python", seconds(lambda: duofold.render(picture, film, hold=0)), "x264 alone", x264),
        row("4K, command", once(lambda: command(*job, "--size", "4k")), "1080p", whole, "at most 4×"),
        row("640 × 360, command", small, "1080p", beside, "at most 0.333×"),
        row("One 1080p still, command", still, "three.js, two frames", two_frames, "at most 0.2×"),
        row("--help", seconds(lambda: command("--help"), 5)),
        row(quality, None),
        row(f"Peak memory at 1080p: {peak_megabytes(*job):.0f} MB", None, target="500 MB"),
        row(f"Peak memory at 4K: {peak_megabytes(*job, '--size', '4k'):.0f} MB", None, target="1,500 MB"),
    ]
