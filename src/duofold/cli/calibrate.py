"""`duofold calibrate`"""

from typing import Annotated

import typer

import duofold
from duofold.cli.extract import End, Start
from duofold.cli.reporting import JsonFlag, progress_bar, report


def calibrate(
    video: Annotated[str, typer.Argument(metavar="VIDEO", help="A shot of the phone, in any orientation.")],
    output: Annotated[str, typer.Option("--output", "-o", metavar="SCENE.toml", help="The scene file to write.")],
    device: Annotated[
        str | None,
        typer.Option(metavar="NAME|FILE", help="The phone in the video. Default: the listed one that fits best."),
    ] = None,
    picture: Annotated[
        str | None, typer.Option(metavar="FILE", help="What the phone shows. Fits the look, blur and tone too.")
    ] = None,
    start: Start = None,
    end: End = None,
    silhouettes: Annotated[int, typer.Option(metavar="N", help="Frames that fix the lens.")] = 19,
    as_json: JsonFlag = False,
) -> None:
    """Recover the lens, the pose and the fold from a video, as a scene that replays it."""
    with progress_bar("Calibrating") as progress:
        found = duofold.calibrate(
            video,
            output,
            device=device,
            picture=picture,
            start=start,
            end=end,
            silhouettes=silhouettes,
            progress=progress,
        )
    folds = found.folds_deg
    lines = {
        "device": found.device,
        "field of view": f"{found.fov_deg:.2f}°",
        "fold": f"between {folds.min():.1f}° and {folds.max():.1f}°",
        "fitted": ", ".join(f"{start:.2f} to {end:.2f} s" for start, end in found.spans_s),
        "fit IoU": f"{found.fit.iou:.4f} on {len(found.fit.ious)} frames",
        "held-out IoU": f"{found.held_out.iou:.4f} on {len(found.held_out.ious)} frames",
        **{name.replace("_", " "): str(value).lower() for name, value in found.screen.items()},
        "wrote": f"{found.output}, {found.outline} and {found.overlay}",
    }
    report(found.summary(), "\n".join(f"{name:15}{value}" for name, value in lines.items()), as_json=as_json)
