"""`calibrate` and `compare` on nine seconds of 1080p, beside the time that decoding it to RGB takes."""

from collections.abc import Callable
from pathlib import Path

import duofold
from benchmarks.floors import decode
from benchmarks.timing import command, in_turn, peak_megabytes, row


def run(work: Path) -> list[dict]:
    clip, other, long = (work / f"measuring-{name}.mp4" for name in ("reference", "candidate", "long"))
    scene, report = work / "measuring.toml", work / "measuring-report"
    duofold.render(None, clip, hold=0)
    duofold.render(None, other, hold=0, camera="telephoto")
    duofold.render(None, long, hold=0, duration=9, speed=0.2)

    def timed(name: str, job: Callable[[], object], *, videos: int, target: str = "") -> dict:
        taken, floor = in_turn(job, decode(*(clip, other)[:videos]), rounds=5)
        return row(name, taken, ("decode it to RGB", "decode both to RGB")[videos - 1], floor, target)

    ten, three = "at most 10 s", "at most 3×"
    rows = [
        timed("calibrate 9 s of 1080p, command", lambda: command("calibrate", clip, "-o", scene), videos=1, target=ten),
        timed("calibrate 9 s of 1080p, Python", lambda: duofold.calibrate(clip, scene), videos=1, target=ten),
        timed("compare 271 frames, command", lambda: command("compare", clip, other), videos=2, target=three),
        timed("compare 271 frames, Python", lambda: duofold.compare(clip, other), videos=2, target=three),
        timed("compare and write the report, command", lambda: command("compare", clip, other, "-o", report), videos=2),
        timed("compare with a scene, command", lambda: command("compare", clip, scene), videos=1),
    ]
    for name, arguments in (("calibrate", lambda video: ["-o", scene]), ("compare", lambda video: [video])):
        short_mb, long_mb = (peak_megabytes(name, video, *arguments(video)) for video in (clip, long))
        memory = f"{name}, peak memory: {short_mb:.0f} MB for 9 s, {long_mb:.0f} MB for 45 s"
        rows.append(row(memory, None, target="does not grow with the clip"))
    return rows
