"""Clocks, and the rows that every benchmark returns."""

import statistics
import subprocess
import sys
import time
from collections.abc import Callable

ROUNDS = 3
PROGRAM = (sys.executable, "-m", "duofold")
# A child inherits its parent's peak, so the command is started from a small process that reports on it.
_PEAK = (
    "import resource, subprocess, sys; subprocess.run(sys.argv[1:], check=True, capture_output=True); "
    "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
)


def once(job: Callable[[], object]) -> float:
    started = time.perf_counter()
    job()
    return time.perf_counter() - started


def seconds(job: Callable[[], object], rounds: int = ROUNDS) -> float:
    """The median wall time."""
    return statistics.median(once(job) for _ in range(rounds))


def in_turn(*jobs: Callable[[], object], rounds: int = ROUNDS) -> list[float]:
    """The median wall time of each job. They take turns, so that a busy spell on the machine slows them alike."""
    return [
        statistics.median(times) for times in zip(*([once(job) for job in jobs] for _ in range(rounds)), strict=True)
    ]


def command(*words: object, env: dict[str, str] | None = None) -> None:
    subprocess.run([*PROGRAM, *map(str, words)], check=True, capture_output=True, env=env)


def peak_megabytes(*words: object) -> float:
    peak = subprocess.check_output([sys.executable, "-c", _PEAK, *PROGRAM, *map(str, words)])
    return int(peak) / (1e6 if sys.platform == "darwin" else 1e6 / 1024)


def row(
    work: str, seconds: float | None, floor: str = "", floor_seconds: float | None = None, target: str = ""
) -> dict:
    """`floor` names what `work` is measured against. A figure that is not a time goes in `work`."""
    return {"work": work, "seconds": seconds, "floor": floor, "floor_seconds": floor_seconds, "target": target}
