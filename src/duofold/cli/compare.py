"""`duofold compare`"""

from typing import Annotated

import typer

import duofold
from duofold.cli.extract import End, Start
from duofold.cli.reporting import JsonFlag, complain, progress_bar, report


def compare(
    reference: Annotated[str, typer.Argument(metavar="REFERENCE", help="The video to match.")],
    candidates: Annotated[list[str], typer.Argument(metavar="CANDIDATE...", help="Videos or scene files.")],
    output: Annotated[str | None, typer.Option("--output", "-o", metavar="DIR", help="A folder for a report.")] = None,
    picture: Annotated[str | None, typer.Option(metavar="FILE", help="The picture for scene files to show.")] = None,
    device: Annotated[str | None, typer.Option(metavar="NAME|FILE", help="The device for scene files to show.")] = None,
    start: Start = None,
    end: End = None,
    min_iou: Annotated[float | None, typer.Option(metavar="X", help="Exit with 1 if an IoU is lower.")] = None,
    max_mae: Annotated[float | None, typer.Option(metavar="X", help="Exit with 1 if an MAE is higher.")] = None,
    as_json: JsonFlag = False,
) -> None:
    """Score videos or scenes against a reference video.

    With --min-iou or --max-mae, a candidate also fails if it has blank frames or is not as long as the reference.
    """
    with progress_bar("Comparing") as progress:
        result = duofold.compare(
            reference,
            *candidates,
            output=output,
            picture=picture,
            device=device,
            start=start,
            end=end,
            min_iou=min_iou,
            max_mae=max_mae,
            progress=progress,
        )
    heading = f"{result.frames} frames"
    width = max(len(heading), *(len(candidate.name) for candidate in result.candidates))
    lines = [f"{heading:{width}}     IoU     MAE    RMSE    PSNR  MAE, overlap"]
    lines += [
        f"{candidate.name:{width}}" + "{:8.4f}{:8.2f}{:8.2f}{:8.2f}{:14.2f}".format(*candidate.scores)
        for candidate in result.candidates
    ]
    if output is not None:
        lines.append(f"wrote index.html, frames.csv and report.json in {output}")
    report(result.summary(), "\n".join(lines), as_json=as_json)
    for failure in result.failures:
        complain("failed", failure)
    if result.failures:
        raise typer.Exit(1)
