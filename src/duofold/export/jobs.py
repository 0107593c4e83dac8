"""Which outputs a request makes, in what format and under what names. Mistakes are refused here, before any drawing."""

import os
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

from duofold.errors import DuofoldError
from duofold.media.inputs.screenshots import pair_up
from duofold.media.outputs.formats import FORMATS, Format, format_named, format_of
from duofold.media.outputs.targets import DerivedFile, Folder, NamedFile, NewFile, PathLike, Stream, Target, output_path
from duofold.scene.in_memory import Input
from duofold.scene.scene import Scene


@dataclass(frozen=True)
class Job:
    """One output. `scene` is as `format` needs it drawn."""

    scene: Scene
    format: Format
    target: Target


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
    format = by_suffix or (format_named(format_name) if format_name else _default(scene, into_folder and not several))
    scene = _suited(scene, format, given)
    if format.files and output is None:
        raise DuofoldError(f"--format {format.name} fills a folder; name one with -o")

    target: Target
    if into_folder and (several or (pictures and not format.files)):
        adapted, jobs = format.adapt(scene), []
        for picture, stem in zip(pictures, _distinct_stems(pictures), strict=True):
            name = path / f"{stem}{format.suffix}"
            target = Folder(name, format.files, inputs) if format.files else DerivedFile(name, inputs)
            jobs.append(Job(adapted.but(picture=picture), format, target))
        return Plan(scene, jobs, path)

    scene = _with_pictures(scene, pictures, given)
    stem = f"{scene.picture.stem}-fold" if scene.picture else "duofold"
    if format.files:
        target = Folder(path, format.files, inputs)
    else:
        target = NamedFile(path, inputs) if by_suffix else NewFile(path / f"{stem}{format.suffix}")
    return Plan(scene, [Job(format.adapt(scene), format, target)])


def _plan_stream(
    scene: Scene, pictures: list[Input], stream: BinaryIO, format_name: str | None, given: Collection[str]
) -> Plan:
    if not hasattr(stream, "write"):
        raise DuofoldError(f"the output is a path or an open binary file, and a {type(stream).__name__} is neither")
    format_name = format_name or Path(str(getattr(stream, "name", ""))).suffix
    format = format_named(format_name) if format_name else _default(scene, fills_folder=False)
    if format.files:
        raise DuofoldError(f"the format {format.name} fills a folder, so the output must be a folder's name")
    scene = _with_pictures(_suited(scene, format, given), pictures, given)
    return Plan(scene, [Job(format.adapt(scene), format, Stream(stream))])


def _default(scene: Scene, fills_folder: bool) -> Format:
    return FORMATS["frames" if fills_folder else "png" if scene.is_still else "mov" if scene.transparent else "mp4"]


def _suited(scene: Scene, format: Format, given: Collection[str]) -> Scene:
    """Without what a scene file says for another format. An option given now is refused if it does not suit."""
    idle = ["max_size"] * (not format.takes_max_size) + ["fold", "time"] * (format.holds == "film")
    scene = scene.but(**{name: None for name in idle if name not in given and getattr(scene, name) is not None})
    format.check(scene)
    return scene


def _with_pictures(scene: Scene, pictures: list[Input], given: Collection[str]) -> Scene:
    if len(pictures) < 2:
        return scene.but(picture=pictures[0]) if pictures else scene
    if "cover" in given and scene.cover:
        raise DuofoldError("--cover already names the cover's picture; give one other, or give -o a folder")
    inner, cover = pair_up(pictures, scene.device)
    return scene.but(picture=inner, cover=cover)


def _distinct_stems(pictures: list[Input]) -> list[str]:
    """`en/home.png` and `de/home.png` become `en-home` and `de-home`. Some file systems ignore case."""
    places = [(picture if isinstance(picture, Path) else Path(picture.stem)).absolute() for picture in pictures]
    for stems in ([place.stem for place in places], [f"{place.parent.name}-{place.stem}" for place in places]):
        if len({stem.casefold() for stem in stems}) == len(stems):
            return stems
    return [f"{number}-{place.stem}" for number, place in enumerate(places, 1)]
