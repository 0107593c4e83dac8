"""How `<duo-fold>` behaves on devices that only Playwright can emulate, and when it draws."""

import numpy as np
import pytest
from playwright.sync_api import expect
from web.browsing import COUNT_FRAMES, canvas, error, pass_frames, player, screenshot, show, still

import duofold

pytestmark = pytest.mark.slow


def visit(page, url):
    page.add_init_script(COUNT_FRAMES)
    page.goto(url)
    return page


def state(page):
    return player(page, "return [player.fold, player.time, player.paused]")


def frames_while_waiting(page):
    pass_frames(page)
    before = page.evaluate("framesDrawn")
    pass_frames(page, 12)
    return page.evaluate("framesDrawn") - before


def test_it_plays_to_the_end_and_then_draws_nothing(new_page, quick):
    page = new_page()
    page.add_init_script(COUNT_FRAMES)
    show(page, quick).wait_for_function("document.querySelector('duo-fold').paused")
    assert state(page) == [0, pytest.approx(1.4), True]
    assert frames_while_waiting(page) == 0
    assert player(page, "player.play(); return [player.fold, player.paused]") == [180, False]
    page.get_by_role("button", name="Pause").click()
    assert state(page)[2]


def test_fold_and_time_agree(new_page, quick):
    page = show(new_page(), quick, "fold=90")
    assert state(page) == [90, pytest.approx(0.58), True]
    expect(page.get_by_role("button")).to_have_count(0)
    assert player(page, "player.time = 99; return [player.fold, player.time]") == [0, pytest.approx(1.4)]
    assert player(page, "player.fold = 500; return player.fold") == 180
    assert player(page, "player.fold = 'wide'; player.time = NaN; return player.fold") == 180


def test_a_bad_address_still_plays(new_page, quick):
    page = show(new_page(), quick, "fold=abc&t=&camera=constructor&tone=%3Cb%3E")
    page.wait_for_function("document.querySelector('duo-fold').fold === 0")


def test_the_mouse_and_the_keys_fold_it(new_page, quick):
    page = show(new_page(), quick, "fold=180")
    page.mouse.move(400, 200)
    page.mouse.down()
    page.mouse.move(250, 200, steps=3)
    page.wait_for_timeout(120)  # so that it is no flick
    page.mouse.up()
    dragged = state(page)[0]
    assert 60 < dragged < 120
    for key, fold in (("ArrowLeft", round(dragged) - 5), ("End", 180), ("Shift+ArrowDown", 179), ("Home", 0)):
        page.keyboard.press(key)
        assert state(page)[0] == fold
    expect(page.get_by_role("slider", name="A foldable phone opening, showing text")).to_have_attribute(
        "aria-valuenow", "0"
    )


def test_a_finger_drags_and_flicks_it(new_page, quick):
    page = show(new_page((390, 600), has_touch=True, is_mobile=True), quick, "fold=180")
    touch = page.context.new_cdp_session(page)

    def send(kind, x, at):
        points = [{"x": x, "y": 300}] * (kind != "touchEnd")
        touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points, "timestamp": now + at})

    now = page.evaluate("Date.now() / 1000")
    send("touchStart", 300, 0)
    for step in (1, 2, 3):
        send("touchMove", 300 - 25 * step, 0.016 * step)
    pass_frames(page)
    assert 100 < state(page)[0] < 160
    send("touchEnd", 225, 0.06)
    page.wait_for_function("document.querySelector('duo-fold').fold === 0")


def test_reduced_motion_shows_it_open_and_still(new_page, quick):
    page = show(new_page(reduced_motion="reduce"), quick)
    assert state(page)[::2] == [0, True]
    assert state(show(page, quick, "fold=70"))[0] == 70


def test_it_survives_a_lost_context(new_page, quick):
    page = show(new_page(), quick, "fold=60")
    before = canvas(page)
    player(page, "(window.loser = player.draw().getContext('webgl2').getExtension('WEBGL_lose_context')).loseContext()")
    expect(page.locator("duo-fold img")).to_be_visible()
    page.evaluate("loser.restoreContext()")
    expect(page.locator("duo-fold img")).to_be_hidden()
    assert np.array_equal(canvas(page), before)


@pytest.mark.parametrize("scripts", [True, False])
def test_without_webgl2_it_shows_a_still(new_page, quick, text_picture, scripts):
    page = new_page(java_script_enabled=scripts)
    page.add_init_script("HTMLCanvasElement.prototype.getContext = () => null")
    page.goto(quick.as_uri())
    expect(page.locator("duo-fold img")).to_be_visible()
    seen = screenshot(page)
    assert error(seen, still(text_picture, seen.shape, fold=50)) < 2


