"""`render`, `still` and `frames`: from what a user names to a finished file, an image or arrays."""

import io
import os
import warnings
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, BinaryIO

from PIL import Image

from duofold.errors import DuofoldError, DuofoldWarning
from duofold.export import jobs, runner
from duofold.export.results import Batch, Rendered
from duofold.export.source import Progress
from duofold.film import Film
from duofold.media import scene_file
from duofold.media.outputs.formats import as_still
from duofold.media.outputs.targets import NamedFile, PathLike
from duofold.media.scene_file import SceneLike
from duofold.pixels import Pixels
from duofold.scene.in_memory import Input, InputLike
from duofold.scene.scene import Scene
from duofold.scene.serialising import files_of
from duofold.scene.shots import unused_defaults
from duofold.scene.variants import chosen_variant

Pictures = InputLike | Sequence[InputLike] | None


def render(
    picture: Pictures = None,
    output: PathLike | BinaryIO | None = None,
    *,
    scene: SceneLike | None = None,
    format: str | None = None,
    save_scene: PathLike | None = None,
    progress: Progress | None = None,
    **options: Any,
) -> Rendered | Batch:
    """Write a film or a still of `picture`, in the format that `output`'s extension names.

    A picture is a path, a Pillow image, an array, or the bytes of a picture's or a recording's file.
    `output` may be an open binary file, which gets `format`.
    `options` are `Scene` fields, and override those of `scene`, a file or a dict too. Two pictures with one output file
    are the inner display's and the cover's. Others make a shot each.
    With a folder, several pictures or a scene's variants make a `Batch`, each in `format` (mp4).
    `progress` is called with the frames done and the total; whatever it raises stops the work and leaves no file.
    """
    pictures, chosen = _pictures(picture), _scene(scene, options)
    inputs = [value for value in (*pictures, *files_of(chosen)) if isinstance(value, Path)]
    inputs += [Path(scene)] if isinstance(scene, str | os.PathLike) else []
    plan = jobs.plan(chosen, pictures, output, format, options, inputs)
    _warn_of_unused(chosen, options, is_one_still=not plan.folder and plan.jobs[0].scene.is_still)
    if save_scene is not None and NamedFile(save_scene, inputs).path.suffix.lower() != ".toml":
        raise DuofoldError(f"--save-scene takes the name of a .toml file to write, and {save_scene} is not one")
    if save_scene is not None:
        scene_file.format_scene(plan.scene, Path(save_scene).parent)  # refuses what a file cannot hold
    result = runner.run(plan, progress)
    if save_scene is not None:
        scene_file.save_scene(plan.scene, Path(save_scene))
    return result


def still(picture: Pictures = None, *, scene: SceneLike | None = None, **options: Any) -> Image.Image:
    """The still that `render` would write to a PNG: RGBA on a transparent background, and otherwise RGB."""
    chosen = jobs.with_pictures(_scene(scene, options), _pictures(picture), options, is_one_still=True)
    _warn_of_unused(chosen, options, is_one_still=True)
    chosen = as_still(jobs.first_still(chosen_variant(chosen), options))
    (pixels,) = frames(scene=chosen)
    return Image.fromarray(pixels).convert("RGBA" if chosen.transparent else "RGB")


def frames(picture: Pictures = None, *, scene: SceneLike | None = None, **options: Any) -> Iterator[Pixels]:
    """Each frame as (height, width, 4) uint8 RGBA with straight alpha. Frames are drawn as they are asked for."""
    chosen = jobs.with_pictures(_scene(scene, options), _pictures(picture), options, is_one_still=False)
    _warn_of_unused(chosen, options, is_one_still=False)
    film = Film(chosen)

    def drawn() -> Iterator[Pixels]:
        with film:
            for frame in film.frames(mapped=True):
                yield frame.copy()

    return drawn()


def _scene(scene: SceneLike | None, options: dict[str, Any]) -> Scene:
    return scene_file.as_scene(scene).overridden(**options)


def _warn_of_unused(scene: Scene, options: dict[str, Any], *, is_one_still: bool) -> None:
    """One still of a film can be at any fold."""
    for key in unused_defaults(scene, (key for key in options if not (key == "fold" and is_one_still))):
        warnings.warn(f"{key} changes nothing, since the shots' own keys come first", DuofoldWarning, stacklevel=3)


def _pictures(picture: object) -> list[Input]:
    if picture is None:
        return []
    given = (
        list(picture)
        if isinstance(picture, list | tuple | Iterator) and not isinstance(picture, io.IOBase)
        else [picture]
    )
    if not given:
        raise DuofoldError("the list of pictures is empty; pass None for the built-in lock screen")
    pictures = [Scene.of(picture=one).picture for one in given]
    if None in pictures:
        raise DuofoldError("the list of pictures holds a None; leave it out")
    for file in (one for one in pictures if isinstance(one, Path) and one.suffix.lower() == ".toml"):
        raise DuofoldError(f"{file} is a scene file, not a picture; give it as --scene {file}")
    return [one for one in pictures if one]
