"""`duofold extract`"""

from typing import Annotated

import typer

import duofold
from duofold.cli.reporting import JsonFlag, progress_bar, report

Start = Annotated[float | None, typer.Option(metavar="S", help="Leave out what comes before this time.")]
End = Annotated[float | None, typer.Option(metavar="S", help="Leave out what comes after this time.")]


def extract(
    video: Annotated[str, typer.Argument(metavar="VIDEO", help="Any video.")],
    output: Annotated[str, typer.Option("--output", "-o", metavar="DIR", help="A folder for the frames.")],
    fps: Annotated[float, typer.Option(metavar="N", help="Times to sample in each second.")] = 30,
    start: Start = None,
    end: End = None,
    as_json: JsonFlag = False,
) -> None:
    """Save a video's frames as PNGs, with a manifest of their timestamps."""
    with progress_bar("Extracting") as progress:
        summary = duofold.extract(video, output, fps=fps, start=start, end=end, progress=progress).summary()
    report(summary, "{output}: {frames} distinct frames at {requested} times".format(**summary), as_json=as_json)
