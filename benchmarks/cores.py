"""Work that spreads over the cores, through the command at 1080p. The targets are for a GPU and 16 cores."""

from functools import partial
from pathlib import Path

from benchmarks import inputs
from benchmarks.timing import command, once, peak_megabytes, row, seconds
from duofold.media.cores import CORES

MACHINE = "on an H100 with 16 cores"


def run(work: Path) -> list[dict]:
    film = ("render", inputs.main_picture(work), "--hold", 0)
    rows = []
    for label, words in (
        ("ProRes with alpha", ("-o", work / "film.mov", "--background", "transparent")),
        ("GIF", ("-o", work / "film.gif")),
    ):
        name = f"{label} on {CORES} cores, in {peak_megabytes(*film, *words):,.0f} MB"
        rows.append(row(name, seconds(partial(command, *film, *words)), target=f"3 s {MACHINE}"))

    pictures = [inputs.screenshot(work / f"language-{seed}.png", seed=seed) for seed in range(20)]
    batch = ("render", *pictures, "--hold", 0, "-o", work / "batch")
    name = f"Twenty films in a batch on {CORES} cores, in {peak_megabytes(*batch):,.0f} MB"
    together = once(partial(command, *batch))
    commands = sum(once(partial(command, "render", path, "--hold", 0, "-o", work / "one.mp4")) for path in pictures)
    return [*rows, row(name, together, "twenty commands, one at a time", commands, f"4 times as fast {MACHINE}")]