@pytest.mark.parametrize("draws_first", [False, True])
def test_after_a_resize_it_is_as_if_it_had_opened_so(new_page, quick, draws_first):
    wanted = canvas(show(new_page((300, 500)), quick, "fold=20"))
    page = show(new_page(), quick, "fold=20")
    if draws_first:  # as a playing film does, since observers are told after a frame's callbacks
        player(page, "player.style.cssText = 'width: 300px; height: 500px'; player.draw()")
    else:
        page.set_viewport_size({"width": 300, "height": 500})
    for _ in range(100):
        if np.array_equal(canvas(page), wanted):
            return
        page.wait_for_timeout(100)
    pytest.fail("the picture was never filtered for the new size")


def test_several_share_a_page_and_rest_out_of_view(new_page, site, text_picture):
    body = """<duo-fold src="fold.html" fold="30" tone="off" style="width: 320px; height: 200px"></duo-fold>
        <div style="height: 2000px"></div><duo-fold id="far" src="fold.html" autoplay loop></duo-fold>"""
    page = visit(new_page(), site.page(body))
    seen = screenshot(page.wait_for_selector("duo-fold[ready]"))
    assert error(seen, still(text_picture, seen.shape, fold=30, tone=False)) < 1.0
    assert frames_while_waiting(page) == 0
    page.evaluate("far.scrollIntoView()")
    page.wait_for_function("far.fold === 0")
    page.wait_for_function("far.fold > 90")  # and back again
    page.evaluate("scrollTo(0, 0)")
    assert frames_while_waiting(page) == 0

    player(page, "player.remove(); document.body.prepend(player)")
    page.wait_for_function("document.querySelector('duo-fold').draw()")
    assert np.array_equal(screenshot(page.locator("duo-fold").first), seen)


@pytest.mark.parametrize("path", [[(-6, -12), (-12, -24), (-40, -90)], [(-7, -2), (-9, -30), (-12, -120)]])
def test_a_slanted_swipe_scrolls_past_and_it_plays_on(new_page, site, path):
    body = '<duo-fold src="fold.html" autoplay loop style="height: 500px"></duo-fold><p style="height: 2000px">'
    page = visit(new_page((390, 600), has_touch=True, is_mobile=True), site.page(body))
    page.wait_for_selector("duo-fold[ready]")
    touch = page.context.new_cdp_session(page)
    for kind, (x, y) in [("touchStart", (0, 0)), *(("touchMove", point) for point in path)]:
        touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": 200 + x, "y": 400 + y}]})
        pass_frames(page, 1)
    touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    page.wait_for_function("scrollY > 0")
    assert not state(page)[2]


def test_a_drag_that_the_browser_takes_over_is_undone(new_page, quick):
    page = show(new_page(), quick, "fold=90")
    player(page, "player.loop = true; player.play()")
    page.mouse.move(400, 200)
    page.mouse.down()
    page.mouse.move(380, 200)
    assert state(page)[2]
    page.locator("duo-fold .picture").dispatch_event("pointercancel", {"pointerId": 1})
    assert not state(page)[2]


@pytest.mark.parametrize(("size", "touch"), [((390, 844), True), ((844, 390), True), ((390, 844), False)])
def test_on_a_small_screen_the_bar_is_clear_of_the_device(new_page, site, size, touch):
    body = '<duo-fold src="fold.html" controls style="max-height: 100vh"></duo-fold>'
    page = visit(new_page(size, has_touch=touch, is_mobile=touch), site.page(body))
    page.wait_for_selector("duo-fold[ready]")
    drawn, bar, whole = (page.locator(part).bounding_box() for part in (".picture > canvas", ".bar", "duo-fold"))
    assert drawn["y"] + drawn["height"] <= bar["y"] + 0.1
    assert bar["y"] + bar["height"] <= whole["y"] + whole["height"]


def test_on_a_posed_page_the_keys_move_through_the_shot(new_page, white_picture, tmp_path):
    page = show(
        new_page(), duofold.render(white_picture, tmp_path / "a.html", size=(64, 40), pose="book", hold=0).output, "t=0"
    )
    fold, times = state(page)[0], []
    for key in ("ArrowRight", "ArrowRight", "ArrowLeft", "End", "Home"):
        page.keyboard.press(key)
        assert state(page)[0] == fold
        times.append(state(page)[1])
    assert times == pytest.approx([times[3] / 36, times[3] / 18, times[3] / 36, times[3], 0])
    assert times[3] > 1


def test_it_asks_for_the_first_vertex_convention(new_page, quick):
    page = new_page()
    page.add_init_script("""const { getExtension } = WebGL2RenderingContext.prototype;
        const offered = { FIRST_VERTEX_CONVENTION_WEBGL: 0x8e4d, provokingVertexWEBGL: (mode) => (window.mode = mode) };
        WebGL2RenderingContext.prototype.getExtension = function (name) {
          return name === "WEBGL_provoking_vertex" ? offered : getExtension.call(this, name);
        };""")
    assert show(page, quick).evaluate("mode") == 0x8E4D
