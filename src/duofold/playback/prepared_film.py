"""A film with its files opened: its shots one after another on one clock. A scene without shots is a film of one."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, nullcontext
from math import inf
from typing import NamedTuple

from duofold.errors import DuofoldError, located
from duofold.media.displays import Displays, open_displays
from duofold.model.camera_moves import CAMERA_MOVES
from duofold.model.poses import NAMED_POSES
from duofold.playback.play_range import PlayRange
from duofold.playback.prepared_scene import PreparedScene
from duofold.scene.fields import Stage
from duofold.scene.in_memory import Input
from duofold.scene.scene import Scene
from duofold.scene.shots import Shot, shots_of
from duofold.scene.timeline import Rest, check_length, still_time
lazy from duofold.media.inputs.sound import check_music
lazy from duofold.media.lockscreen.text import shape

TRANSITIONS_S = {"move": 1.0, "fade": 0.6, "cut": 0.0}
KEPT_SHOTS = 4  # these keep what was decoded to check them, for a page or a preview; an encoder has it freed
_RESTARTS = {"picture", "trim", "inner_start"}, {"cover", "cover_trim"}  # the inner recording, and the cover's


class PreparedShot(NamedTuple):
    """Its `transition` takes its first `transition_s`."""

    shot: Shot
    prepared: PreparedScene
    start_s: float
    transition: str
    transition_s: float

    @property
    def end_s(self) -> float:
        return self.start_s + self.prepared.timeline.length_s


class PreparedFilm:
    """Every mistake in `scene`, which has no variants, is found here. It takes over what it can use of `previous`."""

    def __init__(self, scene: Scene, previous: PreparedFilm | None = None) -> None:
        self.scene = scene
        self.shots: list[PreparedShot] = []
        spare = previous.shots if previous else []
        with ExitStack() as opened:
            for index, shot in enumerate(shots_of(scene)):
                with _naming(shot):
                    self.shots.append(self._prepare(shot, spare[index] if index < len(spare) else None, opened))
                if index > KEPT_SHOTS:
                    self.release(index - 1, keeping=index)
            self.length_s = self.shots[-1].end_s
            check_length(self.length_s)
            own_count = self.shots[0].prepared.timeline.frame_count
            self.frame_count = max(round(self.length_s * scene.fps), 1) if scene.shots else own_count
            opened.pop_all()
        if previous:
            previous.close(keeping=self)

    def close(self, keeping: PreparedFilm | None = None) -> None:
        kept = [shot.prepared.displays for shot in keeping.shots] if keeping else []
        for shot in self.shots:
            if not any(shot.prepared.displays is displays for displays in kept):
                shot.prepared.displays.close()

    def release(self, index: int, keeping: int) -> None:
        """Free the memory of one shot, but for what it shares with another. It loads again if it is drawn."""
        self.shots[index].prepared.release(self.shots[keeping].prepared)

    @property
    def has_recording(self) -> bool:
        return any(any(shot.prepared.play_ranges) for shot in self.shots)

    def frame_times(self) -> list[float]:
        """The time of each frame, or of the one still."""
        if not self.scene.shots:
            return self.shots[0].prepared.timeline.frame_times()
        if self.scene.time is not None:
            return [still_time(self.scene.time, self.length_s)]
        return [frame / self.scene.fps for frame in range(self.frame_count)]

    def still_of(self, index: int) -> Scene:
        """A shot as it ends, or as a loop turns back, as a scene that is framed for that one still."""
        prepared = self.shots[index].prepared
        scene, timeline = prepared.scene, prepared.timeline
        moment = timeline.end if scene.loop else timeline.at(timeline.length_s)
        still: dict[str, object] = {"fold": moment.fold_deg, "length": None, "inner_start": 0, "loop": False}
        still |= {} if moment.zoom or scene.loop else {"zoom": None}  # the shot was cut before it moved in
        if scene.camera_keys or (timeline.rest and not scene.pose):
            camera = prepared.camera_path.camera(moment._replace(zoom=0.0))
            lens = [key.fov for key in scene.camera_keys if key.eye is not None][-1:]
            still |= {
                "eye": camera.eye,
                "target": camera.target,
                "camera_keys": [{"time": 0, "roll": camera.roll_deg}] if camera.roll_deg else (),
                "fov": scene.fov or next(iter(lens), None),
            }
        if (path := prepared.camera_path.device_path).is_free:
            still["device_keys"] = (path.key_at(moment),)
            still["camera"] = "calibrated" if CAMERA_MOVES[scene.camera].flight else scene.camera
        inner, cover = prepared.play_ranges
        for key, played in (("trim", inner), ("cover_trim", cover if scene.cover else None)):
            shown_s = played and played.time_in_recording(timeline.length_s)
            still[key] = None if shown_s is None else (shown_s, shown_s + 1e-3)
        return scene.but(**still, device=scene.device or prepared.device.name)

    def index_at(self, time_s: float) -> int:
        return max(sum(shot.start_s <= time_s + 1e-9 for shot in self.shots) - 1, 0)

    def fold_at(self, time_s: float) -> float:
        shot = self.shots[self.index_at(time_s)]
        return shot.prepared.timeline.at(time_s - shot.start_s).fold_deg

    def _prepare(self, shot: Shot, spare: PreparedShot | None, opened: ExitStack) -> PreparedShot:
        scene, last = shot.scene, self.shots[-1] if self.shots else None
        carried = _carried_on(shot, last)
        transition = _transition(scene, last)
        if last and not shot.rests and scene.start is None:  # the fold waits for the transition
            length_s = scene.length or inf
            scene = scene.but(start=max(min(scene.hold, length_s / 4), _transition_s(transition, length_s)))
        # The first shot's picture picks the device for every shot that names none.
        device = scene.device or (self.shots[0].prepared.device.name if last else None)
        displays = self._reusable(scene, carried, spare) or opened.enter_context(
            open_displays(scene.but(device=device))
        )
        _check_music_and_lock_screen(scene)
        before = last or spare
        prepared = PreparedScene(scene, displays, before and before.prepared, rest=_rest(shot, last), carried=carried)
        transition = "fade" if last and transition == "move" and last.prepared.device != prepared.device else transition
        transition_s = _transition_s(transition, prepared.timeline.length_s)
        return PreparedShot(shot, prepared, last.end_s if last else 0.0, transition, transition_s)

    def _reusable(
        self, scene: Scene, carried: tuple[PlayRange | None, ...], spare: PreparedShot | None
    ) -> Displays | None:
        """Two shots share a recording only if it plays on through both, since a transition shows both at once."""
        key, last = scene.only(Stage.PICTURES), self.shots[-1].prepared if self.shots else None
        if (
            last
            and last.scene.only(Stage.PICTURES) == key
            and list(map(bool, carried)) == list(map(bool, last.play_ranges))
        ):
            return last.displays
        if spare and spare.prepared.scene.only(Stage.PICTURES) == key:
            is_taken = any(shot.prepared.displays is spare.prepared.displays for shot in self.shots)
            has_left_device = last and not scene.device and spare.prepared.device != self.shots[0].prepared.device
            return None if is_taken or has_left_device else spare.prepared.displays
        return None


def _check_music_and_lock_screen(scene: Scene) -> None:
    """Neither is read until the film is under way."""
    if scene.music:
        check_music(scene.music)
    for key in ("clock", "date") if scene.shows_lock_screen else ():
        if key in scene.model_fields_set:
            shape(getattr(scene, key), key)


def _rest(shot: Shot, last: PreparedShot | None) -> Rest | None:
    """At the shot's `fold`, or else its pose's, or else where the last shot ended."""
    if not shot.rests:
        return None
    pose = shot.scene.pose
    if not last:
        return Rest(NAMED_POSES[pose].fold if shot.fold is None else shot.fold, None)
    ended = last.prepared.timeline.at(last.prepared.timeline.length_s)
    if shot.keeps_view:
        return Rest(ended.fold_deg, ended.progress)
    fold_deg = NAMED_POSES[pose].fold if pose and "pose" in shot.keys else ended.fold_deg
    moves_camera = pose or shot.keys & {"camera", "camera_keys", "device_keys"}
    return Rest(fold_deg if shot.fold is None else shot.fold, None if moves_camera else 1.0)


def _carried_on(shot: Shot, last: PreparedShot | None) -> tuple[PlayRange | None, PlayRange | None]:
    """The recordings that play on from the last shot."""
    if not last:
        return None, None
    inner, cover = (
        played.later(last.end_s - last.start_s) if played and not shot.keys & keys else None
        for played, keys in zip(last.prepared.play_ranges, _RESTARTS, strict=True)
    )
    return inner, cover if shot.scene.cover else inner


def _transition(scene: Scene, last: PreparedShot | None) -> str:
    """A device cannot move to or from a shot that has none."""
    if not last:
        return "cut"
    lacks_device = "none" in (scene.place, last.prepared.scene.place)
    return "fade" if scene.transition == "move" and lacks_device else scene.transition


def _transition_s(transition: str, length_s: float) -> float:
    return min(TRANSITIONS_S[transition], length_s / 2)


@contextmanager
def _naming(shot: Shot) -> Iterator[None]:
    """A mistake names the shot, and the key that gives the file that it is about."""
    if not shot.number:
        yield
        return
    with located(f"shot {shot.number}"):
        try:
            yield
        except DuofoldError as error:
            files = {key: str(one) for key, one in shot.scene if isinstance(one, Input)}
            named = [key for key in files if files[key] in str(error)]
            # The longest name, since "home.png" is also a part of "cover-home.png".
            with located(max(named, key=lambda key: len(files[key]))) if named else nullcontext():
                raise
