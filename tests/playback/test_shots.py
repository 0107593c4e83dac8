"""Films of several shots: their clock, transitions, text, recordings and sound."""

import gc
import tracemalloc
from itertools import pairwise

import numpy as np
import pytest
from drawing import still
from hypothesis import given
from hypothesis import strategies as st
from media.inputs.muxing import Tone, level, mix, with_sound
from media.specimens import flat, listen, number_of, numbered, record, save
from PIL import Image

import duofold
from duofold import DuofoldError, DuofoldWarning, Film, Scene
from duofold.export import jobs, runner
from duofold.playback.soundtrack import sound_clips

SMALL = {"size": (192, 108), "glare": False}
OPEN = {"fold": 0}


@pytest.fixture(scope="module")
def plain(tmp_path_factory):
    folder = tmp_path_factory.mktemp("plain")
    colours = {"red": (250, 0, 0), "green": (0, 250, 0), "blue": (0, 0, 250)}
    return [save(folder / f"{name}.png", flat(colour, 142, 100)) for name, colour in colours.items()]


@pytest.fixture(scope="module")
def counting(tmp_path_factory):
    """Two seconds at 10 fps, with a tone throughout."""
    folder = tmp_path_factory.mktemp("counting")
    video = record(folder / "silent.mp4", numbered(20, 142, 100))
    return with_sound(folder / "counting.mov", Tone(500, to_s=2), video=video)


