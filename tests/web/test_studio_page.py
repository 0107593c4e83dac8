"""The studio's page, used as a designer would."""

import av
import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect
from web.browsing import error, pass_frames, player, screenshot, still
from web.studio_client import image, pixels
from web.studio_page import button, centre, drag, drop, focused, press, saved_scene, settled, type_in

from duofold.web.studio.controls import CONTROLS

HANDLES = "#points > * > button"
pytestmark = pytest.mark.slow


def test_a_dropped_picture_comes_out_as_a_video(visit, text_picture):
    page, name = visit(), "<img src=x onerror=alert(1)>.png"
    drop(page, {name: text_picture.read_bytes()})
    expect(page.locator(".well.picture small")).to_have_text(name)
    page.get_by_role("radio", name="Natural").click()
    type_in(page, "Width", "480")
    type_in(page, "Height", "270")
    page.get_by_role("button", name="Export", exact=True).click()
    with page.expect_download() as download:
        page.get_by_role("button", name="Export MP4").click()
    with av.open(download.value.path()) as video:
        frames = [frame.to_ndarray(format="rgb24") for frame in video.decode(video=0)]
    assert (len(frames), frames[0].shape) == (67, (270, 480, 3))
    assert error(frames[-1], still(text_picture, frames[0].shape, fold=0)) < 3
    expect(page.get_by_role("link", name="Save again")).to_be_visible()


def test_it_opens_on_a_bright_sharp_frame_and_exports_in_two_clicks(visit, white_picture):
    page = visit()
    assert player(page, "return player.fold") == 0
    assert np.median(screenshot(page.locator("#frame"))[150:200, 200:450]) > 250
    button(page, "Export").click()
    button(page, "Export MP4").click()
    expect(page.locator("#export-status")).to_contain_text("of 301")


def test_an_export_outlasts_a_reload_and_any_tab_can_cancel_it(visit):
    page = visit()
    type_in(page, "Speed", "0,02")
    button(page, "Export").click()
    button(page, "Export MP4").click()
    expect(page.locator("#export-status")).to_contain_text("of 13531")
    page.reload()
    for tab in (page, visit()):
        tab.get_by_role("button", name="Exporting").click()
    button(tab, "Cancel").click()
    expect(page.locator("#export-status")).to_have_text("Cancelled")


def test_a_second_tab_follows_the_first(visit):
    page = visit()
    page.get_by_role("radio", name="Natural").click()
    other = visit()
    expect(other.get_by_role("radio", name="Natural")).to_be_checked()
    type_in(other, "Hold", "2")
    expect(page.get_by_role("textbox", name="Hold", exact=True)).to_have_value("2")


def test_a_refused_size_limit_holds_the_export_back(visit):
    page = visit()
    button(page, "Export").click()
    page.get_by_role("radio", name="GIF").click()
    page.get_by_role("textbox", name="Size limit").fill("200 kilobytes")
    for _ in range(2):
        button(page, "Export GIF").click()
        expect(page.locator("#export-status")).to_contain_text("Size limit cannot be '200 kilobytes'")
    assert page.evaluate("fetch(`/api/documents/${location.hash.slice(1)}`).then((r) => r.json())")["exports"] == []
    type_in(page, "Size limit", "200 KB")
    expect(page.locator("#command")).to_contain_text("--max-size 200000")


def test_a_still_has_the_fold_that_was_typed(visit, tmp_path):
    page, path = visit(), tmp_path / "two.gif"
    path.write_bytes(image((142, 100), "lime", "blue"))
    scene = b'size = "160x90"\n[[checkpoints]]\ntime = 0\nfold = 180\n[[checkpoints]]\ntime = 1\nfold = 90'
    drop(page, {"two.gif": path.read_bytes()})
    drop(page, {"half.toml": scene})
    type_in(page, "Fold", "20")
    button(page, "Export").click()
    page.get_by_role("radio", name="PNG The frame on show").click()
    with page.expect_download() as download:
        button(page, "Export PNG").click()
    exported = pixels(download.value.path().read_bytes())
    assert error(exported, still(path, exported.shape, fold=20, checkpoints=saved_scene(page)["checkpoints"])) == 0


