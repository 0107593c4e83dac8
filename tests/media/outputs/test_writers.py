import errno
from pathlib import Path

import av
import cv2
import numpy as np
import pytest
from media.specimens import CORNERS, corners, error, flat, listen, numbered, quadrants, record, watch
from PIL import Image, ImageSequence

from duofold import DuofoldError, DuofoldWarning, Scene
from duofold.export import jobs
from duofold.export.source import settings_of
from duofold.media.inputs.clips import SoundClip
from duofold.media.outputs.encodings import KEY_INTERVAL
from duofold.media.outputs.source import Budget
from duofold.media.outputs.targets import NamedFile

FILMS = ["a.mp4", "a.mov", "a.webm", "a.gif", "a.webp", "frames"]
WITH_ALPHA = ["a.mov", "a.webm", "a.webp", "frames"]
POSES = [0, 0, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, *[12] * 11]
SCENE = Scene.of(size="96x64", fps=25)


def yuv420p(pixels):
    rgb = pixels[..., :3] / 255
    luma = rgb @ [0.2126, 0.7152, 0.0722]
    chroma = [(rgb[..., 2] - luma) / 1.8556, (rgb[..., 0] - luma) / 1.5748]
    planes = [
        16 + 219 * luma,
        *(128 + 224 * cv2.resize(c, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA) for c in chroma),
    ]
    return np.rint(np.concatenate([plane.ravel() for plane in planes])).astype(np.uint8).reshape(-1, rgb.shape[1])


def picture(pose, scene):
    """Four colours, with a white square that crosses their top edge. Transparent: a soft disc that crosses."""
    width, height = scene.size
    pixels = np.dstack([quadrants(width, height), flat(255, width, height)])
    pixels[:8, 6 * pose : 6 * pose + 8] = 255
    if scene.transparent:
        y, x = np.mgrid[:height, :width]
        alpha = np.clip((20 - np.hypot(x - 24 - 4 * pose, y - 32)) * 64, 0, 255)
        pixels = np.dstack([np.where(alpha[..., None], (240, 240, 240), 0), alpha]).astype(np.uint8)
    return pixels


def job_for(path, scene, inputs=()):
    (job,) = jobs.plan(scene, [], path, None, scene.model_fields_set, inputs).jobs
    return job


class Source:
    """Feeds a writer as the renderer does: repeats are one array, and no array can be written to."""

    budget = Budget(cores=2, frames=3)

    def __init__(self, fps, poses, sound, draw):
        self.fps, self.poses, self.sound, self.draw, self.frame_count = fps, poses, sound, draw, len(poses)

    def frames(self, pixel_format, settings):
        before = None
        for pose in self.poses[:1] if settings.still else self.poses[:: max(1, round(self.fps / settings.fps))]:
            if isinstance(pose, BaseException):
                raise pose
            if pose != before:
                pixels = self.draw(pose, settings)
                if pixel_format != "rgba":
                    pixels = np.concatenate([yuv420p(pixels), *[pixels[..., 3]] * settings.transparent])
                pixels = pixels.view()
                pixels.flags.writeable = False
            before = pose
            yield pixels

    def thumbnails(self, settings):
        return self.frames("rgba", settings)


def write(path, scene=SCENE, poses=POSES, sound=None, draw=picture, **settings):
    job = job_for(path, scene)
    with job.target.staged() as temporary:
        source = Source(job.scene.fps, poses, (SoundClip(sound),) if sound else (), draw)
        return job.format.write(temporary, settings_of(job.scene)._replace(**settings), source)


def names(folder):
    return sorted(path.name for path in folder.iterdir())


def at_each_frame(path, count, fps=25):
    frames, length_s = watch(path)
    if path.suffix not in (".gif", ".webp"):
        assert len(frames) == count
    if path.is_dir():
        return [pixels for _, pixels in frames]
    assert length_s == pytest.approx(count / fps, abs=0.002)
    starts = [start for start, _ in frames]
    return [frames[np.searchsorted(starts, index / fps + 0.002) - 1][1] for index in range(count)]


