import tracemalloc
from pathlib import Path

import numpy as np
import pytest
from media.inputs.muxing import Tone, level, mix, with_sound
from media.specimens import error, number_of, numbered, record

from duofold import DuofoldError, DuofoldWarning, Film, Scene
from duofold.media.displays import open_displays
from duofold.media.inputs.clips import SoundClip, gated
from duofold.media.inputs.mixer import CEILING, Mixer
from duofold.media.inputs.recording import Playhead, Recording
from duofold.media.inputs.sound import RATE, check_music
from duofold.playback.soundtrack import sound_clips

pytestmark = pytest.mark.filterwarnings("error::duofold.DuofoldWarning")
HALF_POWER = 0.5**0.5
OPEN_FILES = Path("/dev/fd")


@pytest.fixture(scope="module")
def video(tmp_path_factory):
    return record(tmp_path_factory.mktemp("video") / "silent.mp4", numbered(10))


@pytest.fixture(scope="module")
def music(tmp_path_factory):
    return with_sound(tmp_path_factory.mktemp("music") / "a.wav", Tone(437, codec="pcm_f32le", to_s=3))


@pytest.mark.parametrize(
    ("layout", "levels", "expected"),
    [
        ("mono", [0.5], [0.5, 0.5]),
        ("1 channels", [0.5], [0.5, 0.5]),
        ("stereo", [0.5, 0.1], [0.5, 0.1]),
        ("2 channels", [0.5, 0.1], [0.5, 0.1]),
        ("3 channels", [0, 0, 0.5], [0.5 * HALF_POWER] * 2),
        ("9 channels", [0] * 8 + [0.5], [0.5 * HALF_POWER] * 2),
        ("quad", [0.3, 0, 0, 0.4], [0.3, 0.4 * HALF_POWER]),
        ("5.1", [0.3, 0, 0.4, 0, 0, 0.2], [0.3 + 0.4 * HALF_POWER, 0.6 * HALF_POWER]),  # ITU-R BS.775
    ],
)
def test_every_layout_keeps_its_level(tmp_path, video, layout, levels, expected):
    suffix = ".mkv" if "channels" in layout else ".mov"  # Matroska gives PCM no layout
    path = with_sound(tmp_path / f"a{suffix}", Tone(levels=levels, layout=layout, rate=44_100), video=video)
    assert level(mix(path)) == pytest.approx(expected, abs=0.005)


@pytest.mark.parametrize(
    ("suffix", "codec", "marked"), [(".mp4", "aac", True), (".mkv", "flac", True), (".ts", "mp2", False)]
)
def test_a_microphone_on_a_second_track_is_mixed_in(tmp_path, video, suffix, codec, marked):
    tones = (
        Tone(500, (0.3, 0.3), codec=codec, marked=marked),
        Tone(1000, [0.4], "mono", 32_000, codec=codec, marked=marked),
    )
    samples = mix(with_sound(tmp_path / f"a{suffix}", *tones, video=video))
    assert [*level(samples, 500), *level(samples, 1000)] == pytest.approx([0.3, 0.3, 0.4, 0.4], abs=0.02)


def test_a_translation_is_left_out(tmp_path, video):
    path = with_sound(tmp_path / "a.mov", Tone(language="eng"), Tone(500, marked=False, language="fra"), video=video)
    open_displays(Scene.of(picture=path)).close()
    assert [level(mix(path))[0], level(mix(path), 500)[0]] == pytest.approx([0.5, 0], abs=0.005)


def test_a_track_that_is_switched_off_is_named_unless_it_is_all_the_sound(tmp_path, video):
    both = with_sound(tmp_path / "both.mov", Tone(), Tone(500, marked=False), video=video)
    with pytest.warns(DuofoldWarning, match="track 2 .* switched off"):
        open_displays(Scene.of(picture=both)).close()
    assert level(mix(both), 500)[0] < 0.005
    only = with_sound(tmp_path / "only.mov", Tone(levels=(0, 0)), Tone(500, marked=False), video=video)
    assert level(mix(only), 500)[0] == pytest.approx(0.5, abs=0.005)


def test_sound_that_cannot_be_decoded_gets_a_warning(tmp_path, video):
    path = with_sound(tmp_path / "a.mkv", Tone(codec="flac"), Tone(500), video=video)
    path.write_bytes(path.read_bytes().replace(b"A_FLAC", b"A_WHAT"))
    with pytest.warns(DuofoldWarning, match="track 1 .* cannot be decoded"):
        open_displays(Scene.of(picture=path)).close()
    assert level(mix(path), 500)[0] == pytest.approx(0.5, abs=0.005)
    open_displays(Scene.of(picture=path, mute=True)).close()


def test_a_loud_mix_is_turned_down_and_not_clipped(tmp_path, video):
    samples = mix(with_sound(tmp_path / "a.mov", *[Tone(levels=(0.9, 0.9))] * 3, video=video))
    assert np.abs(samples).max() <= CEILING + 1e-6
    assert level(samples)[0] > 0.9
    assert level(samples, 3000)[0] < 0.002  # clipping would put a quarter of the level here


