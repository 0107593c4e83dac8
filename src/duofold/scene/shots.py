"""A film's shots, each as a whole scene: the film's defaults, what carries on from the last shot, and its own keys."""

import warnings
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from duofold.errors import DuofoldWarning, located
from duofold.scene.fields import declared
from duofold.scene.keys import at_rest
from duofold.scene.scene import PICTURES, Scene

_MOVES = {"motion", "checkpoints"}
_RESTS = {"pose", "fold"}
_OF_A_MOTION = {"motion", "checkpoints", "duration", "hold", "start", "loop"}
_OF_A_LOCK_SCREEN = {"clock", "date"}
_VIEWPOINT = {"camera", "camera_keys", "device_keys", "eye", "target", "fov"}


class Shot(NamedTuple):
    """`number` counts from 1, and is 0 for a scene that has no shots. `keys` are those that the shot gives itself.

    A shot that `rests` does so at `fold`, or else where the last one ended. One that `keeps_view` keeps its camera too.
    """

    scene: Scene
    number: int = 0
    keys: frozenset[str] = frozenset()
    rests: bool = False
    fold: float | None = None
    keeps_view: bool = False


def shots_of(scene: Scene) -> list[Shot]:
    """`scene` has no variants."""
    if not scene.shots:
        return [Shot(scene)]
    # A loop and a still's time are the whole film's.
    given = {name: value for name, value in scene.given.items() if name not in ("shots", "loop", "time")}
    defaults = Scene.of(**{"inner_start": "open"} | given)
    shots: list[Shot] = []
    for number, own in enumerate(scene.shots, 1):
        with located(f"shot {number}"):
            shots.append(_shot(defaults, own, shots))
    if any(shot.scene.shows_lock_screen for shot in shots):  # the film's clock and date are for those shots alone
        shots = [shot if shot.scene.shows_lock_screen else _without(shot, _OF_A_LOCK_SCREEN) for shot in shots]
    return shots


def unused_defaults(scene: Scene, keys: Iterable[str]) -> list[str]:
    """Those of `keys` that no shot would take from the top. A `loop` there is the film's own."""

    def takes(key: str, own: Mapping[str, Any], is_first: bool) -> bool:
        moves, rests = bool(own.keys() & _MOVES), bool(own.keys() & _RESTS)
        if key in _OF_A_MOTION:
            return key not in own and (moves or (is_first and not rests))
        if key == "fold" and "pose" in own:
            return False
        return key not in own and (key not in _RESTS or (not moves and (is_first or rests)))

    shots = list(enumerate(scene.shots))
    return [key for key in keys if shots and key != "loop" and not any(takes(key, own, not n) for n, own in shots)]


def _shot(defaults: Scene, own: Mapping[str, Any], earlier: list[Shot]) -> Shot:
    keys, last, number = frozenset(own), earlier[-1] if earlier else None, len(earlier) + 1
    moves, stays = bool(keys & _MOVES), last is not None and not keys & (_MOVES | _RESTS)
    inherited = defaults.given | (_carried_pictures(last.scene, keys) if last else {})
    # A device stays with its picture, and a new picture goes on the first shot's.
    if last and not defaults.device and (device := (earlier[0] if "picture" in keys else last).scene.device):
        inherited["device"] = device
    # A default fold or pose gives way to the shot's own motion, and a default motion to its rest.
    dropped = {"fold", "pose"} if moves else {"fold"} if "pose" in keys or stays else set()
    dropped |= {"checkpoints"} if last or keys & _RESTS else set()
    inherited = {name: value for name, value in inherited.items() if name not in dropped}
    if last and stays:
        carried = {"pose"} if keys & _VIEWPOINT else {"pose", *_VIEWPOINT}
        inherited |= {name: getattr(last.scene, name) for name in carried}
        if keys & _VIEWPOINT:
            inherited["device_keys"] = at_rest(last.scene.device_keys)
    scene = Scene.of(**inherited).with_defaults(**own)
    rests = stays or scene.fold is not None or (scene.pose is not None and not moves)
    if rests and (idle := keys & _OF_A_MOTION):
        remedy = "leave out its fold" if "fold" in keys and moves else "give it a length, or a motion"
        message = f"shot {number} rests, so its {min(idle)} changes nothing; {remedy}"
        warnings.warn(message, DuofoldWarning, stacklevel=1)
    return Shot(scene.but(fold=None), number, keys, rests, scene.fold, stays and not keys & _VIEWPOINT)


def _without(shot: Shot, defaults: set[str]) -> Shot:
    dropped = (defaults - shot.keys) & shot.scene.model_fields_set
    kept = {name: value for name, value in shot.scene.given.items() if name not in dropped}
    return shot._replace(scene=Scene.of(**kept)) if dropped else shot


def _carried_pictures(last: Scene, keys: frozenset[str]) -> dict[str, Any]:
    """The pictures carry on, and so does the way in which they are shown, until a shot brings its own."""
    names = {name for name in Scene.model_fields if declared(Scene, name)["group"] == PICTURES.title}
    return {name: value for name, value in last.given.items() if name in ({"cover"} if "picture" in keys else names)}
