"""A blur pyramid is filled only as far as each frame reads it, and at the scale at which that frame shows it."""

import av
import numpy as np
import pytest
from PIL import Image

import duofold
from duofold import Film, Scene
from duofold.effect.passes import blur_passes, every_column
from duofold.health.specimen import text_page
from duofold.media.inputs.fitting import WHOLE
from duofold.playback.demand import Demand

OPENING = [{"time": 0, "fold": 180}, {"time": 2, "fold": 0}]
CLOSE_UP = [
    {"time": 0, "eye": (0, 0, 330), "target": (0, 0, 0)},
    {"time": 1, "eye": (0, 0, 330), "target": (0, 0, 0)},
    {"time": 2, "eye": (40, 20, 50), "target": (40, 20, 0)},
]


def write_video(path, pictures, pixel_format="yuv420p", rate=10, **tags):
    """Losslessly, but for the pixel format."""
    with av.open(str(path), "w") as container:
        height, width, _ = pictures[0].shape
        stream = container.add_stream("libx264", rate, {"preset": "ultrafast", "qp": "0"}, width=width, height=height)
        stream.codec_context.pix_fmt = pixel_format
        for name, value in tags.items():
            setattr(stream.codec_context, name, value)
        for picture in pictures:
            container.mux(stream.encode(av.VideoFrame.from_ndarray(picture, "rgb24").reformat(format=pixel_format)))
        container.mux(stream.encode())
    return path


@pytest.fixture(scope="module")
def noise(tmp_path_factory):
    """Each frame is new at every scale, so a texel left over from the last one would show."""
    chance = np.random.default_rng(1)
    blocks = [chance.integers(0, 85, (16, -(-1000 // side), -(-1422 // side), 3), np.uint8) for side in (2, 16, 128)]
    pictures = sum(
        some.repeat(side, 1).repeat(side, 2)[:, :1000, :1422] for some, side in zip(blocks, (2, 16, 128), strict=True)
    )
    return write_video(tmp_path_factory.mktemp("noise") / "noise.mp4", pictures)


@pytest.mark.slow
@pytest.mark.parametrize(
    "options",
    [
        {},
        {"camera": "orbit", "blur_exponent": 1.5},
        {"look": "calibrated", "eye": (-80, 40, 280), "blur_strength": 1.6},
        {"eye": (0, 0, 400), "target": (0, 0, 80)},
        {"eye": (20, 0, 70), "fov": 90},
        {"cover": True, "projection": "surface"},
        {"pose": "book", "camera": "hero"},
        {"pose": "laptop", "glare": False},
        {"pose": "open", "zoom": (900, 100, 300, 200)},
        {"camera_keys": CLOSE_UP, "checkpoints": [{"time": 0, "fold": 30}, {"time": 0.5, "fold": 0}]},
        {"device": "galaxy-z-fold7", "motion_blur": True, "size": (160, 120)},
    ],
    ids=str,
)
def test_a_recording_gets_every_texel_that_it_shows(noise, monkeypatch, options):
    options = {"size": (400, 300), "fps": 10, "duration": 1.5, "hold": 0} | options
    options["cover"] = options.get("cover") and noise
    partly = list(duofold.frames(noise, **options))
    monkeypatch.setattr(
        "duofold.playback.video_textures.demand_of", lambda *given: Demand(WHOLE, every_column(given[-1]))
    )
    assert np.abs(np.array(partly, int) - list(duofold.frames(noise, **options))).max() == 0


@pytest.fixture
def blurs(monkeypatch):
    made = []
    monkeypatch.setattr(
        "duofold.graphics.atlas.blur_passes", lambda *given: made.extend(filter(None, given[1:])) or blur_passes(*given)
    )
    return made


def test_nothing_is_blurred_at_rest(noise, blurs):
    for fold in (0, 180):
        list(duofold.frames(noise, size=(160, 90), fold=fold))
    assert not blurs


def test_a_recordings_last_frame_is_not_blurred_again_for_every_pose(tmp_path, blurs):
    first, second = (Image.new("RGB", (142, 100), colour) for colour in ("red", "blue"))
    first.save(path := tmp_path / "short.gif", save_all=True, append_images=[second], duration=40)
    assert len(list(duofold.frames(path, size=(96, 64), duration=3, hold=0))) == 91
    assert len(blurs) <= 20


def test_a_close_up_leaves_the_wide_frames_as_they_were(text_picture):
    scene = Scene.of(picture=text_picture, size=(480, 270), hold=0, checkpoints=OPENING, fov=30)
    wide = [*CLOSE_UP[:2], CLOSE_UP[0] | {"time": 2}]
    with Film(scene.but(camera_keys=CLOSE_UP)) as closer, Film(scene.but(camera_keys=wide)) as plain:
        closer.frame(2)
        assert np.array_equal(closer.frame(0.9), plain.frame(0.9))
        assert closer.blur_stack_bytes == plain.blur_stack_bytes


def test_a_released_texture_loads_again(noise, text_picture):
    for picture in (noise, text_picture):
        with Film(Scene.of(picture=picture, size=(160, 90), duration=1.5, hold=0)) as film:
            before = film.frame(1)
            film.prepared.pyramids[0].release()
            assert np.array_equal(film.frame(1), before)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("pixel_format", "tags", "options"),
    [
        ("yuv420p", {}, {}),
        ("yuv420p", {"colorspace": 6, "color_range": 2}, {"rotate": 180, "size": (1600, 1200)}),
        ("yuv422p", {}, {"rotate": 90, "fit": "crop"}),
        ("yuv444p", {}, {"pose": "portrait", "fit": "crop"}),
        ("yuv420p10le", {}, {"fold": 50}),
    ],
    ids=str,
)
def test_the_shaders_scale_a_frame_as_swscale_does(tmp_path, pixel_format, tags, options):
    """A GPU takes the decoder's planes; a software driver has them scaled first, bicubically."""
    page = np.array(text_page((1500, 1000), 30).convert("RGB"))
    page[100:400, 200:700], page[600:900, 900:1200] = (230, 40, 30), (20, 90, 200)
    path, frames = write_video(tmp_path / "page.mp4", [page] * 2, pixel_format, **tags), []
    for scales_video in (False, True):
        with Film(Scene.of(**{"picture": path, "size": (640, 480), "fold": 0} | options)) as film:
            film.renderer.scales_video = scales_video
            frames.append(next(film.frames()).astype(int))
            assert film.displays.inner.planes(0) is not None
    difference = np.abs(frames[0] - frames[1])[..., :3]
    assert 0 < difference.mean() < 0.75 and np.percentile(difference, 99.5) <= 8


@pytest.mark.slow
def test_frames_that_go_as_planes_are_the_same_in_a_film_as_alone(noise):
    """In a film they are staged a frame ahead, in buffers that are used again, and some are never drawn."""
    with Film(Scene.of(picture=noise, size=(64, 48), fps=15, duration=0.4, hold=0, loop=True, trim=(0, 0.6))) as film:
        film.renderer.scales_video = True
        frames = list(film.frames())
        assert len({frame.tobytes() for frame in frames}) > 8
        assert all(np.array_equal(frames[index], film.frame(index / 15)) for index in (11, 5, 4, 0))