def middle(frame):
    return frame[len(frame) // 2 - 8, frame.shape[1] // 2 + 12, :3].astype(int)


def shown(film, time_s):
    return number_of(film.frame(time_s)[40:60, 105:125, :3])


@pytest.mark.slow
@given(st.lists(st.tuples(st.floats(0.1, 9), st.sampled_from(["move", "cut", "fade"])), min_size=1, max_size=4))
def test_a_film_lasts_the_sum_of_its_shots(plain, shots):
    with Film({"picture": plain[0], "shots": [{"length": s, "transition": kind} for s, kind in shots]}) as film:
        total = sum(length for length, _ in shots)
        assert (film.duration, film.frame_count) == (pytest.approx(total), round(30 * film.duration))
        assert film.edit.film.fold_at(total) == 0
        for time_s in np.linspace(0, total, 9):
            assert sum(sample.weight for sample in film.edit.exposure(time_s)) == pytest.approx(1)


def test_lengths_default_to_the_motion_the_recording_or_three_seconds(plain, counting):
    shots = [{"picture": plain[0], "motion": "natural"}, {}, {"picture": counting}, {}, {"pose": "book"}]
    with Film({"shots": shots}) as film:
        assert [shot.end_s for shot in film.edit.film.shots] == pytest.approx([2.2, 5.2, 7.2, 10.2, 13.2])


def test_the_first_shot_opens_as_a_plain_render_does(plain):
    options = {"picture": plain[0], "motion": "natural", **SMALL}
    with Film(options | {"shots": [{}, {}]}) as film, Film(options) as alone:
        assert all(np.array_equal(film.frame(time_s), alone.frame(time_s)) for time_s in (0, 0.8, 1.2, 1.7))


def test_a_shot_rests_as_the_last_ended_and_never_stands_dead_still(plain):
    shots = [
        {"fold": 70, "length": 1},
        {"length": 1},
        {"pose": "tent", "length": 1},
        {"length": 1},
        {"motion": "natural"},
    ]
    with Film({"picture": plain[0], "shots": shots, **SMALL}) as film:
        assert [film.edit.film.fold_at(time_s) for time_s in (0.5, 1.9, 2.9, 3.9, 4.9, 6.5)] == [
            70,
            70,
            125,
            125,
            180,
            0,
        ]
        states = [film.edit.exposure(time_s)[-1].state for time_s in film.frame_times()[:120]]
    assert all(a != b for a, b in pairwise(states)) and states[-1].pose.rotation == states[85].pose.rotation


@pytest.mark.slow
@pytest.mark.parametrize("size", [(1920, 1080), (1080, 1920)], ids=str)
def test_no_move_jumps(plain, size):
    """A corner of the device, followed at 240 frames a second, never changes its speed abruptly."""
    shots = [{"motion": "natural", "place": "left"}, {"zoom": (80, 30, 50, 30)}, {"pose": "laptop"}, {"fold": 180}, {}]
    with Film({"picture": plain[0], "size": size, "fps": 240, "length": 2.2, "shots": shots}) as film:
        states = [film.edit.exposure(time_s)[-1].state for time_s in film.frame_times()]
    track = np.array([state.camera.pixels(state.pose.bounds.corners[6:7], size)[0] for state in states])
    assert np.abs(np.diff(track, axis=0)).max() > 5 and np.abs(np.diff(track, 2, axis=0)).max() < 2.5


@pytest.mark.slow
@pytest.mark.parametrize(("kind", "halfway_s"), [("move", 2.5), ("fade", 2.3)])
def test_a_new_picture_dissolves_in(plain, kind, halfway_s):
    shots = [{"picture": plain[0]}, {"picture": plain[2], "transition": kind, "background": "black"}]
    with Film({"shots": shots, "length": 2, "background": "white", **OPEN, **SMALL}) as film:
        before, halfway, after = (film.frame(time_s) for time_s in (1.99, halfway_s, 3.01))
        assert all(
            np.array_equal(frame, film.frame(t))
            for t, frame in zip(film.frame_times(), list(film.frames()), strict=True)
        )
    assert np.array([middle(one) for one in (before, halfway, after)]) == pytest.approx(
        np.array([(250, 0, 0), (125, 0, 125), (0, 0, 250)]), abs=1
    )
    assert [one[0, 0, 0] for one in (before, halfway, after)] == pytest.approx([255, 128, 0], abs=1)


def test_a_cut_is_one_frame_to_the_next(plain):
    with Film(
        {"shots": [{"picture": one} for one in plain], "length": 0.5, "transition": "cut", **OPEN, **SMALL}
    ) as film:
        assert [middle(frame).argmax() for frame in film.frames()] == [0] * 15 + [1] * 15 + [2] * 15


def test_a_looping_film_fades_into_its_first_frame(plain):
    with Film({"shots": [{"picture": one} for one in plain], "length": 1, "loop": True, **OPEN, **SMALL}) as film:
        assert np.abs(film.frame(3 - 1 / 30).astype(int) - film.frame(0)).max() <= 4


def test_text_eases_in_and_out_and_never_lies_over_the_device(plain):
    shots = [
        {"title": "One"},
        {"title": "Two", "place": "left"},
        {"title": "Two", "place": "left"},
        {"title": "In", "zoom": (80, 30, 50, 30)},
    ]
    with Film(
        {
            "picture": plain[0],
            "shots": shots,
            "length": 2,
            "background": "black",
            "text_colour": "#0f0",
            "fps": 15,
            **OPEN,
            **SMALL,
        }
    ) as film:
        frames = np.array(list(film.frames()), int)
        boxes = [shot.prepared.titles.layers["title"].rect.pixels((192, 108)) for shot in film.edit.film.shots]
    ink = (frames[..., 1] - frames[..., 0]).clip(0).max(axis=(1, 2))
    assert ink[0] < 20 and ink[30] < 20 and ink[[20, 55, 59, 60, 61, 119]].min() > 240
    assert np.abs(np.diff(ink)).max() < 100
    for index in np.flatnonzero(ink > 20):
        x, y, width, height = boxes[index // 30]
        assert frames[index, y : y + height, x : x + width, 0].max() == 0, index


def test_a_closing_card_has_no_device(plain):
    frame = still(plain[0], place="none", logo=plain[2], fold=0, background="transparent", size=(192, 108))
    rows, columns = np.nonzero(frame[..., 3])
    assert (rows.mean(), columns.mean()) == pytest.approx((53.5, 95.5), abs=1) and frame[..., 0].max() < 30


def test_text_stays_on_through_a_hold_and_a_loop(plain):
    frames = list(duofold.frames(plain[0], title="Hello", duration=0.3, hold=0.2, loop=True, **SMALL))
    assert frames[0][:, :72, :3].min() < 60 and all(np.array_equal(one[:, :72], frames[0][:, :72]) for one in frames)


@pytest.mark.parametrize(
    ("options", "times", "numbers"),
    [
        ({"trim": "0.5,1.2"}, (0.25, 0.65, 3), (7, 11, 11)),
        ({"inner_start": 1.5}, (0.3, 1.55, 2.05), (0, 0, 5)),
        ({"inner_start": "open", "start": 1, "trim": (0.3, 9)}, (1.25, 2.05), (5, 13)),
    ],
    ids=str,
)
def test_trims_and_late_starts(counting, options, times, numbers):
    with Film({"picture": counting, "duration": 0.1, "hold": 0.1, **SMALL} | options) as film:
        assert tuple(shown(film, time_s) for time_s in times) == numbers


def test_a_recording_waits_for_the_opening_and_plays_on_through_the_next_shot(counting):
    shots = [
        {"picture": counting, "duration": 0.1, "start": 0.5, "length": 1},
        {"length": 1},
        {"trim": (0.2, 0.9), "transition": "cut"},
    ]
    with Film({"shots": shots, **SMALL}) as film:
        assert [shown(film, time_s) for time_s in (0.75, 1.25, 1.95, 2.05, 2.65)] == [2, 7, 14, 2, 8]
        clips = [(clip.start_s, clip.skip_s, clip.length_s) for clip in sound_clips(film.edit.film)]
    assert np.array(clips) == pytest.approx(np.array([(0.5, 0, 1.5), (2, 0.2, 0.7)]))


def test_music_lies_under_a_recording_fades_out_and_never_lengthens_the_film(tmp_path, plain, counting):
    music = with_sound(tmp_path / "music.wav", Tone(1000, codec="pcm_s16le", to_s=9))
    with Film({"picture": counting, "music": music, "duration": 1}) as film:
        samples = mix(*sound_clips(film.edit.film), seconds=1)
    assert [level(samples, 500)[0], level(samples, 1000)[0]] == pytest.approx([0.5, 0.5 * 0.35], abs=0.01)
    result = duofold.render(plain[0], tmp_path / "a.mov", music=music, duration=2, fps=5, size=(64, 48))
    with Film({"picture": plain[0], "music": music, "duration": 2}) as film:
        loudness = np.abs(mix(*sound_clips(film.edit.film), seconds=4)[0]).reshape(40, -1).max(axis=1)
    assert result.frames == 16 and listen(result.output)
    assert loudness[[0, 19, 25, 31]] == pytest.approx([0.5, 0.5, 0.25, 0], abs=0.01)


def test_several_pictures_make_a_shot_each(tmp_path, plain):
    result = duofold.render(
        plain, f"{tmp_path}/a.webp", motion="natural", fps=2, size=(96, 54), save_scene=tmp_path / "a.toml"
    )
    assert result.frames == round(2 * (2.2 + 3 + 3))
    with Film(tmp_path / "a.toml") as film:
        assert [film.frame(time_s)[27, 55, :3].argmax() for time_s in (2, 5, 8)] == [0, 1, 2]


@pytest.fixture
def languages(plain):
    variants = {"en": {"file": str(plain[0])}, "ja": {"file": str(plain[1]), "size": (54, 96)}}
    return {
        "shots": [{"picture": "{file}", **OPEN}, {"picture": plain[2]}],
        "length": 0.2,
        "size": (96, 54),
        "variants": variants,
    }


def test_a_folder_gets_a_film_of_each_variant_or_a_still_of_each_shot(tmp_path, languages):
    assert [film.output.name for film in duofold.render(None, tmp_path, scene=languages).films] == ["en.mp4", "ja.mp4"]
    stills = duofold.render(None, tmp_path, scene=languages, format="png").films
    assert [one.output.name for one in stills] == ["en-1.png", "en-2.png", "ja-1.png", "ja-2.png"]
    images = [Image.open(one.output) for one in stills]
    assert [np.argmax(image.getpixel((image.width // 2 + 9, image.height // 2))) for image in images] == [0, 2, 1, 2]
    assert duofold.still(scene=languages, variant="ja").tobytes() == images[2].convert("RGB").tobytes()


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"file": "gone.png"}, "variant ja, shot 1, picture: .*gone.png"),
        ({"zoom": (0, 0, 999, 9)}, "variant ja, shot 1.*zoom"),
        ({"music": "gone.m4a"}, "variant ja, shot 1, music"),
        ({"lock_screen": True, "date": "\U000f0000"}, "variant ja, shot 1: the lock screen's date"),
        ({"lock_screen": True, "clock": "\U000f0000"}, "variant ja, shot 1: the lock screen's clock"),
        ({"title": "\U000f0000"}, r"variant ja, shot 1.*U\+F0000"),
    ],
)
def test_a_mistake_in_the_last_variant_is_named_before_anything_is_rendered(tmp_path, languages, change, words):
    languages["variants"]["ja"] |= change
    with pytest.raises(DuofoldError, match=words):
        duofold.render(None, tmp_path / "out", scene=languages)
    assert not list(tmp_path.glob("out/*"))


def test_a_variant_that_fails_does_not_lose_the_others(tmp_path, languages, plain):
    doomed = tmp_path / "doomed.png"
    doomed.write_bytes(plain[0].read_bytes())
    languages["variants"] = {
        "first": {"file": str(plain[0])},
        "second": {"file": str(doomed)},
        "third": {"file": str(plain[1])},
    }

    plan = jobs.plan(Scene.of(**languages), [], tmp_path / "out", None, (), [])
    doomed.unlink()
    batch = runner.run(plan, None)
    assert [film.output.stem for film in batch.films] == ["first", "third"]
    assert [(failure.variant, failure.output.name) for failure in batch.failures] == [("second", "second.mp4")]


def test_a_missing_file_is_blamed_on_its_own_key(plain, monkeypatch):
    monkeypatch.chdir(plain[0].parent)
    with pytest.raises(DuofoldError, match="shot 2, cover: cover-red"):
        Film({"picture": "red.png", "shots": [{}, {"cover": "cover-red.png"}]})


def test_a_pair_of_pictures_goes_into_every_variant(tmp_path, plain):
    cover = save(tmp_path / "cover.png", flat((0, 250, 0), 70, 102))
    scene = Scene.of(variants={"wide": {}, "clear": {"background": "transparent"}})
    made = jobs.plan(scene, [plain[0], cover], tmp_path / "out", None, (), []).jobs
    assert [job.target.path.name for job in made] == ["wide.mov", "clear.mov"]
    assert {(job.scene.picture, job.scene.cover) for job in made} == {(plain[0], cover)}


def test_one_still_does_not_drop_pictures(tmp_path, plain):
    with pytest.raises(DuofoldError, match="one still cannot show 3 pictures"):
        duofold.render(plain, tmp_path / "a.png")


def test_a_flag_is_never_ignored_in_silence(plain):
    film = {"shots": [{"picture": plain[0], "motion": "natural", "scale": 0.9}], **SMALL}
    assert (
        duofold.still(scene=film, fold=70).tobytes() == duofold.still(plain[0], fold=70, scale=0.9, **SMALL).tobytes()
    )
    with pytest.warns(DuofoldWarning, match="scale changes nothing"):
        duofold.still(scene=film, scale=2)
    with pytest.warns(DuofoldWarning, match="cover_trim is for the cover's own recording"):
        duofold.still(scene=film, cover_trim=(0, 1))


def test_the_still_of_a_loop_is_open_and_that_of_a_cut_shot_is_not_closer_than_it_came(plain):
    shots = [{"loop": True}, {"motion": "slow", "duration": 9, "length": 2}]
    with Film({"picture": plain[0], "zoom": (0, 0, 40, 40), "shots": shots}) as film:
        looped, cut = map(film.edit.film.still_of, range(2))
    assert (looped.fold, looped.zoom, cut.fold > 90, cut.zoom) == (0, (0, 0, 40, 40), True, None)


def test_the_films_clock_is_for_the_shots_that_have_a_lock_screen(plain, recwarn):
    Film({"clock": "10:08", "shots": [{}, {"picture": plain[0]}]}).close()
    assert not recwarn.list


def test_every_shot_follows_the_first_picture_to_another_device(tmp_path, plain):
    galaxy = save(tmp_path / "galaxy.png", flat((9, 9, 99), 1968, 2184))
    with Film({"shots": [{"picture": plain[0]}, {"picture": plain[1], "fit": "crop"}]}) as film:
        film.restyle({"shots": [{"picture": galaxy}, {"picture": plain[1], "fit": "crop"}]})
        assert [shot.prepared.device.name for shot in film.edit.film.shots] == ["galaxy-z-fold7"] * 2


@pytest.mark.slow
def test_memory_does_not_grow_with_the_shots(tmp_path, counting):
    def peak(count):
        shots = [
            {
                "picture": counting if n % 3 else save(tmp_path / f"{n}.png", flat((n, 0, 9), 700, 490)),
                "title": f"Shot {n}",
                "background": f"#000..#{n:06x}",
            }
            for n in range(count)
        ]
        gc.collect()
        tracemalloc.start()
        for _ in duofold.frames(scene={"shots": shots, "length": 0.2, "fps": 10, "size": (640, 360), **OPEN}):
            pass
        most = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return most

    peak(2)
    assert peak(36) < 1.3 * peak(9)


def test_a_film_holds_its_first_and_last_frames(plain):
    with Film({"shots": [{"picture": plain[0], **OPEN}, {"picture": plain[1]}], **SMALL}) as film:
        assert np.array_equal(film.frame(-1), film.frame(0))
        assert np.array_equal(film.frame(99), film.frame(film.duration))


def test_still_and_frames_take_pictures_as_render_does(plain):
    cover = Image.new("RGB", (70, 102), (0, 250, 0))
    assert np.argmax(duofold.still([plain[0], cover], fold=180, **SMALL).getpixel((96, 54))) == 1
    frames = duofold.frames(plain, length=1, fps=1, transition="cut", **OPEN, **SMALL)
    assert [middle(frame).argmax() for frame in frames] == [0, 1, 2]
    with pytest.raises(DuofoldError, match="give it as --scene"):
        duofold.render("film.toml")


@given(st.floats(0.1, 12), st.sampled_from(["move", "cut", "fade"]), st.booleans(), st.booleans(), st.booleans())
def test_a_named_motion_and_its_zoom_fit_any_length(plain, length, transition, is_first, zooms, loops):
    shot = {"motion": "slow", "length": length, "transition": transition, "loop": loops}
    shot |= {"zoom": (0, 0, 40, 40)} if zooms else {}
    with Film({"picture": plain[0], "fps": 240, "shots": [{"fold": 180}] * (not is_first) + [shot]}) as film:
        timeline = film.edit.film.shots[-1].prepared.timeline
    furthest = timeline.at((timeline.start_s + length) / 2 if loops else length)
    assert (furthest.fold_deg, furthest.zoom) == pytest.approx((0, float(zooms)), abs=0.05)
    assert timeline.at(length).fold_deg == pytest.approx(180 * loops, abs=5 + 5 / length)


def test_music_for_a_silent_format_gets_a_warning(tmp_path, counting):
    with pytest.warns(DuofoldWarning, match="gif has no sound"):
        jobs.plan(Scene.of(music=counting), [], tmp_path / "a.gif", None, ["music"], [])
