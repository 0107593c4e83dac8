"""The studio's preview: the player bundle for one configuration, without the parts that the page has cached."""

from collections.abc import Callable
from typing import Any

from duofold.playback.prepared_film import PreparedFilm
from duofold.playback.prepared_scene import PreparedScene
from duofold.scene.fields import Stage
from duofold.scene.scene import Scene
from duofold.scene.values import SMALLEST_SIDE
from duofold.web.player.atlases import Atlases
from duofold.web.player.bundle import Configurations, background_of, dense_pyramids, resources_of

PREVIEW_SIZE = (1600, 900)


class Preview:
    """Keeps the last pictures open, so that a change of camera or motion costs only its tables. Use one thread."""

    def __init__(self) -> None:
        self._film: PreparedFilm | None = None

    def close(self) -> None:
        if self._film:
            self._film.close()

    def bundle(self, film: PreparedFilm, have: dict[str, str], time_s: float) -> dict[str, Any]:
        """`have` holds the key of each part that the page has. A recording shows its frame at `time_s`."""
        prepared = film.shots[0].prepared
        frame_s = min(time_s, prepared.displays.duration_s)

        def atlases() -> dict[str, Any]:
            collected = Atlases("standard")
            collected.add(dense_pyramids(PreparedScene(Scene(size=PREVIEW_SIZE), prepared.displays)), frame_s)
            return {"atlases": collected.entries}

        makers: dict[str, tuple[object, Callable[[], dict[str, Any]]]] = {
            "resources": ((prepared.scene.finish, prepared.device), lambda: {"resources": resources_of(prepared)}),
            "pictures": ((prepared.scene.only(Stage.PICTURES), frame_s), atlases),
            "background": (prepared.scene.only(Stage.BACKGROUND), lambda: {"background": background_of(prepared)}),
        }
        keys = {name: str(hash(source)) for name, (source, _) in makers.items()}
        configurations = Configurations(prepared)
        configuration = configurations.add(prepared.scene) | {"atlases": [0, int(bool(prepared.displays.cover))]}
        return {
            "keys": keys,
            "parts": [make() for name, (_, make) in makers.items() if have.get(name) != keys[name]],
            "bundle": {"switches": {}, "configurations": {"": configuration}, "tables": configurations.tables},
        }

    def prepare(self, scene: Scene) -> PreparedFilm:
        shrink = min(max(PREVIEW_SIZE) / max(scene.size), 1)
        size = tuple(max(round(side * shrink), SMALLEST_SIDE) for side in scene.size)
        self._film = PreparedFilm(scene.but(size=size), self._film)
        return self._film
