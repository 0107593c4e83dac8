"""Which outputs a request makes, in what format and under what names. Mistakes are refused here, before any drawing."""

import os
import warnings
from collections.abc import Collection, Mapping
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

from duofold.errors import DuofoldError, DuofoldWarning
from duofold.media.inputs.screenshots import pair_up
from duofold.media.outputs.formats import FORMATS, Format, format_named, format_of
from duofold.media.outputs.targets import (
    DerivedFile,
    Folder,
    LastOfSeries,
    NamedFile,
    NewFile,
    PathLike,
    Stream,
    Target,
    output_path,
)
from duofold.playback.prepared_film import PreparedFilm
from duofold.scene.in_memory import Input
from duofold.scene.scene import Scene
from duofold.scene.serialising import files_of
from duofold.scene.variants import chosen_variant, naming_variant, variants_of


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

    def named(stem: str, reads: list[Path], ends_series: bool = False) -> Target:
        name, file = path / f"{stem}{format.suffix}", LastOfSeries if ends_series else DerivedFile
        return Folder(name, format.files, reads) if format.files else file(name, reads)

    # A folder gets an output for each variant, if there are any; else for each picture; else for each shot's still.
    is_by_shot = _has_stills(scene, format) and not several
    is_by_variant = bool(scene.variants) and not (several and scene.variant)
    if into_folder and pictures and not (is_by_variant or is_by_shot) and (several or not format.files):
        scenes = [_drawn(chosen_variant(scene.overridden(picture=picture)), format, given) for picture in pictures]
        targets = [named(stem, inputs) for stem in _distinct_stems(pictures)]
        return Plan(scene, [Job(one, format, target) for one, target in zip(scenes, targets, strict=True)], path)

    scene = with_pictures(scene, pictures, given, is_one_still=not into_folder and format.holds == "still")
    variants, stem = variants_of(scene), _stem(scene, inputs)
    inputs = [*inputs, *{file for one in variants.values() for file in files_of(one) if isinstance(file, Path)}]
    if (into_folder and (variants or is_by_shot)) or (output is None and len(variants) > 1):
        outputs = _checked_outputs(variants or {None: scene}, format, given)
        last_endings = {name: ending for name, ending, _ in outputs if ending}
        jobs = [
            Job(drawn, format, named((name or stem) + ending, inputs, ending == last_endings.get(name)), name)
            for name, ending, drawn in outputs
        ]
        return Plan(scene, jobs, path)

    target: Target
    if format.files:
        target = Folder(path, format.files, inputs)
    else:
        target = NamedFile(path, inputs) if by_suffix else NewFile(path / f"{stem}{format.suffix}")
    return Plan(scene, [_only_job(scene, format, target, given)])


def _plan_stream(
    scene: Scene, pictures: list[Input], stream: BinaryIO, format_name: str | None, given: Collection[str]
) -> Plan:
    if not hasattr(stream, "write"):
        raise DuofoldError(f"the output is a path or an open binary file, and a {type(stream).__name__} is neither")
    format_name = format_name or Path(str(getattr(stream, "name", ""))).suffix
    format = format_named(format_name) if format_name else _default(scene, fills_folder=False)
    if format.files:
        raise DuofoldError(f"the format {format.name} fills a folder, so the output must be a folder's name")
    scene = with_pictures(scene, pictures, given, is_one_still=format.holds == "still")
    return Plan(scene, [_only_job(scene, format, Stream(stream), given)])


def _only_job(scene: Scene, format: Format, target: Target, given: Collection[str]) -> Job:
    chosen, name = chosen_variant(scene), scene.variant or next((one.name for one in scene.variants), None)
    with naming_variant(name):
        return Job(_drawn(chosen, format, given), format, target, name)


def _default(scene: Scene, fills_folder: bool) -> Format:
    """A film with any transparent variant is .mov throughout."""
    scenes = list(variants_of(scene).values()) or [scene]
    is_still, is_transparent = all(one.is_still for one in scenes), any(one.transparent for one in scenes)
    return FORMATS["frames" if fills_folder else "png" if is_still else "mov" if is_transparent else "mp4"]


