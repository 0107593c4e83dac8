"""`calibrate` and `compare` on nine seconds of 1080p, beside the time that decoding it to RGB takes."""

import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path

import av

import duofold

ROUNDS = 3
PROGRAM = Path(sys.executable).with_name("duofold")
# A child inherits its parent's peak, so the command is started from a small process that reports on it.
PEAK = (
    "import resource, subprocess, sys; subprocess.run(sys.argv[1:], check=True, capture_output=True); "
    "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
)


def decode(*videos: Path) -> None:
    """The floor: every frame to RGB with PyAV, on all cores, and nothing else."""
    for video in videos:
        with av.open(str(video)) as container:
            container.streams.video[0].thread_type = "AUTO"
            for frame in container.decode(video=0):
                frame.to_ndarray(format="rgb24")


def seconds(work: Callable[[], object]) -> float:
    times = []
    for _ in range(ROUNDS):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return statistics.median(times)


def command(*words: object) -> None:
    subprocess.run([PROGRAM, *map(str, words)], check=True, capture_output=True)


def peak_megabytes(*words: object) -> float:
    peak = subprocess.check_output([sys.executable, "-c", PEAK, PROGRAM, *map(str, words)])
    return int(peak) / (1e6 if sys.platform == "darwin" else 1e6 / 1024)


def run(work: Path) -> list[dict]:
    clip, other, long = (work / f"measuring-{name}.mp4" for name in ("reference", "candidate", "long"))
    scene, report = work / "measuring.toml", work / "measuring-report"
    duofold.render(None, clip, hold=0)
    duofold.render(None, other, hold=0, camera="telephoto")
    duofold.render(None, long, hold=0, duration=45)
    one, both = seconds(lambda: decode(clip)), seconds(lambda: decode(clip, other))

    def row(name: str, job: Callable[[], object], *, videos: int, target: str = "") -> dict:
        floor, floor_seconds = (("decode it to RGB", one), ("decode both to RGB", both))[videos - 1]
        return {"work": name, "seconds": seconds(job), "floor": floor, "floor_seconds": floor_seconds, "target": target}

    five, three = "at most 5×", "at most 3×"
    rows = [
        row("calibrate 9 s of 1080p, command", lambda: command("calibrate", clip, "-o", scene), videos=1, target=five),
        row("calibrate 9 s of 1080p, Python", lambda: duofold.calibrate(clip, scene), videos=1, target=five),
        row("compare 271 frames, command", lambda: command("compare", clip, other), videos=2, target=three),
        row("compare 271 frames, Python", lambda: duofold.compare(clip, other), videos=2, target=three),
        row("compare and write the report, command", lambda: command("compare", clip, other, "-o", report), videos=2),
        row("compare with a scene, command", lambda: command("compare", clip, scene), videos=1),
    ]
    for name, arguments in (("calibrate", lambda video: ["-o", scene]), ("compare", lambda video: [video])):
        short_mb, long_mb = (peak_megabytes(name, video, *arguments(video)) for video in (clip, long))
        rows.append(
            {
                "work": f"{name}, peak memory: {short_mb:.0f} MB for 9 s, {long_mb:.0f} MB for 45 s",
                "seconds": None,
                "floor": "",
                "floor_seconds": None,
                "target": "does not grow with the clip",
            }
        )
    return rows
