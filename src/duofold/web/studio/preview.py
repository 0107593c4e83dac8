"""The studio's preview: the player bundle for one configuration, without the parts that the page has cached."""

from collections.abc import Callable
from contextlib import ExitStack
from typing import Any

from duofold.media.inputs.sources import Displays, open_displays
from duofold.playback.prepared_scene import PreparedScene
from duofold.scene.fields import Stage
from duofold.scene.scene import Scene
from duofold.scene.values import SMALLEST_SIDE
from duofold.web.player.atlases import Atlases
from duofold.web.player.bundle import Configurations, background_of, dense_pyramids, resources_of
from duofold.web.studio.summary import summary_of

PREVIEW_SIZE = (1600, 900)


class Preview:
    """Keeps the last pictures open, so that a change of camera or motion costs only its tables. Use one thread."""

    def __init__(self) -> None:
        self._open = ExitStack()
        self._displays: tuple[str, Displays] | None = None
        self._prepared: PreparedScene | None = None

    def close(self) -> None:
        self._open.close()

    def of(self, scene: Scene, have: dict[str, str], time_s: float) -> dict[str, Any]:
        """`have` holds the key of each part that the page has. A recording shows its frame at `time_s`."""
        prepared = self.prepare(scene)
        frame_s = min(time_s, prepared.displays.duration_s)

        def atlases() -> dict[str, Any]:
            collected = Atlases("standard")
            collected.add(dense_pyramids(PreparedScene(Scene(size=PREVIEW_SIZE), prepared.displays)), frame_s)
            return {"atlases": collected.entries}

        makers: dict[str, tuple[object, Callable[[], dict[str, Any]]]] = {
            "resources": (scene.finish, lambda: {"resources": resources_of(prepared)}),
            "pictures": ((scene.only(Stage.PICTURES), frame_s), atlases),
            "background": (scene.only(Stage.BACKGROUND), lambda: {"background": background_of(prepared)}),
        }
        keys = {name: str(hash(source)) for name, (source, _) in makers.items()}
        configurations = Configurations(prepared)
        configuration = configurations.add(prepared.scene) | {"atlases": [0, int(bool(prepared.displays.cover))]}
        return summary_of(scene, prepared) | {
            "keys": keys,
            "parts": [make() for name, (_, make) in makers.items() if have.get(name) != keys[name]],
            "bundle": {"switches": {}, "configurations": {"": configuration}, "tables": configurations.tables},
        }

    def prepare(self, scene: Scene) -> PreparedScene:
        key = repr(scene.only(Stage.PICTURES))
        if self._displays is None or self._displays[0] != key:
            displays = open_displays(scene)
            self._open.close()
            self._displays = key, self._open.enter_context(displays)
        shrink = min(max(PREVIEW_SIZE) / max(scene.size), 1)
        size = tuple(max(round(side * shrink), SMALLEST_SIDE) for side in scene.size)
        self._prepared = PreparedScene(scene.but(size=size), self._displays[1], self._prepared)
        return self._prepared
