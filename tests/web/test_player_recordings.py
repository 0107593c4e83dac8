"""Recordings in a page, against the command line's stills."""

from fractions import Fraction

import av
import numpy as np
import pytest
from web.browsing import canvas, error, player, screenshot, show, still
from web.hosting import Site

import duofold
from duofold import DuofoldError

pytestmark = pytest.mark.slow

TIMES_S = [0, 0.1, 0.133, 0.9, 1.0, 1.5, 2.2, 2.9]  # a screen recorder writes a frame only when something changes
SHAPE = 200, 320
OPTIONS = {"size": (320, 200), "motion": "natural", "hold": 0.2}
WATCH_VIDEOS = """window.videos = [];
const { createElement } = Document.prototype;
Document.prototype.createElement = function (name) {
  const element = createElement.call(this, name);
  if (name === "video") videos.push(element);
  if (name === "audio") window.audio = element;
  return element;
};"""


@pytest.fixture(scope="module")
def recording(tmp_path_factory):
    """Each frame has a colour of its own and a bar in a new place, over three seconds of a tone."""
    path = tmp_path_factory.mktemp("recording") / "app.mp4"
    with av.open(str(path), "w") as container:
        video = container.add_stream("libx264", 30, width=568, height=400, time_base=Fraction(1, 1000))
        sound = container.add_stream("aac", 48000, layout="mono")
        for index, time_s in enumerate(TIMES_S):
            picture = np.full((400, 568, 3), (30 * index, 220 - 25 * index, 60 + 120 * (index % 2)), np.uint8)
            picture[50 * index : 50 * index + 50] = 255
            frame = av.VideoFrame.from_ndarray(picture, "rgb24")
            frame.pts, frame.time_base = round(1000 * time_s), Fraction(1, 1000)
            container.mux(video.encode(frame))
        tone = av.AudioFrame.from_ndarray(np.sin(np.arange(144_000, dtype=np.float32) / 17)[None] / 2, "fltp", "mono")
        tone.sample_rate, tone.pts = 48000, 0
        container.mux([*video.encode(), *sound.encode(tone), *sound.encode()])
    return path


@pytest.fixture(scope="module")
def page_file(recording):
    return duofold.render(recording, recording.with_suffix(".html"), **OPTIONS).output


def settled(page):
    page.wait_for_function("!document.querySelector('duo-fold').seeking")
    return page


def test_each_time_shows_the_commands_frame(new_page, recording, page_file):
    page = show(new_page((320, 200)), page_file, "t=1.5")
    options = {"motion": "natural", "hold": 0.2}
    assert error(screenshot(page), still(recording, SHAPE, time=1.5, **options)) < 1.0
    for time_s in (0.1, 0.131, 0.133, 2.92, 0.898, 0.9, 0):
        player(page, "player.time = given", time_s)
        assert error(screenshot(settled(page)), still(recording, SHAPE, time=time_s, **options)) < 1.0, time_s


def test_it_plays_in_step_and_with_sound(new_page, recording, page_file):
    page = new_page((320, 200))
    page.add_init_script(WATCH_VIDEOS)
    show(page, page_file, "t=0").keyboard.press("Space")
    page.wait_for_function("videos[0].currentTime > 1.6")
    state = player(page, "const [video] = videos; return [video.paused, audio.muted, video.currentTime - player.time]")
    assert state == [False, False, pytest.approx(0, abs=0.45)]
    page.wait_for_function("audio.webkitAudioDecodedByteCount > 0")  # on a busy machine it starts after the video
    player(page, "player.muted = true; player.time = 2.3; player.pause(); player.time = 2.3")
    assert (
        error(
            canvas(settled(page))[100, 140:180, :3],
            still(recording, (200, 320), time=2.3, motion="natural", hold=0.2)[100, 140:180],
        )
        < 3
    )
    assert page.evaluate("[videos[0].paused, audio.paused]") == [True, True]
    player(page, "player.remove()")
    assert page.evaluate("videos[0].getAttribute('src')") is None


def test_a_trimmed_recording_starts_late_and_holds_nothing_else(new_page, recording, tmp_path):
    options = OPTIONS | {"trim": (0.95, 2.2), "inner_start": 0.6}
    duofold.render(recording, tmp_path / "site", format="web", **options)
    with av.open(str(tmp_path / "site/media-1.mp4")) as video:
        assert [stream.codec_context.name for stream in video.streams] == ["h264"]
        assert [frame.time for frame in video.decode(video=0)] == pytest.approx([0, 0.05, 0.55, 1.25], abs=1e-3)
    page = show(new_page((320, 200)), duofold.render(recording, tmp_path / "page.html", **options).output, "t=0")
    del options["size"]
    for time_s in (0.64, 0.66, 1.2, 1.84):
        player(page, "player.time = given", time_s)
        assert error(screenshot(settled(page)), still(recording, SHAPE, time=time_s, **options)) < 1.0


def test_every_engine_seeks_it_from_a_server_without_ranges(tab, recording, tmp_path):
    duofold.render(recording, tmp_path, format="web", **OPTIONS)
    with Site(tmp_path) as site:
        tab.goto(site.page('<duo-fold src="film.bin" time="1.6" style="width: 320px; height: 200px"></duo-fold>'))
        for time_s in (1.6, 0.95, 2.3):
            tab.run("$('duo-fold').time = given", time_s)
            tab.until("$('duo-fold').ready && !$('duo-fold').seeking")
            seen = tab.screenshot("duo-fold")
            assert error(seen, still(recording, seen.shape, time=time_s, motion="natural", hold=0.2)) < 1.5, time_s
        assert tab.run("return faults") == []
        site.shutdown()


def test_a_time_past_the_end_is_refused(recording, tmp_path):
    with pytest.raises(DuofoldError, match="past the film's end"):
        duofold.render(recording, tmp_path / "late.html", time=60)