@pytest.mark.parametrize("name", FILMS)
@pytest.mark.parametrize("quality", ["draft", "standard", "high"])
def test_length_colour_and_order(tmp_path, name, quality):
    assert write(tmp_path / name, SCENE.but(quality=quality)) == len(POSES)
    for pose, pixels in zip(POSES, at_each_frame(tmp_path / name, len(POSES)), strict=True):
        assert error(corners(pixels), CORNERS) <= (8 if quality == "draft" else 4)
        assert np.flatnonzero(pixels[3, :, :3].min(axis=1) > 170).mean() == pytest.approx(6 * pose + 3.5, abs=1)
        assert pixels[..., 3].min() == 255
    assert names(tmp_path) == [name]


@pytest.mark.parametrize("name", ["a.mp4", "a.mov", "a.webm", "clear.webm", "a.webp"])
@pytest.mark.parametrize("fps", [29.97, 1, 90])
def test_any_rate_keeps_time(tmp_path, name, fps):
    write(tmp_path / name, SCENE.but(fps=fps, background="transparent" if name == "clear.webm" else "#fff"))
    assert watch(tmp_path / name)[1] == pytest.approx(len(POSES) / fps, abs=0.002)


@pytest.mark.parametrize("name", [*WITH_ALPHA, "a.png"])
def test_alpha_is_straight_and_leaves_no_fringe_on_white(tmp_path, name):
    scene = SCENE.but(background="transparent")
    count = write(tmp_path / name, scene)
    frames = [watch(tmp_path / name)[0][0][1]] if name == "a.png" else at_each_frame(tmp_path / name, count)
    for pose, pixels in zip(POSES, frames, strict=False):
        assert np.abs(pixels[..., 3].astype(int) - picture(pose, scene)[..., 3]).mean() < 1
        assert (255 + pixels[..., 3:] / 255 * (pixels[..., :3] - 255.0)).min() >= 240 - 15


