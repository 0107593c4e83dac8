"""`render` and `frames`: from what a user names to a finished file, or to arrays."""

import os
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from duofold.errors import DuofoldError
from duofold.film import Film
from duofold.media import scene_file
from duofold.media.inputs.sources import pair_up
from duofold.media.outputs.pipeline import Load
from duofold.media.outputs.stills import FRAME_NAME
from duofold.media.outputs.targets import DerivedFile, Folder, NamedFile, NewFile, Target, output_path
from duofold.media.outputs.writers import FOLDER, KINDS, MOVING_ONLY, VIDEOS, check_format, kind_of, plan_output
from duofold.pixels import Pixels
from duofold.scene.scene import Scene

PathLike = str | os.PathLike[str]
Progress = Callable[[int, int], None]
PAGE = ".html"


@dataclass(frozen=True)
class Rendered:
    """`seconds` is how long the work took, and `duration` how long the film plays."""

    output: Path
    frames: int
    seconds: float
    duration: float
    renderer: str
    blur_stack_bytes: int


@dataclass(frozen=True)
class Failure:
    picture: Path
    error: str


@dataclass(frozen=True)
class Batch:
    """One film for each picture, in the folder `output`. A picture that failed did not stop the others."""

    output: Path
    frames: int
    seconds: float
    films: list[Rendered]
    failures: list[Failure]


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
    pictures = _paths(picture)
    chosen = _scene(scene, options)
    suffix = _suffix(format, chosen)
    others = [Path(scene)] if isinstance(scene, str | os.PathLike) else []
    if output is not None:
        output_path(output)
    name = None if output is None else os.fspath(output)
    into_folder = name is not None and not _is_page(name) and kind_of(name) == FOLDER
    if name and format and not into_folder:
        raise DuofoldError(f"the name {name} already picks the format; leave out --format, or give -o a folder")
    picks_format = name if name and not (into_folder and (format or len(pictures) > 1)) else f"film{suffix}"
    if not _is_page(picks_format):
        chosen = _suited(chosen, kind_of(picks_format), options)
    batch = into_folder and (len(pictures) > 1 or (format is not None and bool(pictures)))
    if not batch and len(pictures) > 1:
        if options.get("cover"):
            raise DuofoldError("--cover already names the cover's picture; give one other, or give -o a folder")
        inner, cover = pair_up(pictures)
        chosen = chosen.but(picture=inner, cover=cover)
    elif not batch and pictures:
        chosen = chosen.but(picture=pictures[0])
    named = [*pictures, *others, chosen.picture, chosen.cover, chosen.background]
    inputs = [path for path in named if isinstance(path, Path)]
    if save_scene is not None:
        if Path(save_scene).suffix.lower() != ".toml":
            raise DuofoldError(f"--save-scene takes the name of a .toml file to write, and {save_scene} is not one")
        NamedFile(save_scene, inputs)

    result: Rendered | Batch
    if name and batch:
        result = _render_batch(chosen, pictures, Path(name), suffix, inputs, progress)
    elif name is None or (into_folder and format):
        stem = f"{chosen.picture.stem}-fold" if chosen.picture else "duofold"
        result = _render_one(chosen, f"film{suffix}", NewFile(Path(name or ".") / f"{stem}{suffix}"), progress)
    else:
        target = Folder(name, FRAME_NAME, inputs) if into_folder else NamedFile(name, inputs)
        result = _render_one(chosen, name, target, progress)
    if save_scene is not None:
        scene_file.save_scene(chosen, Path(save_scene))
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


def _suited(scene: Scene, kind: str, options: dict[str, Any]) -> Scene:
    """Without what a scene file says for another format. An option given now is left to be refused."""
    idle = ["max_size"] * (kind != "gif") + ["fold", "time"] * (kind in MOVING_ONLY)
    return scene.but(**{name: None for name in idle if name not in options and getattr(scene, name) is not None})


def _is_page(name: str) -> bool:
    return name.lower().endswith(PAGE)


def _suffix(format: str | None, scene: Scene) -> str:
    if format is None:
        return ".png" if scene.is_still else ".mov" if scene.transparent else ".mp4"
    suffix = "." + format.lower().removeprefix(".")
    if suffix not in (known := [*KINDS, PAGE]):
        raise DuofoldError(f"there is no format {format!r}; choose from {', '.join(name[1:] for name in known)}")
    return suffix


def _render_one(scene: Scene, name: str, target: Target, progress: Progress | None) -> Rendered:
    started = time.perf_counter()
    with Film(scene) as film:
        if _is_page(name):
            from duofold.web.player.page import player_page

            with target.staged() as draft:
                draft.write_text(player_page(film), encoding="utf-8")
            written, renderer = film.timeline.frame_count, "WebGL2"
        else:
            output = plan_output(target, kind_of(name), scene, film.timeline.frame_count)

            def draw(wanted: Scene) -> Iterator[Pixels]:
                if wanted != film.scene:
                    film.restyle(wanted)
                if wanted == output.scene:  # and not a trial, after which they would be read again
                    film.unload_pictures()
                total = len(film.timeline.frame_times())
                for done, frame in enumerate(film.frames(output.pixel_format, lent=True), 1):
                    if progress:
                        progress(done, total)
                    yield frame

            # Starting a video's renderer now lets its pictures be blurred while the encoder loads.
            on_processor = output.kind not in VIDEOS or film.renderer.is_software
            load = Load(on_processor, recording=film.displays.duration_s > 0)
            written, renderer = output.write(draw, film.displays.sound, load), film.renderer.name
        duration = 0.0 if film.scene.is_still else written / film.scene.fps
        return Rendered(target.path, written, time.perf_counter() - started, duration, renderer, film.blur_stack_bytes)


def _render_batch(
    scene: Scene, pictures: list[Path], folder: Path, suffix: str, inputs: list[Path], progress: Progress | None
) -> Batch:
    started = time.perf_counter()
    # A mistake in what the pictures share is one error, not one for each of them.
    if suffix != PAGE:
        check_format(KINDS[suffix], scene)
    Film(scene.but(picture=None)).close()
    targets = [DerivedFile(folder / f"{stem}{suffix}", inputs) for stem in _distinct_stems(pictures)]
    films, failures = [], []
    for index, (picture, target) in enumerate(zip(pictures, targets, strict=True)):

        def overall(done: int, total: int, before: int = index) -> None:
            if progress:
                progress(before * total + done, len(pictures) * total)

        try:
            films.append(_render_one(scene.but(picture=picture), str(target.path), target, overall))
        except DuofoldError as error:
            failures.append(Failure(picture, str(error)))
    return Batch(folder, sum(film.frames for film in films), time.perf_counter() - started, films, failures)


def _distinct_stems(pictures: list[Path]) -> list[str]:
    """`en/home.png` and `de/home.png` become `en-home` and `de-home`. Some file systems ignore case."""
    places = [picture.absolute() for picture in pictures]
    for stems in ([place.stem for place in places], [f"{place.parent.name}-{place.stem}" for place in places]):
        if len({stem.casefold() for stem in stems}) == len(stems):
            return stems
    return [f"{number}-{place.stem}" for number, place in enumerate(places, 1)]
