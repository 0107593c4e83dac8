from itertools import islice

import av
import numpy as np
import pytest
from drawing import shrink, still

import duofold
from duofold import Film, Scene
from duofold.graphics.context import driver, on_gl_thread
from duofold.graphics.renderer import Renderer
from duofold.playback import frame_cache
from duofold.playback.motion_blur import MOST_INSTANTS
from duofold.playback.video_textures import update_textures


def drawn_whole(film, time_s):
    """By a renderer that has drawn nothing before."""
    renderer = type(film.renderer)(film.scene.size)
    update_textures(exposure := film.prepared.exposure(time_s), renderer)
    return renderer.finish(renderer.start(exposure, "rgba")).result()


@pytest.mark.slow
@pytest.mark.parametrize(
    "options",
    [
        {"loop": True},
        {"background": "#fff..#38c", "camera": "hero"},
        {"background": "transparent", "size": (201, 151), "motion_blur": True},
        {"eye": (20, 0, 70), "fov": 90},
        {"eye": (400, 0, 300), "target": (400, 0, 0)},
    ],
    ids=str,
)
def test_patched_frames_equal_frames_drawn_whole(text_picture, options):
    with Film(
        Scene.of(**{"picture": text_picture, "size": (202, 150), "duration": 0.6, "hold": 0.1} | options)
    ) as film:
        for time_s, frame in zip(film.timeline.frame_times(), film.frames(mapped=True), strict=True):
            assert np.array_equal(frame, drawn_whole(film, time_s)), time_s


@pytest.mark.slow
@pytest.mark.parametrize("pixel_format", ["rgba", "yuv420p", "yuva420p"])
@pytest.mark.parametrize("width", [200, 202])
def test_a_mapped_frame_lasts_while_it_is_held(text_picture, white_picture, pixel_format, width):
    scene = Scene.of(picture=text_picture, size=(width, 150), duration=0.5, hold=0.1, loop=True)
    with Film(scene) as film:
        held = list(islice(film.frames(pixel_format, mapped=True), 0, None, 3))
        whole = list(film.frames(pixel_format))[::3]
    list(duofold.frames(white_picture, scene=scene))
    assert np.array_equal(held, whole)


@pytest.mark.slow
def test_a_film_reuses_its_buffers_and_releases_them(white_picture, monkeypatch):
    list(duofold.frames(white_picture, size=(64, 48)))  # the meshes, which are kept
    gl, made = driver().gl, []

    def buffer(*arguments, make=gl.buffer, **keywords):
        made.append((new := make(*arguments, **keywords)).glo)
        return new

    monkeypatch.setattr(gl, "buffer", buffer)
    with Film(Scene.of(picture=white_picture, size=(64, 48))) as film:
        before = film.renderer and len(made)
        assert sum(1 for _ in film.frames(mapped=True)) == 301
        assert len(made) - before <= 5
        assert any(map(is_buffer, made))
    assert not any(map(is_buffer, made))


@on_gl_thread
def is_buffer(name):
    return (driver().call("glIsBuffer", name) or 0) & 1


def test_yuv_matches_ffmpegs_bt709():
    with Film(Scene.of(size=(322, 240), duration=0.2, hold=0)) as film:
        for rgba, yuv in zip(list(film.frames()), list(film.frames("yuv420p")), strict=True):
            frame = av.VideoFrame.from_ndarray(rgba, format="rgba")
            full = frame.reformat(format="yuv444p", dst_colorspace="itu709", dst_color_range="MPEG").to_ndarray()
            assert np.abs(yuv[:240].astype(int) - full[0]).max() <= 1
            assert (
                np.abs(yuv[240:].reshape(2, 120, 161) - shrink(full[1:].transpose(1, 2, 0), 2).transpose(2, 0, 1)).max()
                <= 1.25
            )


@pytest.mark.slow
@pytest.mark.parametrize("width", [320, 322])
def test_yuva_is_straight_and_weighs_chroma_by_alpha(width):
    with Film(Scene.of(size=(width, 240), duration=0.2, hold=0, background="transparent", loop=True)) as film:
        for rgba, yuva in zip(list(film.frames()), list(film.frames("yuva420p")), strict=True):
            frame = av.VideoFrame.from_ndarray(rgba, format="rgba")
            full = frame.reformat(format="yuv444p", dst_colorspace="itu709", dst_color_range="MPEG").to_ndarray()
            assert np.abs(yuva[:240].astype(int) - full[0]).max() <= 1
            assert np.array_equal(yuva[360:], rgba[..., 3])
            alpha = rgba[..., 3:] + 1e-9
            expected = shrink(full[1:].transpose(1, 2, 0) * alpha, 2) / shrink(alpha, 2)
            assert np.abs(yuva[240:360].reshape(2, 120, -1) - expected.transpose(2, 0, 1)).max() <= 1.25