@pytest.mark.parametrize("count", [KEY_INTERVAL, 2 * KEY_INTERVAL + 3])
def test_a_long_webm_keeps_its_alpha_and_sound_and_plays_from_any_key_frame(tmp_path, count):
    scene, poses = SCENE.but(background="transparent", fps=10), [index // 7 % 13 for index in range(count)]
    sound = record(tmp_path / "in.mov", numbered(20), beep_s=0.4)
    path = tmp_path / "a.webm"
    assert write(path, scene, poses, sound) == count
    assert names(tmp_path) == ["a.webm", "in.mov"]
    assert listen(path) == pytest.approx((0.4, count / 10), abs=0.025)
    with av.open(path) as container:
        assert container.streams.video[0].metadata["alpha_mode"] == "1"
        packets = [packet for packet in container.demux() if packet.size]
        assert np.diff([packet.pts for packet in packets]).min() > -50  # ms: the sound is interleaved
        packets = [packet for packet in packets if packet.stream.type == "video"]
        assert [index for index, one in enumerate(packets) if one.is_keyframe] == list(range(0, count, KEY_INTERVAL))
        for pose, packet in zip(poses, packets, strict=True):
            if packet.is_keyframe:
                decoder = av.CodecContext.create("libvpx-vp9", "r")
            alpha = decoder.decode(packet)[0].to_ndarray(format="rgba")[..., 3]
            assert np.abs(alpha.astype(int) - picture(pose, scene)[..., 3]).mean() < 1


def test_a_transparent_gif_leaves_no_trail_and_no_shadow(tmp_path):
    scene = SCENE.but(background="transparent")
    assert not job_for(tmp_path / "a.gif", scene, []).scene.shadow
    for pose, pixels in zip(POSES, at_each_frame(tmp_path / "a.gif", write(tmp_path / "a.gif", scene)), strict=True):
        assert ((pixels[..., 3] > 0) == (picture(pose, scene)[..., 3] >= 128)).all()


@pytest.mark.parametrize("name", ["a.png", "a.JPG", "a.jpeg", "a.webp"])
def test_stills(tmp_path, name):
    assert write(tmp_path / name, SCENE.but(fold=90, size="97x63")) == 1
    ((_, pixels),), _ = watch(tmp_path / name)
    assert pixels.shape == (63, 97, 4)
    assert error(corners(pixels), CORNERS) <= (0 if name == "a.png" else 3)


@pytest.mark.parametrize(
    ("name", "codec"), [("a.mp4", "h264"), ("a.mov", "prores"), ("a.webm", "vp9"), ("clear.webm", "vp9")]
)
def test_video_is_tagged(tmp_path, name, codec):
    write(path := tmp_path / f"take1:{name}", SCENE.but(background="transparent" if name == "clear.webm" else "#fff"))
    with av.open(f"file:{path}") as container:
        frame = next(container.decode(video=0))
        assert container.streams.video[0].codec_context.name == codec
        assert (frame.color_primaries, frame.colorspace, frame.color_range) == (1, 1, 1)
    if codec == "prores":  # a frame's header may not name the sRGB transfer, so the container alone does
        data = path.read_bytes()
        assert data[data.index(b"icpf") + 19] in (0, 2)
        assert b"colrnclc\0\1\0\x0d\0\1" in data
    else:
        assert frame.color_trc == 13
    if codec == "h264":
        assert path.read_bytes().index(b"moov") < path.read_bytes().index(b"mdat")
    assert codec != "prores" or b"ap4h" in path.read_bytes()


@pytest.mark.parametrize("name", ["a.mp4", "a.mov", "a.webm"])
@pytest.mark.parametrize(("origin_s", "sound_from_s", "count"), [(0, 0, 6), (8, 8, 6), (1, 0.95, 20), (0, 0.25, 20)])
def test_sound_is_in_step_and_lasts_as_long_as_the_film(tmp_path, name, origin_s, sound_from_s, count):
    times = origin_s + np.arange(count) / 10
    source = record(tmp_path / "in.mov", numbered(count), times, beep_s=origin_s + 0.4, sound_from_s=sound_from_s)
    write(tmp_path / name, sound=source)
    beep_s, end_s = listen(tmp_path / name)
    assert beep_s == pytest.approx(0.4, abs=0.005)
    assert end_s == pytest.approx(1.0, abs=0.025)  # AAC ends on a whole block


@pytest.mark.filterwarnings("ignore::duofold.DuofoldWarning")
@pytest.mark.parametrize(
    ("options", "fps"),
    [
        ({}, 25),
        ({"motion": "natural"}, 50),
        ({"fps": 30}, 25),
        ({"fps": 60}, 50),
        ({"fps": 10}, 10),
        ({"fps": 12}, 12.5),
    ],
)
def test_a_gif_runs_at_a_rate_it_can_keep(tmp_path, options, fps):
    assert job_for(tmp_path / "a.gif", Scene.of(**options), []).scene.fps == fps


def test_a_gif_keeps_flat_colours_exact_and_gradients_smooth(tmp_path):
    y, x = np.mgrid[:128, :256]
    pixels = np.dstack([x, 2 * y, 255 - x, np.full_like(x, 255)]).astype(np.uint8)
    pixels[:16] = (242, 242, 245, 255)
    write(tmp_path / "a.gif", SCENE.but(size="256x128"), [0, 1], draw=lambda *_: pixels.copy())
    (_, early), (_, late) = watch(tmp_path / "a.gif")[0]
    assert error(early, late) == 0
    assert error(early[:16], pixels[:16]) == 0
    assert np.abs(cv2.blur(early.astype(float) - pixels, (8, 8))).mean() < 2


@pytest.mark.parametrize("side", [2, 30])
def test_a_colour_that_shows_for_one_frame_is_in_a_gifs_palette(tmp_path, side):
    def draw(pose, _):
        pixels = np.random.default_rng(pose).integers(0, 256, (64, 96, 4), np.uint8)
        pixels[..., 1], pixels[..., 3] = pixels[..., 0] // 4, 255  # thousands of colours, and no green
        if pose == 377:
            pixels[:side, :side, :3] = (32, 192, 64)
        return pixels

    write(tmp_path / "a.gif", poses=[*[0] * 377, 377, *[1] * 300], draw=draw)
    assert error(watch(tmp_path / "a.gif")[0][1][1][:side, :side, :3].mean(axis=(0, 1)), (32, 192, 64)) <= 2


def test_a_gif_reads_alike_in_pillow_and_ffmpeg(tmp_path):
    write(path := tmp_path / "a.gif")
    with av.open(path) as video, Image.open(path) as image:
        assert image.info["loop"] == 0
        for frame, page in zip(video.decode(), ImageSequence.Iterator(image), strict=True):
            assert error(frame.to_ndarray(format="rgb24"), np.asarray(page.convert("RGB"))) == 0


@pytest.mark.parametrize("fps", [91, 120, 240])
def test_no_frame_of_a_webp_is_so_short_that_browsers_stretch_it(tmp_path, fps):
    with pytest.warns(DuofoldWarning, match="using 90 fps"):
        write(tmp_path / "a.webp", SCENE.but(fps=fps), range(13))
    frames, length_s = watch(tmp_path / "a.webp")
    assert np.diff([*(start for start, _ in frames), length_s]).min() > 0.0105


@pytest.mark.parametrize("size", [(97, 63), (111, 64), (96, 65), (113, 81)])
@pytest.mark.parametrize("alpha", [255, 200])
def test_prores_takes_odd_sides(tmp_path, size, alpha):
    y, x = np.mgrid[: size[1], : size[0]]
    pixels = np.dstack([2 * x, 3 * y, 255 - x, np.full_like(x, 255)]).astype(np.uint8)
    pixels[:, -1] = 255, 255, 255, alpha
    scene = SCENE.but(size=size, background="#fff" if alpha == 255 else "transparent")
    write(tmp_path / "a.mov", scene, [0, 0, 1], draw=lambda *_: pixels.copy())
    with av.open(tmp_path / "a.mov") as video:
        codec = video.streams.video[0].codec_context
        assert (codec.width, codec.height) == size
        assert codec.bits_per_coded_sample == (24 if alpha == 255 else 32)  # by which editors find the alpha
    assert [error(frame, pixels) <= 4 for _, frame in watch(tmp_path / "a.mov")[0]] == [True] * 3


def noisy(pose, scene):
    pixels = np.random.default_rng(pose).integers(0, 256, (*scene.size[::-1], 4), np.uint8)
    pixels[..., 3] = 255
    return pixels


def test_a_gif_shrinks_to_its_budget(tmp_path):
    with pytest.warns(DuofoldWarning, match="within 0.1 MB"):
        write(tmp_path / "a.gif", SCENE.but(size="400x200", max_size="100KB"), [0, 1, 2], draw=noisy)
    assert 70_000 <= (tmp_path / "a.gif").stat().st_size <= 100_000


def test_a_gif_that_fits_its_budget_is_left_as_it_is(tmp_path):
    write(free := tmp_path / "free.gif", poses=POSES * 4)
    write(bound := tmp_path / "bound.gif", SCENE.but(max_size=free.stat().st_size), POSES * 4)
    assert bound.read_bytes() == free.read_bytes()


def test_an_impossible_budget_is_refused(tmp_path):
    with pytest.raises(DuofoldError, match="raise --max-size"):
        write(tmp_path / "a.gif", SCENE.but(max_size="1KB"), [0, 1, 2], draw=noisy)
    assert not names(tmp_path)


@pytest.mark.parametrize(
    ("name", "options", "cause"),
    [
        ("a.avi", {}, r"cannot write \.avi"),
        ("a.mp4", {"size": "97x64"}, "98x64"),
        ("a.mp4", {"background": "transparent"}, r"\.mov, \.webm"),
        ("a.jpg", {"background": "transparent"}, "no alpha"),
        ("a.mp4", {"size": "8192x8192"}, r"H\.264 allows.*\.mov"),
        ("a.mp4", {"size": "8192x4352", "fps": 121}, r"H\.264 allows"),
        ("a.mp4", {"fold": 90}, "one still"),
        ("a.mp4", {"max_size": "1MB"}, r"\.gif only"),
        ("in.png/a.mp4", {}, "not a folder"),
        ("x" * 300 + ".mp4", {}, "cannot write"),
        ("in.png", {}, "is an input"),
        ("link.png", {}, "is an input"),
        ("dir.mp4", {}, "is a folder"),
        ("dir.mp4/", {}, "is an input"),
    ],
)
def test_refusals(tmp_path, name, options, cause):
    (tmp_path / "dir.mp4").mkdir()
    inputs = [tmp_path / "in.png", tmp_path / "dir.mp4/frame-0001.png"]
    for path in inputs:
        path.touch()
    (tmp_path / "link.png").symlink_to("in.png")
    with pytest.raises(DuofoldError, match=cause):
        job_for(f"{tmp_path}/{name}", SCENE.but(**options), inputs)


def contents(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("[!.]*")}


@pytest.mark.parametrize("name", FILMS)
@pytest.mark.parametrize(
    ("fault", "raised", "cause"),
    [(KeyboardInterrupt(), KeyboardInterrupt, None), (OSError(errno.ENOSPC, "full"), DuofoldError, "disk is full")],
)
def test_a_fault_leaves_the_earlier_output(tmp_path, name, fault, raised, cause):
    write(tmp_path / name, poses=[3, 4])
    before = contents(tmp_path)
    with pytest.raises(raised, match=cause):
        write(tmp_path / name, poses=[*POSES, fault])
    assert contents(tmp_path) == before


def test_an_encoder_failure_is_named(tmp_path):
    with pytest.raises(DuofoldError, match="encoder failed"):
        write(tmp_path / "a.mp4", draw=lambda *_: picture(0, SCENE), size=(97, 63))  # x264 will not start
    assert not names(tmp_path)


def test_a_sequence_replaces_its_own_frames_and_nothing_else(tmp_path):
    write(tmp_path)
    for name in ("notes.txt", "frame-final.png"):
        (tmp_path / name).write_text("mine")
    write(tmp_path, poses=[5, 6])
    assert names(tmp_path) == [".duofold-written", "frame-0000.png", "frame-0001.png", "frame-final.png", "notes.txt"]


@pytest.mark.parametrize("step", range(6))
def test_an_interrupted_swap_puts_the_old_frames_back(tmp_path, monkeypatch, step):
    write(tmp_path, poses=[1, 2])
    before, moves, replace = contents(tmp_path), [], Path.replace

    def interrupted(source, target):
        moves.append(source)
        if len(moves) == step + 1:
            raise KeyboardInterrupt
        return replace(source, target)

    monkeypatch.setattr(Path, "replace", interrupted)
    with pytest.raises(KeyboardInterrupt):
        write(tmp_path, poses=[3, 4, 5, 6])
    assert contents(tmp_path) == before


def test_an_output_is_written_through_a_link_with_ordinary_permissions(tmp_path):
    (tmp_path / "plain").touch()
    (tmp_path / "link").symlink_to("real")
    with NamedFile(tmp_path / "link").staged() as draft:
        draft.write_text("film")
    assert (tmp_path / "real").read_text() == "film"
    assert (tmp_path / "real").stat().st_mode == (tmp_path / "plain").stat().st_mode
