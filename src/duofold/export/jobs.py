"""Which outputs a request makes, in what format and under what names. Mistakes are refused here, before any drawing."""

import os
from collections.abc import Collection
from contextlib import closing, nullcontext
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

from duofold.errors import DuofoldError, located
from duofold.media.inputs.screenshots import pair_up
from duofold.media.outputs.formats import FORMATS, Format, format_named, format_of
from duofold.media.outputs.targets import DerivedFile, Folder, NamedFile, NewFile, PathLike, Stream, Target, output_path
from duofold.playback.prepared_film import PreparedFilm
from duofold.scene.in_memory import Input
from duofold.scene.scene import Scene
from duofold.scene.serialising import files_of
from duofold.scene.variants import chosen_variant, variants_of


@dataclass(frozen=True)
class Job:
    """One output. `scene` is as `format` needs it drawn."""

    scene: Scene
    format: Format
    target: Target
    variant: str | None = None


@dataclass(frozen=True)
class Plan:
    """`scene` is what the jobs share, as it would be saved. Only a batch has a `folder`."""

    scene: Scene
    jobs: list[Job]
    folder: Path | None = None


def plan(
    scene: Scene,
    pictures: list[Input],
    output: PathLike | BinaryIO | None,
    format_name: str | None,
    given: Collection[str],
    inputs: list[Path],
) -> Plan:
    """`given` names the options that did not come from a scene file. `inputs` must not be overwritten."""
    if output is not None and not isinstance(output, str | os.PathLike):
        return _plan_stream(scene, pictures, output, format_name, given)
    path = Path() if output is None else output_path(output)
    by_suffix = None if output is None else format_of(os.fspath(output))
    if by_suffix and format_name:
        raise DuofoldError(f"the name {output} already picks the format; leave out --format, or give -o a folder")
    into_folder, several = output is not None and not by_suffix, len(pictures) > 1
    is_one_folder = into_folder and not several and not scene.variants
    format = by_suffix or (format_named(format_name) if format_name else _default(scene, is_one_folder))
    if format.files and output is None:
        raise DuofoldError(f"--format {format.name} fills a folder; name one with -o")

    def named(stem: str, reads: list[Path]) -> Target:
        name = path / f"{stem}{format.suffix}"
        return Folder(name, format.files, reads) if format.files else DerivedFile(name, reads)

    has_stills = bool(scene.shots) and format.holds == "still" and not scene.is_still
    if into_folder and (several or (pictures and not (format.files or scene.variants or has_stills))):
        scenes = [_drawn(scene.overridden(picture=picture), format, given) for picture in pictures]
        targets = [named(stem, inputs) for stem in _distinct_stems(pictures)]
        return Plan(scene, [Job(one, format, target) for one, target in zip(scenes, targets, strict=True)], path)

    scene = _with_pictures(scene, pictures, given)
    variants = variants_of(scene)
    inputs = [*inputs, *(file for one in variants.values() for file in files_of(one) if isinstance(file, Path))]
    stem = _stem(scene, inputs)
    if (into_folder and (variants or has_stills)) or (output is None and len(variants) > 1):
        jobs = []
        for name, one in (variants or {"": scene}).items():
            with located(f"variant {name}") if name else nullcontext():
                for ending, drawn in _checked_outputs(one, format, given):
                    jobs.append(Job(drawn, format, named((name or stem) + ending, inputs), name or None))
        return Plan(scene, jobs, path)

    target: Target
    if format.files:
        target = Folder(path, format.files, inputs)
    else:
        target = NamedFile(path, inputs) if by_suffix else NewFile(path / f"{stem}{format.suffix}")
    return Plan(scene, [Job(_drawn(scene, format, given), format, target, next(iter(variants), None))])


