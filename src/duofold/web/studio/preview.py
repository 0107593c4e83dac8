"""The studio's preview: the player bundle for one configuration, without the parts that the page has cached."""

from collections.abc import Callable
from contextlib import ExitStack
from math import atan2, degrees, hypot
from typing import Any

from pydantic import BaseModel, ConfigDict, Field

from duofold.effect.parameters import INNER_DIMS
from duofold.media.inputs.sources import Displays, open_displays
from duofold.model.camera import orbit
from duofold.model.device import DUO
from duofold.playback.prepared_scene import PreparedScene
from duofold.scene.camera_path import CameraPath
from duofold.scene.fields import Stage
from duofold.scene.scene import Scene
from duofold.scene.timeline import Moment, Timeline, checkpoints_of
from duofold.scene.values import SMALLEST_SIDE
from duofold.web.player.atlases import Atlases
from duofold.web.player.bundle import Configurations, background_of, dense_pyramids, resources_of
from duofold.web.player.pack import pack
from duofold.web.studio import notices
from duofold.web.studio.document import Document, options_of
from duofold.web.studio.uploads import Uploads

PREVIEW_SIZE = (1600, 900)
DISTANCES = (150.0, 3000.0)  # from the target; nearer, the leaf would sweep past the eye
STEEPEST_DEG = 85.0


class Turn(BaseModel):
    """A move of the camera about its target, from where it stands at `time`."""

    model_config = ConfigDict(allow_inf_nan=False)

    time: float = 0.0
    azimuth: float = 0.0
    elevation: float = 0.0
    zoom: float = Field(1.0, gt=0)


class Request(Document):
    """`have` holds the key of each part that the page has. A recording shows its frame at `frame_s`."""

    have: dict[str, str] = Field(default_factory=dict)
    frame_s: float = Field(0.0, ge=0, allow_inf_nan=False)
    turn: Turn | None = None


class Preview:
    """Keeps the last pictures open, so that a change of camera or motion costs only its tables. Use one thread."""

    def __init__(self, uploads: Uploads) -> None:
        self._uploads = uploads
        self._open = ExitStack()
        self._displays: tuple[str, Displays] | None = None
        self._prepared: PreparedScene | None = None

    def close(self) -> None:
        self._open.close()

    def answer(self, request: Request) -> bytes:
        scene = request.scene(self._uploads)
        if request.turn:
            scene = scene.but(eye=_turned_eye(scene, request.turn))
        options, scene = options_of(scene), scene.but(fold=None, time=None)
        found: list[str] = []
        with notices.collecting(found):
            pictures_key, displays = self._displays_for(scene)
        prepared = self._prepare(scene, displays)
        frame_s = min(request.frame_s, displays.duration_s)

        def atlases() -> dict[str, Any]:
            collected = Atlases("standard")
            shown = collected.add(dense_pyramids(PreparedScene(Scene(size=PREVIEW_SIZE), displays)), frame_s)
            return {"atlases": collected.entries, "shown": shown}

        makers: dict[str, tuple[str, Callable[[], dict[str, Any]]]] = {
            "resources": (scene.finish, lambda: {"resources": resources_of(prepared)}),
            "pictures": (str(hash((pictures_key, frame_s))), atlases),
            "stage": (str(hash(scene.only(Stage.BACKGROUND))), lambda: {"background": background_of(prepared)}),
        }
        configurations, timeline = Configurations(prepared), Timeline(scene, displays.duration_s)
        return pack(
            {
                "options": options,
                "notices": [self._uploads.in_users_words(notice) for notice in found],
                "keys": {name: key for name, (key, _) in makers.items()},
                "parts": [make() for name, (key, make) in makers.items() if request.have.get(name) != key],
                "configuration": configurations.add(prepared.scene),
                "tables": configurations.tables,
                "checkpoints": [{"time": time_s, "fold": fold} for time_s, fold in checkpoints_of(scene)],
                "keySpan": timeline.key_span_s,
                "automatic": _automatic(scene, CameraPath(scene, DUO, timeline)),
                "recording": displays.duration_s,
            }
        )

    def _displays_for(self, scene: Scene) -> tuple[str, Displays]:
        key = repr(scene.only(Stage.PICTURES))
        if self._displays is None or self._displays[0] != key:
            displays = open_displays(scene)
            self._open.close()
            self._displays = key, self._open.enter_context(displays)
        return self._displays

    def _prepare(self, scene: Scene, displays: Displays) -> PreparedScene:
        shrink = min(max(PREVIEW_SIZE) / max(scene.size), 1)
        size = tuple(max(round(side * shrink), SMALLEST_SIDE) for side in scene.size)
        self._prepared = PreparedScene(scene.but(size=size), displays, self._prepared)
        return self._prepared


def _automatic(scene: Scene, path: CameraPath) -> dict[str, Any]:
    """What the options that are left out come to."""
    opening, closing = INNER_DIMS[scene.chosen_look]
    fov = 2 * degrees(atan2(scene.size[1] / 2, path.camera(Moment(0.0, 1.0)).focal_px(scene.size)))
    return {"look": scene.chosen_look, "inner_dim": opening, "closing_dim": closing, "fov": fov}


def _turned_eye(scene: Scene, turn: Turn) -> list[float]:
    timeline = Timeline(scene)
    camera = CameraPath(scene, DUO, timeline).camera(timeline.at(turn.time))
    x, y, z = (-camera.axes[2]).tolist()
    elevation = min(max(degrees(atan2(y, hypot(x, z))) + turn.elevation, -STEEPEST_DEG), STEEPEST_DEG)
    distance = min(max(camera.distance * turn.zoom, DISTANCES[0]), DISTANCES[1])
    target = camera.eye + camera.distance * camera.axes[2]
    eye: list[float] = orbit(target, distance, degrees(atan2(x, z)) + turn.azimuth, elevation).round(1).tolist()
    return eye
