"""Frames delivered ready for the encoder, and a whole export with start-up aside. The targets are for a GPU."""

from pathlib import Path

import duofold
from benchmarks import floors
from benchmarks.inputs import main_picture
from benchmarks.timing import in_turn, row, seconds


def run(work: Path) -> list[dict]:
    rows = []
    for size, target in (("1080p", "1,500 a second"), ("4k", "400 a second")):
        scene = duofold.Scene.of(picture=main_picture(work), size=size, hold=0)
        rows += _rows(scene, size, target, work / "film.mp4")
    return rows


def _rows(scene: duofold.Scene, size: str, target: str, output: Path) -> list[dict]:
    with duofold.Film(scene) as film:
        film.frame(4.5)
        drawing = seconds(lambda: sum(1 for _ in film.frames("yuv420p", mapped=True)), 5)
        name, rate = film.renderer.name, film.timeline.frame_count / drawing
    export, start_up, x264 = in_turn(
        lambda: duofold.render(scene=scene, output=output),
        lambda: duofold.render(scene=scene, output=output, duration=0.01),
        floors.x264(scene, output),
        rounds=5,
    )
    return [
        row(f"{size} frames on {name}: {rate:,.0f} a second", drawing, target=f"{target} on an H100"),
        row(f"{size} export in a running process", export, "x264 alone", x264),
        row(f"{size} export, less a two-frame one", export - start_up, "x264 alone", x264, "at most 1.3× on an H100"),
        row("The same", export - start_up, "x264 with our threads", seconds(floors.writer(scene, output))),
    ]
