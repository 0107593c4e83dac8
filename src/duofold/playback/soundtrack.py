"""A film's sound as clips: each recording's while it plays, and the music under them."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from duofold.media.inputs.clips import SoundClip, gated
from duofold.playback.play_range import PlayRange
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

    def playing(shot: PreparedShot) -> tuple[Input, PlayRange] | None:
        """The file, and its playback on the film's clock."""
        displays, played = shot.prepared.displays, shot.prepared.play_ranges[cover]
        clip = displays.cover_sound if cover else displays.inner_sound
        if not (clip and played):
            return None
        return clip.source, played._replace(start_s=round(shot.start_s + played.start_s, 6))

    for key, run in groupby(shots, playing):
        if not key:
            continue
        (source, played), heard_in = key, list(run)
        first, last = heard_in[0], heard_in[-1]
        start_s, end_s = max(played.start_s, first.start_s), min(played.end_s, last.end_s)
        skip_s = played.from_s + (start_s - played.start_s)
        is_cut = end_s < played.end_s - 1e-5 or getattr(last.prepared.scene, "cover_trim" if cover else "trim")
        if end_s > start_s:
            fade_in_s, fade_out_s = _CUT_FADE_S * (skip_s > 1e-5), _CUT_FADE_S * bool(is_cut)
            yield SoundClip(source, start_s, skip_s, end_s - start_s, 1.0, fade_in_s, fade_out_s)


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