def test_every_option_has_a_control_with_a_name(visit):
    page = visit()
    found = page.evaluate("[...document.querySelectorAll('[data-control]')].map((one) => one.dataset.control)")
    assert sorted(found) == sorted(CONTROLS.keys() - {"checkpoints", "time"})  # the graph and its playhead
    nameless = """[...document.querySelectorAll("input:not([hidden]), select, textarea, button")]
        .filter((one) => !(one.ariaLabel || one.textContent || one.labels[0]?.textContent.trim()))
        .map((one) => one.outerHTML)"""
    assert page.evaluate(nameless) == []


def test_bad_input_shows_its_reason_and_loses_nothing(visit, text_picture):
    page = visit()
    page.get_by_role("radio", name="Night", exact=True).click()
    before = saved_scene(page)
    assert before == {"version": 1, "picture": "white.png", "finish": "night"}
    for files, reason in (
        ({"cut.png": text_picture.read_bytes()[:2000]}, "cut.png is truncated"),
        ({"typo.toml": b"finsh = 'white'"}, "did you mean 'finish'"),
        ({"slow.toml": b"speed = 0.001"}, "the limit is 10 minutes"),
    ):
        drop(page, files)
        expect(page.get_by_role("alert").last).to_contain_text(reason)
    type_in(page, "Width", "3")
    expect(page.get_by_role("alert").last).to_contain_text("from 16 to 8192")
    expect(page.get_by_role("textbox", name="Width")).to_have_value("1920")
    assert saved_scene(page) == before
    page.reload()
    assert saved_scene(settled(page)) == before


def test_play_runs_a_recording_and_scrubbing_finds_its_frames(visit, tmp_path):
    red, green, blue = (Image.new("RGB", (284, 200), colour) for colour in ("#f00", "#0f0", "#00f"))
    red.save(tmp_path / "clip.gif", append_images=[green, blue], duration=1500)
    page = visit()
    drop(page, {"clip.gif": (tmp_path / "clip.gif").read_bytes()})
    expect(page.locator(".well.picture small")).to_contain_text("clip.gif")
    page.get_by_role("radio", name="Natural").click()
    page.wait_for_function("Math.abs(document.querySelector('duo-fold').duration - 4.5) < 0.1")
    shows = """(channel) => {
      const [canvas, copy] = [document.querySelector("duo-fold").draw(), new OffscreenCanvas(1, 1).getContext("2d")];
      if (canvas) copy.drawImage(canvas, 0.55 * canvas.width, canvas.height / 2, 1, 1, 0, 0, 1, 1);
      return copy.getImageData(0, 0, 1, 1).data.slice(0, 3).every((level, at) => level > 200 === (at === channel));
    }"""
    for time_s, channel in ((2.5, 1), (0, 0)):
        player(page, "player.pause(); player.time = given", time_s)
        page.wait_for_function(shows, arg=channel)
    page.get_by_role("button", name="Play", exact=True).click()
    page.wait_for_function(shows, arg=2)


def test_the_preview_is_what_the_command_draws(visit, white_picture):
    page = visit((1264, 800))  # the canvas is then a whole 640 pixels wide
    for name in ("Night", "Sky", "Original"):
        page.get_by_role("radio", name=name, exact=True).click()
    page.locator("#tools").get_by_role("radio", name="Orbit").click()
    type_in(page, "Fold", "50")
    drag(page, centre(page.locator("#frame")), (-64, 32))
    scene = saved_scene(page)
    x, y, z = np.subtract(scene["eye"], (82.3 / 2 * np.sin(np.radians(25)) ** 2, 0, 0))
    assert np.degrees([np.arctan2(x, z), np.arctan2(y, np.hypot(x, z))]) == pytest.approx([20, 10], abs=0.2)

    page.evaluate("frame.style.borderRadius = 0; room.style.height = '360px'")  # on whole pixels
    seen = screenshot(page.locator("#frame"))
    options = {name: scene[name] for name in ("finish", "background", "look", "eye")}
    assert error(seen, still(white_picture, seen.shape, fold=50, **options)) < 1.0

    page.get_by_role("button", name="Undo").click()
    page.get_by_role("button", name="Copy command").click()
    expect(page.get_by_text("Copied the command")).to_be_visible()
    flags = "--finish night --background '#eaf4ff..#b4cdf2' --look original"
    assert (
        page.evaluate("navigator.clipboard.readText()") == f"duofold render {white_picture} {flags} -o white-fold.mp4"
    )


