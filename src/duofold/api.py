"""`render` and `frames`: from what a user names to a finished file, or to arrays."""

import os
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import Any

from duofold.errors import DuofoldError
from duofold.film import Film
from duofold.media import scene_file
from duofold.media.inputs.sources import pair_up
from duofold.media.outputs.pipeline import Load
from duofold.media.outputs.staging import check_target, staged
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
    if save_scene is not None:
        if Path(save_scene).suffix.lower() != ".toml":
            raise DuofoldError(f"--save-scene takes the name of a .toml file to write, and {save_scene} is not one")
        named = [*pictures, *others, chosen.picture, chosen.cover, chosen.background]
        check_target(Path(save_scene), [path for path in named if isinstance(path, Path)])

    result: Rendered | Batch
    if name and batch:
        result = _render_batch(chosen, pictures, Path(name), suffix, others, progress)
    else:
        if name is None or (into_folder and format):
            _make_folder(Path(name or "."))
            name = os.fspath(_unused_name(Path(name or "."), chosen, suffix))
        result = _render_one(chosen, name, others, progress)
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


def _make_folder(folder: Path) -> None:
    try:
        folder.mkdir(exist_ok=True)
    except OSError as error:
        raise DuofoldError(f"cannot make the folder {folder}: {error.strerror}; choose another output") from None


def _is_page(name: str) -> bool:
    return name.lower().endswith(PAGE)


def _suffix(format: str | None, scene: Scene) -> str:
    if format is None:
        return ".png" if scene.is_still else ".mov" if scene.transparent else ".mp4"
    suffix = "." + format.lower().removeprefix(".")
    if suffix not in (known := [*KINDS, PAGE]):
        raise DuofoldError(f"there is no format {format!r}; choose from {', '.join(name[1:] for name in known)}")
    return suffix


def _unused_name(folder: Path, scene: Scene, suffix: str) -> Path:
    stem = f"{scene.picture.stem}-fold" if scene.picture else "duofold"
    names = (folder / f"{stem}{f'-{number}' if number > 1 else ''}{suffix}" for number in count(1))
    return next(name for name in names if not os.path.lexists(name))


def _render_one(scene: Scene, name: str, others: list[Path], progress: Progress | None) -> Rendered:
    started = time.perf_counter()
    with Film(scene) as film:
        inputs = [*film.displays.inputs, *others]
        if _is_page(name):
            from duofold.web.player.page import player_page

            check_target(Path(name), inputs)
            with staged(Path(name)) as draft:
                draft.write_text(player_page(film), encoding="utf-8")
            written, renderer = film.timeline.frame_count, "WebGL2"
        else:
            output = plan_output(name, scene, inputs, film.timeline.frame_count)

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
        return Rendered(Path(name), written, time.perf_counter() - started, duration, renderer, film.blur_stack_bytes)


def _render_batch(
    scene: Scene, pictures: list[Path], folder: Path, suffix: str, others: list[Path], progress: Progress | None
) -> Batch:
    started = time.perf_counter()
    # A mistake in what the pictures share is one error, not one for each of them.
    if suffix != PAGE:
        check_format(KINDS[suffix], scene)
    Film(scene.but(picture=None)).close()
    _make_folder(folder)
    films, failures = [], []
    for index, (picture, stem) in enumerate(zip(pictures, _distinct_stems(pictures), strict=True)):

        def overall(done: int, total: int, before: int = index) -> None:
            if progress:
                progress(before * total + done, len(pictures) * total)

        try:
            name = os.fspath(folder / f"{stem}{suffix}")
            films.append(_render_one(scene.but(picture=picture), name, [*pictures, *others], overall))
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
