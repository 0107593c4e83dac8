"""The example's launch film, beside the default film."""

import shutil
from pathlib import Path

import duofold
from benchmarks.inputs import main_picture
from benchmarks.timing import command, in_turn, peak_megabytes, row
from duofold.media.example import write_app

EXAMPLE = Path(__file__).parents[1] / "examples" / "launch.toml"
DEFAULT_FRAMES = 271


def run(work: Path) -> list[dict]:
    picture, scene, film = main_picture(work), Path(shutil.copy(EXAMPLE, work)), work / "film.mp4"
    write_app(work / "ridgeline")
    frames = duofold.render(None, film, scene=scene, variant="en", size="64x36").frames
    rows = []
    for variant in ("en", "ja-story"):
        job = ("render", "--scene", scene, "--variant", variant, "-o", film)
        taken, default = in_turn(
            lambda job=job: command(*job), lambda: command("render", picture, "-o", film, "--hold", 0)
        )
        name = f"The launch film, {variant}, each of {frames} frames"
        rows.append(row(name, taken / frames, "the default film's", default / DEFAULT_FRAMES, "at most 1.3×"))

    def peak(count: int) -> float:
        shots = (
            f'[[shots]]\npicture = "ridgeline/en/{name}"\ntitle = "Shot {n}"\n'
            for n, name in enumerate(["home.png", "stats.mp4"] * (count // 2))
        )
        (work / "long.toml").write_text("fold = 0\nlength = 0.5\n" + "".join(shots))
        return peak_megabytes("render", "--scene", work / "long.toml", "-o", film)

    memory = f"Peak memory: {peak_megabytes(*job):.0f} MB; {peak(10):.0f} MB for 10 shots, {peak(100):.0f} MB for 100"
    return [*rows, row(memory, None, target="500 MB; flat")]