def test_checkpoints_are_dragged_added_and_removed(visit):
    page = visit()
    track = page.locator("#track").bounding_box()
    drag(page, centre(page.locator(HANDLES).nth(1)), (-0.2 * track["width"], -track["height"] / 4))
    moved = saved_scene(page)["checkpoints"][1]
    assert moved == {"time": pytest.approx(1.95, abs=0.03), "fold": pytest.approx(45, abs=3)}
    page.mouse.dblclick(track["x"] + 0.6 * track["width"], track["y"] + track["height"] / 2)
    expect(page.locator(HANDLES)).to_have_count(4)
    type_in(page, "The checkpoint's fold", "120")
    player(page, "player.time = 6")
    assert player(page, "return player.fold") == pytest.approx(120, abs=0.1)
    page.locator(HANDLES).nth(1).press("Delete")
    assert [point["fold"] for point in saved_scene(page)["checkpoints"]] == [180, 120, 0]
    page.get_by_role("radio", name="Slow").click()
    assert "checkpoints" not in saved_scene(page)


def test_undo_after_typing_a_checkpoint_undoes_the_film_and_redo_follows(visit):
    page = visit()
    page.locator(HANDLES).nth(1).click()
    type_in(page, "The checkpoint's fold", "120")
    field = page.get_by_role("textbox", name="The checkpoint's fold")
    for keys, value in (("Control+z", "90"), ("Control+Shift+z", "120")):
        press(page, keys)
        expect(field).to_have_value(value)
        expect(page.locator(HANDLES).nth(1)).to_have_accessible_name(f"Checkpoint: {value} degrees at 4.45 seconds")


def test_a_checkpoint_in_a_loops_closing_half_mirrors_the_opening(visit):
    page = visit()
    page.get_by_role("switch", name="Loop").click()
    length = player(settled(page), "player.time = player.duration - 2; return player.duration")
    button(page, "Add checkpoint").click()
    points = saved_scene(page)["checkpoints"]
    assert [point["time"] for point in points] == pytest.approx([0, 2, 3.95, 9], abs=0.04)
    assert sorted(points, key=lambda point: -point["fold"]) == points
    assert player(page, "return player.duration") == length


def test_the_timeline_says_what_is_wrong_with_a_value(visit):
    page = visit()
    for label, text, message in (
        ("Fold", "200", "Fold cannot be “200”: give a number, from 0 to 180°"),
        ("Fold", "12abc", "Fold cannot be “12abc”"),
        ("The checkpoint's time", "12", "time cannot be “12”: give a number, from 0.52 to 9.48 s"),
        ("The checkpoint's fold", "", "fold cannot be “”"),
    ):
        page.locator(HANDLES).nth(1).focus()
        type_in(page, label, text)
        expect(page.get_by_role("alert").last).to_contain_text(message)
    assert "checkpoints" not in saved_scene(page)


