"""Where the camera stands after the user has dragged it round its target."""

from math import atan2, degrees, exp, hypot

from pydantic import BaseModel, ConfigDict, Field

from duofold.model.camera import orbit
from duofold.playback.prepared_film import PreparedFilm

DISTANCES = (150.0, 3000.0)  # from the target; nearer, the leaf would sweep past the eye
STEEPEST_DEG = 85.0


class Turn(BaseModel):
    """Two angles in degrees, and a step in the logarithm of the distance. Turns add up."""

    model_config = ConfigDict(allow_inf_nan=False)

    azimuth: float = 0.0
    elevation: float = 0.0
    away: float = Field(0.0, ge=-100, le=100)


def turned_eye(film: PreparedFilm, time_s: float, turn: Turn) -> list[float]:
    shot = film.shots[film.index_at(time_s)]
    camera = shot.prepared.camera_path.camera(shot.prepared.timeline.at(time_s - shot.start_s))
    x, y, z = (-camera.axes[2]).tolist()
    elevation = min(max(degrees(atan2(y, hypot(x, z))) + turn.elevation, -STEEPEST_DEG), STEEPEST_DEG)
    distance = min(max(camera.distance * exp(turn.away), DISTANCES[0]), DISTANCES[1])
    target = camera.eye + camera.distance * camera.axes[2]
    eye: list[float] = orbit(target, distance, degrees(atan2(x, z)) + turn.azimuth, elevation).round(1).tolist()
    return eye
