"""Times every feature beside its baseline or floor from the same run, and prints Markdown tables."""

import argparse
import os
import tempfile
from importlib import import_module
from pathlib import Path

GROUPS = ("headline", "features", "recordings", "film", "llvmpipe", "throughput", "cores", "measuring", "browser")


def cells(row: dict) -> list[str]:
    def time(seconds: float | None) -> str:
        return "" if seconds is None else f"{seconds:.2f} s" if seconds >= 0.1 else f"{1000 * seconds:.1f} ms"

    ratio = row["seconds"] / row["floor_seconds"] if row["seconds"] and row["floor_seconds"] else None
    shown = "" if ratio is None else f"{ratio:.2f}×" if ratio > 0.5 else f"{ratio:.3f}× ({1 / ratio:.1f} times as fast)"
    return [row["work"], time(row["seconds"]), row["floor"], time(row["floor_seconds"]), shown, row["target"]]


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks", description=__doc__)
    parser.add_argument("groups", nargs="*", metavar="GROUP", help=f"any of {', '.join(GROUPS)}; all by default")
    parser.add_argument("--picture", type=Path, help="a screenshot to use in place of the generated one")
    arguments = parser.parse_args()
    if unknown := set(arguments.groups) - set(GROUPS):
        parser.error(f"there is no group {unknown.pop()}")
    if arguments.picture:
        os.environ["DUOFOLD_BENCH_PICTURE"] = str(arguments.picture.resolve())
    for group in arguments.groups or GROUPS:
        with tempfile.TemporaryDirectory() as work:
            rows = import_module(f"benchmarks.{group}").run(Path(work))
        print(f"\n## {group}\n\n| Work | Time | Beside | Its time | Ratio | Target |\n|---|---|---|---|---|---|")
        print("\n".join(f"| {' | '.join(cells(row))} |" for row in rows), flush=True)


main()
