"""The studio's main path in Chromium, WebKit and Firefox."""

import httpx
import numpy as np
import pytest
from media.specimens import flat, record
from PIL import Image
from waiting import DEADLINE_S
from web.browsing import error
from web.studio_client import Client, video_frames

from duofold.web.studio.server import Studio

pytestmark = pytest.mark.slow
SETTLED = "$('duo-fold')?.ready && !$('.busy, .loading')"
WATCH = """window.faults = [];
addEventListener("error", (event) => faults.push(event.message));
addEventListener("unhandledrejection", (event) => faults.push(String(event.reason)));"""
WATCH_SOUND = """const { play } = HTMLMediaElement.prototype;
HTMLAudioElement.prototype.play = function () { return play.call((window.sound = this)); };"""


@pytest.fixture
def client(tab, tmp_path):
    """Of the studio that `tab` shows. The test fails if the page throws, or shows an error."""
    with (
        Studio(folder=tmp_path / "studio") as studio,
        httpx.Client(base_url=studio.url, trust_env=False, timeout=DEADLINE_S) as http,
    ):
        tab.goto(studio.url)
        tab.until(SETTLED)
        tab.run(WATCH)
        yield Client(http, studio)
        assert tab.run("return [faults, $('.toast[role=alert]')?.textContent ?? '']") == [[], ""]
        tab.goto("about:blank")


def enter(tab, selector, text):
    tab.click(selector)
    tab.run("$(given).select()", selector)
    tab.type(text)
    tab.press("Enter")
    tab.until(SETTLED)


def test_a_screenshot_becomes_a_film_that_is_what_was_shown(tab, client, text_picture, tmp_path):
    tab.choose_files("#picture-file", text_picture)
    tab.until(f"$('.well.filled') && {SETTLED}")
    tab.click("[name=motion][value=natural]")
    tab.click("#add-title")
    tab.until("document.activeElement.matches('#titles .title')")
    tab.type("Open up")
    tab.press("Enter")
    tab.until(SETTLED)

    tab.click("#add-shot")
    tab.until(f"$('.shot + .shot') && {SETTLED}")
    tab.click("#tools [value=zoom]")
    x, y, width, height = tab.box("#zoom-screen")
    tab.drag((x + width / 4, y + height / 4), (x + width / 2, y + height / 2), (x + 3 * width / 4, y + height / 2))
    tab.until(f"$('#zoomer').hidden && {SETTLED}")
    enter(tab, "input[name=length]", "1.5")
    enter(tab, "[aria-label=Width]", "640")
    enter(tab, "[aria-label=Height]", "360")
    table = client.saved_table()
    assert table.pop("shots") == [
        {"picture": "text.png", "motion": "natural", "title": "Open up"},
        {"zoom": pytest.approx([350, 246, 700, 246], abs=4), "length": 1.5},
    ]
    assert table == {"version": 1, "size": "640x360"}

    tab.click("#copy-command")
    tab.until("$('#toasts').textContent.includes('Copied the command')")
    tab.run("$('#toasts').replaceChildren()")
    tab.click("#export")
    tab.click("#start-export")
    tab.until("$('#exported a')")
    frames = video_frames(client.ask("GET", f"exports/{client.exports()[0]['id']}/file").content)
    assert len(frames) == 111
    tab.click("#close-exporter")
    # On whole pixels, one for each of the film's.
    pinned = "position: fixed; z-index: 9; top: 0; left: 0; width: 640px; height: 360px; border-radius: 0"
    tab.run("$('#frame').style.cssText += given", pinned)
    tab.run("$('#room').style.containerType = 'normal'")
    for frame in (60, 105):
        tab.run("$('duo-fold').time = given / 30; await new Promise(requestAnimationFrame)", frame)
        tab.until("$('duo-fold').draw()")
        shown, exported = (
            Image.fromarray(one).resize((80, 45), Image.Resampling.BOX)
            for one in (tab.screenshot("#frame"), frames[frame])
        )
        assert error(np.asarray(shown), np.asarray(exported)) < 3


def test_play_plays_a_recording_with_its_sound(tab, client, tmp_path):
    frames = [flat(colour, 142, 100) for colour in [(255, 0, 0)] * 5 + [(0, 0, 255)] * 75]
    tab.run(WATCH_SOUND)
    tab.choose_files("#picture-file", record(tmp_path / "app.mp4", frames, beep_s=1))
    tab.until(f"$('.well.filled') && {SETTLED}")
    tab.click("[name=pose][value=open]")
    tab.until(SETTLED)

    def colour():
        tab.until("!$('duo-fold').seeking && $('duo-fold').draw()")
        shown = tab.screenshot("#frame")
        return "RGB"[shown[len(shown) // 2, shown.shape[1] * 6 // 11].argmax()]

    tab.run("$('#playhead').focus()")
    tab.press("Home")
    assert colour() == "R"
    tab.click("#play")
    tab.until("$('duo-fold').time > 1 && !!window.sound")
    tab.click("#play")
    assert colour() == "B"
    assert tab.run("return [sound.muted, sound.duration > 7, $('#mute').hidden]") == [False, True, False]


def test_a_clicked_checkpoint_takes_the_keys_and_a_reload_keeps_the_result(tab, client):
    # As in Safari, a click does not focus a button by itself.
    tab.run("addEventListener('mousedown', (event) => event.target.closest('button') && event.preventDefault(), true)")
    tab.click("#points > :nth-child(2) > button")
    for key in ("ArrowUp", "Tab"):
        tab.press(key)
        tab.until(SETTLED)
    tab.type("3")
    tab.press("Enter")
    tab.until(SETTLED)
    assert client.saved_table()["checkpoints"][1] == {"time": 2.5, "fold": 85}
    for keys, time_s in (("Control+z", 3.95), ("Control+Shift+z", 2.5)):
        tab.press(keys)
        tab.until(SETTLED)
        assert client.saved_table()["checkpoints"][1]["time"] == time_s
    assert tab.run("return faults") == []
    tab.goto("about:blank")
    tab.goto(client.studio.url)
    tab.until(SETTLED)
    tab.run(WATCH)
    assert tab.run("return $('#points > :nth-child(2) > button').ariaLabel") == "Checkpoint: 85 degrees at 3 seconds"
