"""The player bundle: GPU resources, atlases, and a configuration for each setting of the switches."""

from collections.abc import Callable
from importlib.resources import files
from itertools import product
from typing import Any

import numpy as np

from duofold.errors import DuofoldError
from duofold.graphics import glsl
from duofold.graphics.draws import DISPLAY, all_draws
from duofold.graphics.geometry import part_block, vertices_of
from duofold.graphics.uniforms import FRAME
from duofold.media.inputs.background import gradient_stops
from duofold.media.inputs.sources import Displays, open_displays
from duofold.model.curve import Floats
from duofold.playback.prepared_scene import PreparedScene
from duofold.playback.textures import DisplayTexture
from duofold.scene.fields import Stage
from duofold.scene.finishes import finish_of
from duofold.scene.scene import Scene
from duofold.scene.timeline import Timeline
from duofold.scene.values import LARGEST_SIDE
from duofold.web.player.atlases import Atlases, encode
from duofold.web.player.resampling import MOST_PAIRS
from duofold.web.player.tables import clock_table, fold_table, part_name, program_name, progress_table

PLAYER = files("duofold.web.player") / "static"
DENSITY = 1.4  # with the pyramid's own oversampling, over two texels for each CSS pixel of the scene's size
LEAF_TRAVEL = 1.7  # how far a drag goes from closed to flat, in widths of the leaf

SWITCHES: dict[str, dict[str, dict[str, Any]]] = {
    "projection": {name: {"projection": name} for name in ("shared", "surface")},
    "focus": {"travel": {"blur": True}, "off": {"blur": False}},
    "tone": {"fold": {"tone": True}, "off": {"tone": False}},
    "motion": {name: {"motion": name} for name in ("slow", "natural")},
    "camera": {name: {"camera": name} for name in ("calibrated", "telephoto")},
    "ui": {"app": {"look": "app"}},
}


def build_bundle(scene: Scene, displays: Displays) -> dict[str, Any]:
    """The bundle of a page. A recording shows its frame at `scene.time`, or its first."""
    time_s = scene.time or 0.0
    scene = scene.but(fold=None, time=None, look=scene.chosen_look)
    prepared = PreparedScene(scene, displays)
    atlases = Atlases(scene.quality)
    shown = {scene.look: atlases.add(dense_pyramids(prepared), time_s)}
    if scene.look != "app":  # the look decides where a lock screen's clock and a tall picture are put
        with open_displays(scene.but(look="app")) as others:
            shown["app"] = atlases.add(dense_pyramids(PreparedScene(scene, others, prepared)), time_s)

    switches, settings = _switches(scene)
    configurations = Configurations(prepared)
    index = {}
    for numbers in product(*(range(len(changes)) for changes in settings)):
        chosen = [changes[number] for changes, number in zip(settings, numbers, strict=True)]
        switched = scene.overridden(**{name: value for change in chosen for name, value in change.items()})
        index["".join(map(str, numbers))] = configurations.add(switched) | {"atlases": shown[switched.look]}
    return {
        "resources": resources_of(prepared),
        "background": background_of(prepared),
        "atlases": atlases.entries,
        "switches": switches,
        "configurations": index,
        "tables": configurations.tables,
    }


class Configurations:
    """Tables for variations of one scene. Those that two configurations have in common are built once."""

    def __init__(self, prepared: PreparedScene) -> None:
        self.tables: list[dict[str, Any]] = []
        self._base = prepared
        self._numbers: dict[Any, int] = {}

    def add(self, scene: Scene) -> dict[str, Any]:
        """Where in `tables` the scene's clock and states are."""
        if scene.pose or scene.projection == "surface":  # surface-mapped pictures are sharp and undimmed in any case
            scene = scene.but(projection="surface", blur=True, tone=True)
        prepared = PreparedScene(scene, self._base.displays, self._base)

        def number(build: Callable[[Any], dict[str, Any]], stages: Stage, source: object = prepared) -> int:
            if (key := (build, scene.only(stages))) not in self._numbers:
                self._numbers[key] = len(self.tables)
                self.tables.append(build(source))
            return self._numbers[key]

        path, drawn = prepared.camera_path, Stage.CAMERA | Stage.SHADING
        numbers = {"byFold": number(fold_table, drawn if path.follows_fold else drawn | Stage.TIMELINE)}
        if not path.follows_fold:
            numbers["byProgress"] = number(progress_table, drawn | Stage.TIMELINE)
        scales = [path.pixels_per_mm(size) for size in ((1, 10**6), (10**6, 1))]  # for each pixel of the canvas
        return numbers | {"clock": number(clock_table, Stage.TIMELINE, prepared.timeline), "scales": scales}