def _drawn(scene: Scene, format: Format, given: Collection[str]) -> Scene:
    """The scene as `format` needs it, without what a scene file says for another format.

    An option that is `given` now is refused if it does not suit.
    """
    of_stills = ["time"] if scene.shots else ["fold", "time"]
    idle = ["max_size"] * (not format.takes_max_size) + of_stills * (format.holds == "film")
    scene = scene.but(**{name: None for name in idle if name not in given and getattr(scene, name) is not None})
    format.check(scene)
    if "music" in given and scene.music and not format.sound:
        message = f"the format {format.name} has no sound; for the music, use .mp4, .mov or .webm"
        warnings.warn(message, DuofoldWarning, stacklevel=1)
    return format.adapt(first_still(scene, given) if format.holds == "still" else scene)


def _has_stills(scene: Scene, format: Format) -> bool:
    """Whether a folder gets a still of each shot."""
    return bool(scene.shots) and format.holds == "still" and not scene.is_still


def _checked_outputs(
    variants: Mapping[str, Scene] | Mapping[None, Scene], format: Format, given: Collection[str]
) -> list[tuple[str | None, str, Scene]]:
    """Each variant's film or stills, after its name and what that ends in. Every file is opened, to find mistakes."""
    outputs: list[tuple[str | None, str, Scene]] = []
    film = None
    try:
        for name, scene in variants.items():
            with naming_variant(name):
                has_stills = _has_stills(scene, format)
                film = PreparedFilm(scene if has_stills else _drawn(scene, format, given), previous=film)
                film.frame_times()  # refuses a time past the end
                if has_stills:
                    stills = (_drawn(film.still_of(index), format, given) for index in range(len(film.shots)))
                    outputs += [(name, f"-{number}", still) for number, still in enumerate(stills, 1)]
                else:
                    outputs.append((name, "", film.scene))
    finally:
        if film:
            film.close()
    return outputs


def first_still(scene: Scene, given: Collection[str]) -> Scene:
    """A film of shots that names no time stands for its first shot: at rest, or at a fold that is `given` now."""
    if not scene.shots or scene.is_still:
        return scene
    with closing(PreparedFilm(scene.but(shots=scene.shots[:1]))) as film:
        still = film.still_of(0)
    return still.but(fold=scene.fold) if "fold" in given and scene.fold is not None else still


def with_pictures(scene: Scene, pictures: list[Input], given: Collection[str], *, is_one_still: bool) -> Scene:
    """Two pictures may be the inner display's and the cover's. Otherwise each makes a shot."""
    if len(pictures) < 2:
        return scene.overridden(picture=pictures[0]) if pictures else scene
    if len(pictures) == 2 and "cover" not in given and (pair := pair_up(pictures, scene.device)):
        return scene.overridden(picture=pair[0], cover=pair[1])
    if scene.shots:
        raise DuofoldError("the scene has shots of its own; name their pictures in it")
    if is_one_still and scene.time is None:
        raise DuofoldError(f"one still cannot show {len(pictures)} pictures; give -o a folder, with --format png")
    return scene.but(shots=[{"picture": picture} for picture in pictures])


def _stem(scene: Scene, inputs: list[Path]) -> str:
    """For an output that is not named: after the picture, or after the scene file of a film."""
    if scene.shots and (
        scene_files := {path for path in inputs if path.suffix.lower() == ".toml"} - {*files_of(scene)}
    ):
        return scene_files.pop().stem
    picture = scene.shots[0].get("picture", scene.picture) if scene.shots else scene.picture
    return f"{picture.stem}-fold" if isinstance(picture, Input) else "duofold"


def _distinct_stems(pictures: list[Input]) -> list[str]:
    """`en/home.png` and `de/home.png` become `en-home` and `de-home`. Some file systems ignore case."""
    places = [(picture if isinstance(picture, Path) else Path(picture.stem)).absolute() for picture in pictures]
    for stems in ([place.stem for place in places], [f"{place.parent.name}-{place.stem}" for place in places]):
        if len({stem.casefold() for stem in stems}) == len(stems):
            return stems
    return [f"{number}-{place.stem}" for number, place in enumerate(places, 1)]
