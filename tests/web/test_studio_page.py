"""The studio's page, used as a designer would."""

import tomllib
from base64 import b64encode
from io import BytesIO

import av
import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect
from web.browsing import error, pass_frames, player, screenshot, still

from duofold.web.studio.server import Studio

PATIENT = {"timeout": 60_000}


@pytest.fixture
def visit(new_page, white_picture):
    def opened(size=(1280, 800), **options):
        page = new_page(size, permissions=["clipboard-read", "clipboard-write"], reduced_motion="reduce", **options)
        page.goto(studio.url)
        return settled(page)

    with Studio(white_picture) as studio:
        yield opened


def settled(page):
    page.wait_for_selector("body:not(.busy):not(:has(.loading)) duo-fold[ready]")
    return page


def drop(page, files, target="#viewer"):
    """`files` maps names to bytes."""
    code = """(files) => {
        const transfer = new DataTransfer();
        for (const [name, data] of Object.entries(files)) {
            transfer.items.add(new File([Uint8Array.from(atob(data), (letter) => letter.charCodeAt(0))], name));
        }
        return transfer;
    }"""
    transfer = page.evaluate_handle(code, {name: b64encode(data).decode() for name, data in files.items()})
    page.dispatch_event(target, "drop", {"dataTransfer": transfer})


def image_file(size, *colours):
    file, (first, *rest) = BytesIO(), [Image.new("RGB", size, colour) for colour in colours]
    first.save(file, "GIF" if rest else "PNG", append_images=rest, duration=6000)
    return file.getvalue()


def type_in(page, label, text):
    page.get_by_role("textbox", name=label, exact=True).fill(text)
    page.keyboard.press("Enter")
    settled(page)


def saved_scene(page):
    with page.expect_download() as download:
        page.get_by_role("button", name="Save scene").click()
    return tomllib.loads(download.value.path().read_text())


def drag(page, start, by):
    page.mouse.move(*start)
    page.mouse.down()
    page.mouse.move(start[0] + by[0], start[1] + by[1], steps=3)
    page.mouse.up()
    settled(page)


def centre(locator):
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def test_a_dropped_picture_comes_out_as_a_video(visit, text_picture):
    page, name = visit(), "<img src=x onerror=alert(1)>.png"
    drop(page, {name: text_picture.read_bytes()})
    expect(page.locator(".well.picture small")).to_have_text(name, **PATIENT)
    page.get_by_role("radio", name="Natural").click()
    type_in(page, "Width", "480")
    type_in(page, "Height", "270")
    page.get_by_role("button", name="Export").click()
    with page.expect_download() as download:
        page.get_by_role("button", name="Export MP4").click()
    with av.open(download.value.path()) as video:
        frames = [frame.to_ndarray(format="rgb24") for frame in video.decode(video=0)]
    assert (len(frames), frames[0].shape) == (67, (270, 480, 3))
    assert error(frames[-1], still(text_picture, frames[0].shape, fold=0)) < 3
    expect(page.get_by_role("link", name="Save again")).to_be_visible()


def test_an_export_shows_progress_and_can_be_cancelled(visit):
    page = visit()
    type_in(page, "Speed", "0,02")
    page.get_by_role("button", name="Export").click()
    page.get_by_role("button", name="Export MP4").click()
    expect(page.locator("#export-status")).to_contain_text("of 13531", **PATIENT)
    page.get_by_role("button", name="Cancel").click()
    expect(page.locator("#export-status")).to_have_text("Cancelled", **PATIENT)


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
        expect(page.get_by_role("alert").last).to_contain_text(reason, **PATIENT)
    type_in(page, "Width", "3")
    expect(page.get_by_role("alert").last).to_contain_text("from 16 to 8192")
    expect(page.get_by_role("textbox", name="Width")).to_have_value("1920")
    assert saved_scene(page) == before
    page.reload()
    assert saved_scene(settled(page)) == before