@pytest.mark.parametrize("rates", [(48_000, 24_000), (16_000, 48_000)])
def test_joined_files_play_in_turn_through_a_change_of_format(tmp_path, video, rates):
    tones = Tone(rate=rates[0], codec="aac"), Tone(500, [0.4], "mono", rates[1], codec="aac")
    path = tmp_path / "joined.ts"
    path.write_bytes(b"".join(with_sound(tmp_path / "a.ts", tone, video=video).read_bytes() for tone in tones))
    samples = mix(path, seconds=2.2)
    assert [*level(samples), *level(samples, 500, 1.3, 1.9)] == pytest.approx([0.5, 0.5, 0.4, 0.4], abs=0.02)
    with Recording(path) as recording:
        assert recording.duration_s == pytest.approx(2.1, abs=0.15)
        assert [number_of(recording.to_rgb(frame)) for _, frame in recording.frames()] == [*range(10)] * 2


@pytest.mark.parametrize(("suffix", "codec"), [(".mov", "pcm_s16le"), (".mkv", "flac"), (".ts", "mp2")])
def test_a_recording_lasts_from_its_first_sound_to_its_last(tmp_path, suffix, codec):
    late = record(tmp_path / "late.mov", numbered(5), 1 + np.arange(5) / 10)
    path = with_sound(tmp_path / f"a{suffix}", Tone(to_s=3, codec=codec), video=late)
    with Recording(path) as recording:
        assert recording.duration_s == pytest.approx(3, abs=0.03)
        times = [0, 0.9, 1.15, 2.9, 1.05, 0.5]
        assert [number_of(recording.to_rgb(Playhead(recording).at(time))) for time in times] == [0, 0, 1, 4, 0, 0]
    samples = mix(path, seconds=3)
    assert [level(samples, 1000, *span)[0] for span in ((0.05, 0.5), (2.5, 2.95))] == pytest.approx([0.5] * 2, abs=0.02)


def test_the_cover_is_heard_while_it_is_in_use(tmp_path):
    video = record(tmp_path / "silent.mp4", numbered(4), range(4), last_s=1)
    inner, cover = (with_sound(tmp_path / f"{hz}.mov", Tone(hz, (0.4, 0.4), to_s=4), video=video) for hz in (500, 1000))
    checkpoints = [{"time": time, "fold": fold} for time, fold in enumerate([180, 180, 0, 180])]
    with Film(Scene.of(picture=inner, cover=cover, checkpoints=checkpoints, hold=0, fit="crop")) as film:
        samples = mix(*sound_clips(film.edit.film), seconds=4)
    spans = (0.1, 1.3), (1.6, 2.4), (2.7, 3.9)
    assert [level(samples, 1000, *span)[0] for span in spans] == pytest.approx([0.4, 0, 0.4], abs=0.005)
    assert [level(samples, 500, *span)[0] for span in spans] == pytest.approx([0.4] * 3, abs=0.005)


def test_a_clip_is_placed_trimmed_and_faded_to_the_sample(music):
    clip = SoundClip(music, start_s=0.25, skip_s=1.5, length_s=1, gain=0.5, fade_in_s=0.2, fade_out_s=0.5)
    times = np.arange(2 * RATE) / RATE
    envelope = np.interp(times, [0.25, 0.45, 0.75, 1.25], [0, 0.5, 0.5, 0])
    assert error(mix(clip, seconds=2), 0.5 * envelope * np.sin(2 * np.pi * 437 * (times + 1.25))) < 1e-4


def test_gating_keeps_a_clip_on_its_own_clock(music):
    switches = [(0, True), (1.5, True), (2, False), (3, True), (9, False), (10, True)]
    parts = gated(SoundClip(music, start_s=1, skip_s=10, length_s=5), switches)
    assert [(part.start_s, part.skip_s, part.length_s) for part in parts] == [(1, 10, 1), (3, 12, 3)]


@pytest.mark.parametrize(
    ("suffix", "codec"),
    [
        (".m4a", "aac"),
        (".m4a", "alac"),
        (".mp3", "mp3"),
        (".flac", "flac"),
        (".ogg", "libopus"),
        (".aiff", "pcm_s16be"),
    ],
)
def test_music_in_any_format_starts_and_ends_on_time(tmp_path, suffix, codec):
    check_music(path := with_sound(tmp_path / f"a{suffix}", Tone(437, codec=codec, to_s=3)))
    samples = mix(SoundClip(path, skip_s=2.5))
    assert error(samples[:, :20_000], 0.5 * np.sin(2 * np.pi * 437 * (2.5 + np.arange(20_000) / RATE))) < 0.05
    assert np.abs(samples[:, 26_000:]).max() == 0


def test_music_must_have_sound_and_be_no_playlist(tmp_path, video, music):
    (playlist := tmp_path / "a.mp3").write_text(f"ffconcat version 1.0\nfile {music.name}\n")
    for path, cause in (video, "no sound"), (playlist, "not a sound file"), (tmp_path / "b.mp3", "does not exist"):
        with pytest.raises(DuofoldError, match=cause):
            check_music(path)


@pytest.mark.slow
@pytest.mark.skipif(not OPEN_FILES.is_dir(), reason="counts open files")
def test_hundreds_of_clips_need_few_files_and_little_memory(music):
    before = len(list(OPEN_FILES.iterdir()))
    mixer = Mixer(SoundClip(music, start_s=number / 10, length_s=0.1) for number in range(300))
    tracemalloc.start()
    try:
        for _ in range(300):
            assert np.abs(mixer.read(RATE // 10)).max() == pytest.approx(0.5, abs=0.001)
            assert len(list(OPEN_FILES.iterdir())) <= before + 2
        assert tracemalloc.get_traced_memory()[1] < 3e6  # the whole mix would take 11 MB
    finally:
        tracemalloc.stop()
        mixer.close()
