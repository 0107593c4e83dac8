"""`render` and `frames`: from what a user names to a finished file, or to arrays."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from duofold.errors import DuofoldError
from duofold.export import jobs, runner
from duofold.export.results import Batch, Rendered
from duofold.export.source import Progress
from duofold.film import Film
from duofold.media import scene_file
from duofold.media.outputs.targets import NamedFile, PathLike
from duofold.pixels import Pixels
from duofold.scene.scene import Scene


def render(
    picture: PathLike | Sequence[PathLike] | None = None,
    output: PathLike | None = None,
    *,
    scene: Scene | PathLike | None = None,
    format: str | None = None,
    save_scene: PathLike | None = None,
    progress: Progress | None = None,
    **options: Any,
) -> Rendered | Batch:
    """Write a film or a still of `picture`, in the format that `output`'s extension names.

    `options` are `Scene` fields, and override those of `scene`, which may be a file. Two pictures with one output file
    are the inner display's and the cover's. Several pictures with a folder make a `Batch`, each in `format` (mp4).
    `progress` is called with the frames done and the total; whatever it raises stops the work and leaves no file.
    """
    pictures, chosen = _paths(picture), _scene(scene, options)
    inputs = [*pictures, *(value for _, value in chosen if isinstance(value, Path))]
    inputs += [Path(scene)] if isinstance(scene, str | os.PathLike) else []
    plan = jobs.plan(chosen, pictures, output, format, options, inputs)
    if save_scene is not None and NamedFile(save_scene, inputs).path.suffix.lower() != ".toml":
        raise DuofoldError(f"--save-scene takes the name of a .toml file to write, and {save_scene} is not one")
    result = runner.run(plan, progress)
    if save_scene is not None:
        scene_file.save_scene(plan.scene, Path(save_scene))
    return result


def frames(
    picture: PathLike | None = None, *, scene: Scene | PathLike | None = None, **options: Any
) -> Iterator[Pixels]:
    """Each frame as (height, width, 4) uint8 RGBA with straight alpha. Frames are drawn as they are asked for."""
    film = Film(_scene(scene, options if picture is None else options | {"picture": picture}))

    def drawn() -> Iterator[Pixels]:
        with film:
            for frame in film.frames(lent=True):
                yield frame.copy()

    return drawn()


def _scene(scene: Scene | PathLike | None, options: dict[str, Any]) -> Scene:
    if not isinstance(scene, Scene):
        scene = Scene() if scene is None else scene_file.load_scene(Path(scene))
    return scene.overridden(**options)


def _paths(picture: object) -> list[Path]:
    if picture is None:
        return []
    paths: list[Any] = list(picture) if isinstance(picture, list | tuple | Iterator) else [picture]
    if not paths:
        raise DuofoldError("the list of pictures is empty; pass None for the built-in lock screen")
    if wrong := [path for path in paths if not isinstance(path, str | os.PathLike)]:
        raise DuofoldError(f"a picture is named by its path, and a {type(wrong[0]).__name__} is not one; save it first")
    return [Path(path) for path in paths]
