"""Making a film of several shots on the studio's page."""

import pytest
from PIL import Image
from playwright.sync_api import expect
from web.browsing import player
from web.studio_client import image
from web.studio_page import button, centre, drag, drop, press, saved_scene, type_in

pytestmark = pytest.mark.slow
THREE = b"""
shots = [
    { title = "One", motion = "natural", length = 2 },
    { title = "Two", length = 2 },
    { title = "Three", length = 2 },
]
"""


def titles(page):
    return [shot.get("title") for shot in saved_scene(page)["shots"]]


def test_a_title_is_typed_in_place(visit):
    page = visit()
    button(page, "Add a title").click()
    field = page.get_by_role("textbox", name="Title, in place", exact=True)
    expect(field).to_be_focused()
    page.keyboard.type("<b>Open</b> up")
    press(page, "Shift+Enter", *"now", "Enter")
    assert saved_scene(page)["title"] == "<b>Open</b> up\nnow"
    field.click()
    page.keyboard.type("never mind")
    press(page, "Escape")
    expect(field).to_have_value("<b>Open</b> up\nnow")
    press(page, "Control+z")
    assert saved_scene(page)["title"] == "Your headline"


def test_a_box_on_the_screen_is_a_zoom_in_the_files_own_pixels(visit, tmp_path):
    page, picture = visit(), Image.new("RGBA", (1000, 800))
    picture.paste("red", (200, 100, 910, 600))  # the rest is a clear margin
    picture.save(tmp_path / "framed.png")
    drop(page, {"framed.png": (tmp_path / "framed.png").read_bytes()})
    page.locator("#tools").get_by_role("radio", name="Zoom").click()
    shown = page.locator("#zoom-picture").bounding_box()
    drag(page, (shown["x"], shown["y"]), (shown["width"] / 2, shown["height"] / 2))
    assert saved_scene(page)["zoom"] == pytest.approx([200, 100, 355, 250], abs=2)
    expect(page.locator("#zoomer")).to_be_hidden()

    page.locator("#tools").get_by_role("radio", name="Zoom").click()
    page.locator("#zoom-box").focus()
    press(page, "ArrowRight", "Shift+ArrowDown", "Enter")
    assert saved_scene(page)["zoom"] == pytest.approx([220, 100, 355, 266], abs=2)


def test_shots_are_added_reordered_and_timed_by_pointer(visit):
    page = visit()
    drop(page, {"three.toml": THREE})
    shots = page.get_by_role("listbox", name="Shots").get_by_role("option")
    second = shots.nth(1).bounding_box()["width"]
    drag(page, centre(shots.nth(0)), (1.3 * second, 0))
    assert titles(page) == ["Two", "One", "Three"]
    expect(shots.nth(1)).to_have_attribute("aria-selected", "true")
    drag(page, centre(shots.nth(2).locator(".finish")), (-second / 4, 0))
    expect(shots.nth(2)).to_contain_text("1.5 s")
    assert player(page, "return player.duration") == pytest.approx(5.5)
    button(page, "Add shot").click()
    expect(page.get_by_role("heading", name="Shot 4 of 4")).to_be_visible()
    type_in(page, "Title", "Four")
    assert titles(page) == ["Two", "One", "Three", "Four"]


def test_shots_are_reordered_timed_and_removed_by_keyboard(visit):
    page = visit((390, 844))
    drop(page, {"three.toml": THREE})
    page.locator(".shot").first.focus()
    press(page, "ArrowRight", "Alt+ArrowRight", "Shift+ArrowRight", "Shift+ArrowRight", "ArrowLeft", "Delete")
    expect(page.locator(".shot").first).to_be_focused()
    assert [(shot["title"], shot["length"]) for shot in saved_scene(page)["shots"]] == [("One", 2), ("Two", 2.2)]


def test_dragging_a_shots_start_trims_its_recording(visit):
    page = visit()
    button(page, "Add shot").click()
    expect(page.locator(".shot")).to_have_count(2)
    drop(page, {"two.gif": image((142, 100), "lime", "blue")})
    shot = page.locator(".shot").nth(1)
    drag(page, centre(shot.locator(".start")), (shot.bounding_box()["width"] / 4, 0))
    assert saved_scene(page)["shots"][1] == {"picture": "two.gif", "trim": [3, 12]}
    expect(shot).to_contain_text("9 s")


def test_a_section_changes_all_shots_or_one(visit):
    page = visit()
    drop(page, {"three.toml": THREE})
    page.locator(".shot").nth(1).click()
    page.get_by_role("radio", name="Sky", exact=True).click()
    button(page, "Stage changes: All shots").click()
    page.get_by_role("radio", name="Ink", exact=True).click()
    page.get_by_role("radio", name="None", exact=True).first.click()
    scene = saved_scene(page)
    assert scene["background"] == "#eaf4ff..#b4cdf2"
    assert scene["shots"][1] == {"title": "Two", "length": 2, "background": "#101014", "place": "none"}


def test_a_variant_gets_its_own_title_and_canvas(visit):
    page = visit()
    drop(page, {"three.toml": THREE})
    button(page, "Add variant").click()
    expect(page.get_by_role("textbox", name="The variant's name")).to_be_focused()
    page.keyboard.type("de")
    press(page, "Enter")
    type_in(page, "Title", "Eins")
    page.get_by_role("radio", name="Story").click()
    assert saved_scene(page)["variants"] == {"main": {"title_1": "One"}, "de": {"title_1": "Eins", "size": "1080x1920"}}
    page.get_by_label("The variant on show").select_option("main")
    expect(page.locator(".shot").first).to_contain_text("One")


def test_the_film_that_was_open_is_under_open(visit):
    page = visit()
    type_in(page, "Title", "Keep me")
    button(page, "Open").click()
    button(page, "New film").click()
    expect(button(page, "Try the example film")).to_be_visible()
    button(page, "Open").click()
    page.locator("#recent button").first.click()
    expect(page.get_by_role("textbox", name="Title", exact=True)).to_have_value("Keep me")
