"""The film that the studio previews, at the size of the preview."""

from duofold.playback.prepared_film import PreparedFilm
from duofold.scene.scene import Scene
from duofold.scene.values import SMALLEST_SIDE
from duofold.web.studio.videos import Videos

PREVIEW_SIZE = (1600, 900)


class Preview:
    """Keeps the last pictures open, so that a change of camera or motion costs only its tables. Use one thread."""

    def __init__(self) -> None:
        self._film: PreparedFilm | None = None
        self.videos = Videos()

    def close(self) -> None:
        self.videos.close()
        if self._film:
            self._film.close()

    def prepare(self, scene: Scene) -> PreparedFilm:
        shrink = min(max(PREVIEW_SIZE) / max(scene.size), 1)
        size = tuple(max(round(side * shrink), SMALLEST_SIDE) for side in scene.size)
        self._film = PreparedFilm(scene.but(size=size), self._film)
        return self._film