def _plan_stream(
    scene: Scene, pictures: list[Input], stream: BinaryIO, format_name: str | None, given: Collection[str]
) -> Plan:
    if not hasattr(stream, "write"):
        raise DuofoldError(f"the output is a path or an open binary file, and a {type(stream).__name__} is neither")
    format_name = format_name or Path(str(getattr(stream, "name", ""))).suffix
    format = format_named(format_name) if format_name else _default(scene, fills_folder=False)
    if format.files:
        raise DuofoldError(f"the format {format.name} fills a folder, so the output must be a folder's name")
    scene = _with_pictures(scene, pictures, given)
    return Plan(scene, [Job(_drawn(scene, format, given), format, Stream(stream))])


def _default(scene: Scene, fills_folder: bool) -> Format:
    return FORMATS["frames" if fills_folder else "png" if scene.is_still else "mov" if scene.transparent else "mp4"]


def _drawn(scene: Scene, format: Format, given: Collection[str]) -> Scene:
    """The scene as `format` needs it, without what a scene file says for another format.

    An option that is `given` now is refused if it does not suit.
    """
    scene = chosen_variant(scene)
    of_stills = ["time"] if scene.shots else ["fold", "time"]
    idle = ["max_size"] * (not format.takes_max_size) + of_stills * (format.holds == "film")
    scene = scene.but(**{name: None for name in idle if name not in given and getattr(scene, name) is not None})
    format.check(scene)
    return format.adapt(first_still(scene) if format.holds == "still" else scene)


def _checked_outputs(scene: Scene, format: Format, given: Collection[str]) -> list[tuple[str, Scene]]:
    """One film, or a still of each shot, with what its name ends in. Every file is opened, to find mistakes now."""
    has_stills = scene.shots and format.holds == "still" and not scene.is_still
    with closing(PreparedFilm(scene if has_stills else _drawn(scene, format, given))) as film:
        film.frame_times()  # refuses a time past the end
        if not has_stills:
            return [("", film.scene)]
        return [(f"-{index + 1}", _drawn(film.still_of(index), format, given)) for index in range(len(film.shots))]


def first_still(scene: Scene) -> Scene:
    """A film of shots that names no time stands for its first shot, at rest."""
    if not scene.shots or scene.is_still:
        return scene
    with closing(PreparedFilm(scene.but(shots=scene.shots[:1]))) as film:
        return film.still_of(0)


def _with_pictures(scene: Scene, pictures: list[Input], given: Collection[str]) -> Scene:
    """Two pictures may be the inner display's and the cover's. Otherwise each makes a shot."""
    if len(pictures) < 2:
        return scene.overridden(picture=pictures[0]) if pictures else scene
    if len(pictures) == 2 and "cover" not in given and (pair := pair_up(pictures, scene.device)):
        return scene.overridden(picture=pair[0], cover=pair[1])
    if scene.shots:
        raise DuofoldError("the scene has shots of its own; name their pictures in it, or give -o a folder")
    return scene.but(shots=[{"picture": picture} for picture in pictures])


def _stem(scene: Scene, inputs: list[Path]) -> str:
    """For an output that is not named: after the picture, or after the scene file of a film."""
    files = [path for path in inputs if path.suffix.lower() == ".toml" and path != scene.device]
    if scene.shots and files:
        return files[0].stem
    picture = scene.shots[0].get("picture", scene.picture) if scene.shots else scene.picture
    return f"{picture.stem}-fold" if isinstance(picture, Input) else "duofold"


def _distinct_stems(pictures: list[Input]) -> list[str]:
    """`en/home.png` and `de/home.png` become `en-home` and `de-home`. Some file systems ignore case."""
    places = [(picture if isinstance(picture, Path) else Path(picture.stem)).absolute() for picture in pictures]
    for stems in ([place.stem for place in places], [f"{place.parent.name}-{place.stem}" for place in places]):
        if len({stem.casefold() for stem in stems}) == len(stems):
            return stems
    return [f"{number}-{place.stem}" for number, place in enumerate(places, 1)]