def test_the_preview_is_what_the_command_draws(visit, white_picture):
    page = visit((1264, 800))  # the canvas is then a whole 640 pixels wide
    for name in ("Night", "Sky", "Original"):
        page.get_by_role("radio", name=name, exact=True).click()
    page.locator("#tools").get_by_role("radio", name="Orbit").click()
    drag(page, centre(page.locator("#frame")), (-64, 32))
    scene = saved_scene(page)
    x, y, z = np.subtract(scene["eye"], (82.3 / 2 * np.sin(np.radians(25)) ** 2, 0, 0))
    assert np.degrees([np.arctan2(x, z), np.arctan2(y, np.hypot(x, z))]) == pytest.approx([20, 10], abs=0.1)

    page.evaluate("frame.style.borderRadius = 0; room.style.height = '360px'")  # on whole pixels
    seen = screenshot(page.locator("#frame"))
    options = {name: scene[name] for name in ("finish", "background", "look", "eye")}
    assert error(seen, still(white_picture, seen.shape, fold=50, **options)) < 1.0

    page.get_by_role("button", name="Undo").click()
    page.get_by_role("button", name="Copy command").click()
    expect(page.get_by_text("Copied the command")).to_be_visible()
    flags = "--look original --background '#eaf4ff..#b4cdf2' --finish night"
    assert (
        page.evaluate("navigator.clipboard.readText()") == f"duofold render {white_picture} {flags} -o white-fold.mp4"
    )


def test_checkpoints_are_dragged_added_and_removed(visit):
    page = visit()
    track = page.locator("#track").bounding_box()
    drag(page, centre(page.locator("#points button").nth(1)), (-0.2 * track["width"], -track["height"] / 4))
    moved = saved_scene(page)["checkpoints"][1]
    assert moved == {"time": pytest.approx(1.95, abs=0.03), "fold": pytest.approx(45, abs=3)}
    page.mouse.dblclick(track["x"] + 0.6 * track["width"], track["y"] + track["height"] / 2)
    expect(page.locator("#points button")).to_have_count(4)
    type_in(page, "The checkpoint's fold", "120")
    player(page, "player.time = 6")
    assert player(page, "return player.fold") == pytest.approx(120, abs=0.1)
    page.locator("#points button").nth(1).press("Delete")
    assert [point["fold"] for point in saved_scene(page)["checkpoints"]] == [180, 120, 0]
    page.get_by_role("radio", name="Slow").click()
    assert "checkpoints" not in saved_scene(page)


def test_files_find_their_displays(visit):
    page = visit()
    drop(page, {"tall.png": image_file((70, 100), "red"), "wide.gif": image_file((142, 100), "lime", "blue")})
    expect(page.locator(".well small")).to_have_text(["wide.gif", "tall.png"], **PATIENT)
    for time_s, colour in ((0, [255, 0, 0]), (11, [0, 0, 255])):  # the recording's second frame starts at 6 s
        with page.expect_response("**/api/preview"):
            player(page, "player.time = given", time_s)
        settled(page).wait_for_function("document.querySelector('duo-fold').draw()")
        pass_frames(page)
        assert screenshot(page.locator("#frame"))[180, 350] == pytest.approx(colour, abs=4)

    drop(page, {"launch.toml": b'picture = "shots/tall.png"\nbackground = "sky.png"\nloop = true\nfold = 33'})
    expect(page.get_by_text("This scene uses sky.png")).to_be_visible(**PATIENT)
    assert player(page, "return player.fold") == 33
    drop(page, {"sky.png": image_file((64, 36), "navy")})
    expect(page.get_by_placeholder("sky.png")).to_be_visible(**PATIENT)
    assert saved_scene(page) == {"version": 1, "picture": "tall.png", "loop": True, "background": "sky.png"}


@pytest.mark.parametrize("size", [(360, 740), (900, 700)])
def test_every_panel_fits_a_narrow_window(visit, size):
    page = visit(size, has_touch=True, color_scheme="dark")
    for tab in page.locator("#tabs button").all():
        tab.click()
        page.evaluate("document.querySelectorAll('details').forEach((more) => (more.open = true))")
        sticking_out = """[...document.querySelectorAll("button, input, label")]
            .filter((one) => one.getBoundingClientRect().right > innerWidth).map((one) => one.outerHTML)"""
        assert page.evaluate(sticking_out) == []
        expect(page.get_by_role("region", name=tab.inner_text(), exact=True)).to_be_visible()