@pytest.mark.parametrize("size", [(1280, 800), (390, 844)])
def test_the_keyboard_reaches_a_middle_checkpoint_and_orbits(visit, size):
    page = visit(size)
    page.locator("#playhead").focus()
    press(page, *["Tab"] * 6)
    assert focused(page) == "The checkpoint's time"
    page.keyboard.type("3")
    press(page, "Tab")
    page.keyboard.type("70")
    press(page, "Enter")
    for control in ("#add-checkpoint", "#fold", "#redo", "#checkpoint"):
        expect(page.locator(control)).to_be_in_viewport(ratio=1)
    page.locator("#tools :checked").focus()
    press(page, "ArrowRight")
    page.locator("#player").focus()
    player(page, "player.fold = 0")
    press(page, "ArrowRight", "ArrowRight", "ArrowUp")
    scene = saved_scene(page)
    assert scene["checkpoints"][1] == {"time": 2.5, "fold": 70}
    x, y, z = scene["eye"]
    assert np.degrees([np.arctan2(x, z), np.arctan2(y, np.hypot(x, z))]) == pytest.approx([10, 5], abs=0.1)


def test_files_find_their_displays(visit):
    """The second frame is grey: without a GPU, Chromium decodes a video's strong blues and greens 12 levels off."""
    page = visit()
    drop(page, {"tall.png": image((70, 100), "red"), "wide.gif": image((142, 100), "lime", "#808080")})
    expect(page.locator(".well small")).to_have_text(["wide.gif", "tall.png"])
    for time_s, colour in ((0, [255, 0, 0]), (11, [128, 128, 128])):  # the recording's second frame starts at 6 s
        player(page, "player.time = given", time_s)
        page.wait_for_function("!document.querySelector('duo-fold').seeking")
        pass_frames(page)
        assert screenshot(page.locator("#frame"))[180, 350].tolist() == pytest.approx(colour, abs=4)

    drop(page, {"launch.toml": b'picture = "shots/tall.png"\nbackground = "sky.png"\nloop = true\nfold = 33'})
    expect(page.get_by_text("This scene uses sky.png")).to_be_visible()
    assert player(page, "return player.fold") == 33
    drop(page, {"sky.png": image((64, 36), "navy")})
    expect(page.get_by_placeholder("sky.png")).to_be_visible()
    assert saved_scene(page) == {
        "version": 1,
        "picture": "shots/tall.png",
        "loop": True,
        "background": "sky.png",
        "fold": 33,
    }


def test_a_scenes_missing_files_can_be_chosen_as_a_folder(visit, tmp_path):
    page, folder = visit(), tmp_path / "app"
    for name, data in {
        "en/a.png": image((142, 100), "red"),
        "de/a.png": image((142, 100), "blue"),
        "notes.txt": b"a",
    }.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data)
    drop(page, {"film.toml": b'picture = "{variant}/a.png"\n[variants.de]\n[variants.en]'})
    expect(page.locator("#missing")).to_contain_text("de/a.png and en/a.png")
    page.get_by_label("Choose a folder").set_input_files(folder)
    expect(page.locator("#missing")).to_be_hidden()
    page.wait_for_function("document.querySelector('.well img').naturalWidth")
    assert screenshot(page.locator(".well.picture label"))[50, 50].tolist() == pytest.approx([0, 0, 255], abs=4)


def test_each_picture_shows_in_its_displays_shape_and_is_not_called_missing(visit):
    page = visit()
    expect(page.locator(".well.picture")).not_to_contain_text("Missing")
    page.get_by_label("Device", exact=True).select_option("Galaxy Z Fold5")
    settled(page)
    boxes = [label.bounding_box() for label in page.locator(".well label").all()]
    assert [box["width"] / box["height"] for box in boxes] == pytest.approx([1812 / 2176, 904 / 2316], abs=0.01)


@pytest.mark.parametrize("size", [(360, 740), (900, 700)])
def test_every_panel_fits_a_narrow_window(visit, size):
    page = visit(size, has_touch=True, color_scheme="dark")
    for tab in page.locator("#tabs button:visible").all():
        tab.click()
        page.evaluate("document.querySelectorAll('details').forEach((more) => (more.open = true))")
        sticking_out = """[...document.querySelectorAll(":not(#tabs) > button, input, label")]
            .filter((one) => one.getBoundingClientRect().right > innerWidth).map((one) => one.outerHTML)"""
        assert page.evaluate(sticking_out) == []
        expect(page.get_by_role("region", name=tab.inner_text(), exact=True)).to_be_visible()
