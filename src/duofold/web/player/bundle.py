"""The player bundle: GPU resources, atlases, and a configuration for each setting of the switches."""

import re
from importlib.resources import files
from itertools import product
from typing import Any

from duofold.errors import DuofoldError
from duofold.graphics import glsl
from duofold.graphics.frame_state import POSE, SHARP_FROM, Poser
from duofold.graphics.geometry import VERTEX_FORMAT, Kit
from duofold.media.inputs.sources import Displays, open_displays
from duofold.model.camera_path import Shot
from duofold.model.device import DUO
from duofold.model.timeline import Timeline
from duofold.playback.prepared_scene import Production, Screen, brightness
from duofold.scene.scene import Scene
from duofold.scene.values import LARGEST_SIDE, colours
from duofold.web.player.atlases import Atlases, encode
from duofold.web.player.resampling import MOST_PAIRS
from duofold.web.player.tables import clock_table, fold_table, progress_table

PLAYER = files("duofold.web.player") / "static"
DENSITY = 1.4  # with the stack's own oversampling, over two texels for each CSS pixel of the scene's size
LEAF_TRAVEL = 1.7 * DUO.half_width  # how far a drag goes from closed to flat, in millimetres at the device

_PROGRAMS = ("sharp", "blurred", "leaf", "glued", "slab", "lens", "shadow")
_NAMED_MOTION = {"checkpoints": (), "duration": None}
_NAMED_CAMERA = {"camera_keys": (), "fov": None, "eye": None, "target": None}
SWITCHES: dict[str, dict[str, dict[str, Any]]] = {
    "projection": {name: {"projection": name} for name in ("shared", "surface")},
    "focus": {"travel": {"blur": True}, "off": {"blur": False}},
    "tone": {"fold": {"tone": True}, "off": {"tone": False}},
    "motion": {name: {"motion": name, **_NAMED_MOTION} for name in ("slow", "natural")},
    "camera": {name: {"camera": name, **_NAMED_CAMERA} for name in ("calibrated", "telephoto")},
    "ui": {"app": {"look": "app"}},
}


def build_bundle(scene: Scene, displays: Displays) -> dict[str, Any]:
    """The bundle of a page. A recording shows its frame at `scene.time`, or its first."""
    time_s = scene.time or 0.0
    scene = scene.but(fold=None, time=None, look=scene.chosen_look)
    production = Production(scene, displays)
    atlases = Atlases(scene.quality)
    shown = {scene.look: atlases.add(dense_screens(scene, displays), time_s)}
    if scene.look != "app":  # the look decides where a lock screen's clock and a tall picture are put
        with open_displays(scene.but(look="app")) as others:
            shown["app"] = atlases.add(dense_screens(scene, others), time_s)

    switches, settings = _switches(scene)
    configurations = Configurations(production)
    index = {}
    for numbers in product(*(range(len(changes)) for changes in settings)):
        chosen = [changes[number] for changes, number in zip(settings, numbers, strict=True)]
        switched = scene.but(**{name: value for change in chosen for name, value in change.items()})
        index["".join(map(str, numbers))] = configurations.add(switched) | {"atlases": shown[switched.look]}
    return {
        "resources": resources_of(production.kit),
        "background": background_of(production),
        "atlases": atlases.entries,
        "switches": switches,
        "configurations": index,
        "tables": configurations.tables,
    }


class Configurations:
    """Tables for variations of one production's scene. Those that two configurations have in common are built once."""

    def __init__(self, production: Production) -> None:
        self.tables: list[dict[str, Any]] = []
        self._own_cover, self._ground_light = production.poser.own_cover, brightness(production.ground)
        self._numbers: dict[Any, int] = {}

    def add(self, scene: Scene, recording_s: float = 0.0) -> dict[str, Any]:
        """Where in `tables` the scene's clock and poses are."""
        if scene.pose or scene.projection == "surface":  # glued pictures are sharp and undimmed, whatever is asked
            scene = scene.but(projection="surface", blur=True, tone=True)
        timeline = Timeline(scene, recording_s)
        poser = Poser(Shot(scene, timeline), own_cover=self._own_cover, ground_light=self._ground_light, split=False)
        if poser.shot.follows_fold:
            poses = {"byFold": self._number(scene.but(motion="slow", **_NAMED_MOTION), fold_table, poser, timeline)}
        else:
            builders = {"byFold": fold_table, "byProgress": progress_table}
            poses = {name: self._number(scene, build, poser, timeline) for name, build in builders.items()}
        timing = scene.but(projection="shared", blur=True, tone=True, look=None)
        scales = [poser.shot.pixels_per_mm(size) for size in ((1, 10**6), (10**6, 1))]  # for each pixel of the canvas
        return poses | {"clock": self._number(timing, clock_table, timeline), "scales": scales}

    def _number(self, scene: Scene, build: Any, *arguments: Any) -> int:
        if (scene, build) not in self._numbers:
            self._numbers[scene, build] = len(self.tables)
            self.tables.append(build(*arguments))
        return self._numbers[scene, build]


def resources_of(kit: Kit) -> dict[str, Any]:
    """The shaders, meshes and blocks, and the few facts about them that the host needs."""
    sources = {name: list(glsl.program_sources(name, glsl.WEB)) for name in _PROGRAMS}
    sources["resample"] = [
        f"{glsl.WEB}#define MOST_PAIRS {MOST_PAIRS}\n{(PLAYER / name).read_text(encoding='utf-8')}"
        for name in ("resample.vert", "resample.frag")
    ]
    return {
        "programs": {name: [_bare(text) for text in texts] for name, texts in sources.items()},
        "bindings": glsl.BINDINGS,
        "format": VERTEX_FORMAT,
        "vertices": kit.vertices,
        "parts": {name: part._asdict() for name, part in kit.parts.items()},
        "frame": [POSE.fields[name].start for name in ("frameWidth", "frameHeight")],
        "sharpFrom": SHARP_FROM,
        "whenSmall": dict.fromkeys(("sharp", "leaf"), "blurred"),
        "leafTravel": LEAF_TRAVEL,
    }


def background_of(production: Production) -> Any:
    """A value of CSS's `background`, or an image to cover the element with."""
    scene = production.scene
    if not isinstance(scene.background, str):
        assert not isinstance(production.ground, tuple)
        return encode(production.ground[..., :3], 90)
    if scene.transparent or len(colours(scene.background)) == 1:
        return scene.background
    return f"linear-gradient({scene.background.replace('..', ',')})"


def dense_screens(scene: Scene, displays: Displays) -> list[Screen]:
    """The scene's screens, with stacks for a dense display of its size."""
    density = min(DENSITY, LARGEST_SIDE / max(scene.size))
    size = tuple(int(side * density) for side in scene.size)
    return Production(scene.but(size=size, background="transparent"), displays).screens


def _switches(scene: Scene) -> tuple[dict[str, dict[str, int]], list[list[dict[str, Any]]]]:
    """Each switch's values as numbers, and the change that each number makes. 0 leaves the scene as it is."""
    numbers: dict[str, dict[str, int]] = {}
    settings = []
    for name, values in SWITCHES.items():
        numbers[name] = {}
        changes: list[dict[str, Any]] = [{}]
        for value, change in values.items():
            if all(getattr(scene, field) == wanted for field, wanted in change.items()):
                numbers[name][value] = 0
            elif _is_playable(scene.but(**change)):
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


def _bare(source: str) -> str:
    lines = (line.strip() for line in re.sub(r"//.*", "", source).splitlines())
    return "\n".join(filter(None, lines))
