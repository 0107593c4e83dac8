"""`duofold render`"""

from typing import Annotated, Any

import typer

import duofold
from duofold.cli.flags import with_scene_flags
from duofold.cli.reporting import JsonFlag, complain, progress_bar, report


@with_scene_flags
def render(
    pictures: Annotated[
        list[str] | None,
        typer.Argument(metavar="PICTURE", help="Screenshots or recordings. None gives the built-in lock screen."),
    ] = None,
    output: Annotated[
        str | None,
        typer.Option(
            "--output", "-o", metavar="OUT", help="A .mp4, .mov, .webm, .gif, .webp, .png, .jpg or .html, or a folder."
        ),
    ] = None,
    scene: Annotated[str | None, typer.Option(metavar="FILE", help="A scene file. Flags override it.")] = None,
    save_scene: Annotated[str | None, typer.Option(metavar="FILE", help="Also write the scene to this file.")] = None,
    format: Annotated[
        str | None, typer.Option(metavar="EXT", help="The format of what goes in a folder; frames for PNGs.")
    ] = None,
    as_json: JsonFlag = False,
    **options: Any,
) -> None:
    """Make a film, a still or a web page of the phone opening."""
    given = {name: value for name, value in options.items() if value is not None}
    with progress_bar("Rendering") as progress:
        result = duofold.render(
            pictures or None, output, scene=scene, format=format, save_scene=save_scene, progress=progress, **given
        )
    films, failures = (result.films, result.failures) if isinstance(result, duofold.Batch) else ([result], [])
    lines = [f"{film.output}: {film.frames} frame{'s' * (film.frames != 1)} in {film.seconds:.1f} s" for film in films]
    report(result, "\n".join(lines), as_json=as_json)
    for failure in failures:
        subject = f"variant {failure.variant}" if failure.variant else str(failure.picture)
        complain("error", failure.error if subject in failure.error else f"{subject}: {failure.error}")
    if failures:
        raise typer.Exit(2)
