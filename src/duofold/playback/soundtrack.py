"""A film's sound as clips: each recording's while it plays, and the music under them."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from duofold.media.inputs.clips import SoundClip, gated
from duofold.playback.prepared_film import PreparedFilm, PreparedShot
from duofold.scene.in_memory import Input

COVER_IN_USE_DEG = 90  # the cover is heard while the phone is more closed than open
MUSIC_UNDER_SOUND = 0.35  # its gain, about −9 dB, in a film whose recordings have sound
MUSIC_FADE_S = 1.5
_CUT_FADE_S = 0.05  # heard as a cut, but it does not click


def sound_clips(film: PreparedFilm) -> tuple[SoundClip, ...]:
    clips = list(_recordings(film.shots, cover=False))
    if covers := list(_recordings(film.shots, cover=True)):
        in_use = [(time_s, film.fold_at(time_s) > COVER_IN_USE_DEG) for time_s in film.frame_times()]
        clips += [part for clip in covers for part in gated(clip, in_use)]
    return (*clips, *_music(film, MUSIC_UNDER_SOUND if clips else 1.0))


def _recordings(shots: Sequence[PreparedShot], *, cover: bool) -> Iterator[SoundClip]:
    """A recording that runs on through several shots is one clip."""

    def playing(shot: PreparedShot) -> tuple[SoundClip, float, float, float] | None:
        displays, played = shot.prepared.displays, shot.prepared.play_ranges[cover]
        clip = displays.cover_sound if cover else displays.inner_sound
        return (clip, round(shot.start_s + played.start_s, 6), *played[1:]) if clip and played else None

    for key, run in groupby(shots, playing):
        if key:
            (clip, start_s, from_s, to_s), (first, *others) = key, list(run)
            last, late_s = others[-1] if others else first, max(first.start_s - start_s, 0.0)
            room_s = last.end_s - start_s if last.shot.number or last.prepared.scene.length else to_s - from_s
            skip_s, length_s = from_s + late_s, min(to_s - from_s, room_s) - late_s
            is_cut = room_s < to_s - from_s or getattr(last.prepared.scene, "cover_trim" if cover else "trim")
            fade_in_s, fade_out_s = _CUT_FADE_S * bool(skip_s), _CUT_FADE_S * bool(is_cut)
            if length_s > 0:
                yield SoundClip(clip.source, start_s + late_s, skip_s, length_s, 1.0, fade_in_s, fade_out_s)


def _music(film: PreparedFilm, gain: float) -> Iterator[SoundClip]:
    """A piece runs on through the shots that name it."""

    def music_of(shot: PreparedShot) -> Input | None:
        return shot.prepared.scene.music

    for music, run in groupby(film.shots, music_of):
        shots = list(run)
        length_s = shots[-1].end_s - shots[0].start_s
        if music:
            fade_s = min(MUSIC_FADE_S, length_s / 3)
            yield SoundClip(music, shots[0].start_s, length_s=length_s, gain=gain, fade_out_s=fade_s)