def resources_of(prepared: PreparedScene) -> dict[str, Any]:
    """The shaders, meshes and blocks, and the few facts about them that the host needs."""
    device, draws = prepared.device, all_draws(prepared.device)
    programs = {program_name(draw): draw.program.sources(device, glsl.WEB) for draw in draws}
    vertex, fragment = ((PLAYER / f"resample.{kind}").read_text(encoding="utf-8") for kind in ("vert", "frag"))
    programs["resample"] = glsl.WEB + vertex, f"{glsl.WEB}#define MOST_PAIRS {MOST_PAIRS}\n{fragment}"
    meshes: list[Floats] = []
    parts = {}
    for name, draw in {part_name(draw): draw for draw in draws}.items():
        mesh, block = vertices_of(draw, device), part_block(draw.part, finish_of(prepared.scene.finish))
        parts[name] = {"first": sum(map(len, meshes)), "count": len(mesh), "block": block, "display": draw.display}
        meshes.append(mesh)
    return {
        "programs": programs,
        "erasing": sorted({program_name(draw) for draw in draws if draw.program.erases}),
        "mirroring": sorted({program_name(draw) for draw in draws if draw.program.mirrors}),
        "bindings": glsl.BINDINGS,
        "format": DISPLAY.attributes,
        "vertices": np.concatenate(meshes),
        "parts": parts,
        "frame": [FRAME.fields[name].start for name in ("frameWidth", "frameHeight")],
        "leafTravel": LEAF_TRAVEL * device.half_width,
    }


def background_of(prepared: PreparedScene) -> Any:
    """A value of CSS's `background`, or an image to cover the element with."""
    background, fill = prepared.scene.background, prepared.background.fill
    if not isinstance(background, str):
        assert not isinstance(fill, tuple)
        return encode(fill[..., :3], 90)
    if isinstance(fill, tuple):
        return background.partition("..")[0]
    stops = ",".join("#{:02x}{:02x}{:02x}".format(*stop) for stop in gradient_stops(prepared.scene))
    return f"{'radial' if prepared.scene.gradient == 'radial' else 'linear'}-gradient({stops})"


def dense_pyramids(prepared: PreparedScene) -> tuple[DisplayTexture, DisplayTexture]:
    """For a dense display of the scene's size."""
    return prepared.pyramids_for(prepared.pixels_per_mm * min(DENSITY, LARGEST_SIDE / max(prepared.scene.size)))


def _switches(scene: Scene) -> tuple[dict[str, dict[str, int]], list[list[dict[str, Any]]]]:
    """Each switch's values as numbers, and the change that each number makes. 0 leaves the scene as it is."""
    numbers: dict[str, dict[str, int]] = {}
    settings = []
    for name, values in SWITCHES.items():
        numbers[name] = {}
        changes: list[dict[str, Any]] = [{}]
        for value, change in values.items():
            if dict(switched := scene.overridden(**change)) == dict(scene):
                numbers[name][value] = 0
            elif _is_playable(switched):
                numbers[name][value] = len(changes)
                changes.append(change)
        settings.append(changes)
    return numbers, settings


def _is_playable(scene: Scene) -> bool:
    """At a very low speed, another motion may pass the limit on a film's length."""
    try:
        Timeline(scene)
    except DuofoldError:
        return False
    return True