@pytest.mark.parametrize(("cache_bytes", "most_draws"), [(frame_cache.CACHE_BYTES, 31), (0, 61)])
def test_holds_and_the_way_back_are_not_drawn_again(white_picture, monkeypatch, cache_bytes, most_draws):
    draws = []
    monkeypatch.setattr(Renderer, "start", lambda *given, start=Renderer.start: draws.append(1) or start(*given))
    monkeypatch.setattr(frame_cache, "CACHE_BYTES", cache_bytes)
    frames = list(duofold.frames(white_picture, size=(64, 48), duration=1, hold=1, loop=True))
    assert len(frames) == 120 and len(draws) <= most_draws
    assert all(np.array_equal(frames[30 + step], frames[120 - step]) for step in range(1, 31))


@pytest.mark.slow
def test_motion_blur_is_the_mean_over_half_a_frame(text_picture):
    scene = Scene.of(picture=text_picture, size=(480, 360), motion="natural", hold=0)
    with Film(scene) as film:
        sharp = film.frame(0.5)
        exposure = np.mean([film.frame(0.5 + shift / 60) for shift in np.linspace(-0.5, 0.5, 81)], axis=0)
    blurred = still(scene=scene, time=0.5, motion_blur=True)
    assert np.abs(blurred - exposure).mean() < 0.1 * np.abs(sharp - exposure).mean()
    assert np.array_equal(still(scene=scene, time=2, hold=1, motion_blur=True, start=0), still(scene=scene, fold=0))


@pytest.mark.slow
@pytest.mark.parametrize(
    "options", [{}, {"camera": "tumble", "background": "transparent"}, {"floor": "mirror", "camera": "hero"}], ids=str
)
def test_a_fast_motion_is_drawn_a_few_times_and_shows_no_steps(white_picture, options):
    scene = Scene.of(picture=white_picture, size=(320, 240), motion="natural", hold=0, fps=10, **options)
    with Film(scene) as film:
        frames = np.array([film.frame(0.4 + shift / 20) for shift in (np.arange(90) + 0.5) / 90 - 0.5], float)
        exposure = np.mean(frames[..., :3] * frames[..., 3:] / 255, axis=0)
        film.restyle(scene.but(motion_blur=True))
        samples, blurred = film.prepared.exposure(0.4), film.frame(0.4).astype(float)
        stepped = film._drawn(tuple(sample._replace(motion=None) for sample in samples)).astype(float)

    def ripple(frame):
        return np.square(np.diff(frame[..., :3] * frame[..., 3:] / 255 - exposure, axis=1)).mean() ** 0.5

    assert len(samples) < (MOST_INSTANTS if options else 10)
    assert ripple(blurred) < 1.0
    if not options:  # the others curve, so they get enough instants that there is little left to smear
        assert ripple(blurred) < 0.5 * ripple(stepped)


def test_two_films_can_be_drawn_in_turn(text_picture, white_picture):
    options = {"size": (96, 64), "duration": 0.3, "hold": 0}
    apart = [list(duofold.frames(picture, **options)) for picture in (text_picture, white_picture)]
    together = zip(duofold.frames(text_picture, **options), duofold.frames(white_picture, **options), strict=True)
    assert np.array_equal(np.swapaxes(apart, 0, 1), list(together))


@pytest.mark.parametrize("failing", ["duofold.graphics.atlas.Atlas._run", "duofold.graphics.renderer.Renderer._clear"])
def test_a_failure_on_the_gl_thread_reaches_the_reader_before_any_frame(white_picture, monkeypatch, failing):
    def fail(*_):
        raise MemoryError

    monkeypatch.setattr(failing, fail)
    monkeypatch.setattr(driver(), "is_llvmpipe", False)
    with pytest.raises(MemoryError):
        next(duofold.frames(white_picture, size=(64, 48)))
