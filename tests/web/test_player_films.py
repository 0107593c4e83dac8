"""Films of shots, and scenes with text, in Chromium, WebKit and Firefox."""

import numpy as np
import pytest
from media.inputs.muxing import Tone, with_sound
from PIL import Image, ImageDraw
from web.browsing import canvas, error, player, screenshot, show, still

import duofold
from duofold import Film, Scene

pytestmark = pytest.mark.slow

SIZE = (640, 360)
STARTS = [0, 2, 4, 6, 7, 9]
LENGTH_S = 11
# Keeps the <audio> elements that the player makes in `sounds`, and how many textures it holds in `textures`.
SPY = """window.sounds = []; window.textures = new Set();
const { createElement } = document;
document.createElement = (tag) => { const made = createElement.call(document, tag); if (tag === "audio") sounds.push(made); return made; };
const gl = WebGL2RenderingContext.prototype, { createTexture, deleteTexture } = gl;
gl.createTexture = function () { const made = createTexture.call(this); textures.add(made); return made; };
gl.deleteTexture = function (texture) { textures.delete(texture); deleteTexture.call(this, texture); };
"""  # noqa: E501


def screen(path, colour):
    picture = Image.new("RGB", (1400, 985), colour)
    pen = ImageDraw.Draw(picture)
    for row in range(6):
        pen.text((90, 80 + 140 * row), f"Climb number {row} of the {colour} route, {row * 977} m", 0, font_size=64)
    picture.save(path, compress_level=1)
    return path


@pytest.fixture(scope="module")
def scene(site):
    """Every transition, between shots that differ in all that they can."""
    folder = site.folder
    Image.merge("RGB", [Image.linear_gradient("L").rotate(turn) for turn in (0, 90, 180)]).save(folder / "dusk.png")
    logo = Image.new("RGBA", (200, 200))
    ImageDraw.Draw(logo).ellipse((0, 0, 199, 199), (255, 80, 0, 160))
    logo.save(folder / "logo.png")
    shots = [
        {
            "picture": screen(folder / "a.png", "white"),
            "motion": "natural",
            "title": "Open up",
            "subtitle": "A <b> map",
        },
        {"zoom": [700, 300, 600, 300], "title": "Look closer", "place": "left"},
        {"picture": screen(folder / "b.png", "gold"), "pose": "book", "finish": "#c33", "background": "#eee"},
        {"fold": 120, "transition": "cut", "device": "galaxy-z-fold7", "floor": "mirror", "length": 1},
        {"fold": 0, "transition": "fade", "background": folder / "dusk.png", "title": "Open up", "place": "top"},
        {"place": "none", "logo": folder / "logo.png", "title": "Ridgeline", "gradient": "radial"},
    ]
    music = with_sound(folder / "music.wav", Tone(to_s=12))
    shots = [{"length": 2} | shot for shot in shots]
    return Scene.of(shots=shots, size=SIZE, background="#2a2f3d..#0d0f14", music=music, loop=True)


@pytest.fixture(scope="module")
def frame_at(scene):
    with Film(scene) as film:
        yield lambda time_s: film.frame(time_s)[..., :3]


@pytest.fixture(scope="module")
def page(scene, site):
    return duofold.render(None, site.folder / "film.html", scene=scene).output


@pytest.fixture(scope="module")
def snippet(scene, site):
    duofold.render(None, site.folder / "launch", scene=scene, format="web")
    return (site.folder / "launch" / "snippet.html").read_text()


def seek(tab, time_s):
    tab.run("player.time = given", time_s)
    tab.until("!player.seeking")


def test_every_moment_is_the_commands_frame(embed, page, frame_at):
    tab = embed(f'<duo-fold src="{page.name}" width="{SIZE[0]}"></duo-fold>')
    assert tab.run("return player.duration") == LENGTH_S
    # Within each transition and each shot, either side of the cut, in the loop's dissolve, and then out of order.
    for time_s in (0.45, 1.5, 2.43, 3.5, 4.5, 5.999, 6, 7.3, 8.5, 9.31, 10.2, 10.7, 11, 4.37, 0):
        seek(tab, time_s)
        assert error(tab.screenshot("duo-fold"), frame_at(time_s)) < 1.0, time_s


def test_the_address_gives_a_frame_and_the_poster_is_the_first_shot(new_page, page, frame_at):
    assert error(screenshot(show(new_page(SIZE), page, "t=7.3")), frame_at(7.3)) < 1.0
    without_scripts = new_page(SIZE, java_script_enabled=False)
    without_scripts.goto(page.as_uri())
    assert error(screenshot(without_scripts), frame_at(1.7)) < 3
    calm = show(new_page(SIZE, reduced_motion="reduce"), page)
    assert player(calm, "return [player.time, player.paused]") == [1.7, True]


@pytest.mark.parametrize(("size", "box"), [((640, 500), np.s_[70:430]), ((900, 360), np.s_[:, 130:770])])
def test_the_canvas_is_contained_and_its_background_carries_on(new_page, page, frame_at, size, box):
    shown = new_page(size)
    for time_s in (1.5, 5.5, 10):
        seen, wanted = screenshot(show(shown, page, f"t={time_s}")), frame_at(time_s)
        assert error(seen[box], wanted) < 1.0
        beside = (seen[69, 320], wanted[0, 320]) if size[1] > SIZE[1] else (seen[180, 129], wanted[180, 0])
        assert error(*beside) < 2, time_s


def test_text_is_sharp_on_a_dense_display(new_page, page, scene):
    seen = screenshot(show(new_page(SIZE, device_scale_factor=2), page, "t=10.3"))
    with Film(scene.but(size=(1280, 720))) as film:
        wanted = film.frame(10.3)[..., :3]
    steepest = [np.abs(np.diff(pixels[..., 2].astype(int), axis=1)).max() for pixels in (seen, wanted)]
    assert steepest[0] > 0.8 * steepest[1]


def test_the_label_is_the_text(embed, page, snippet):
    label = "A film of a foldable phone: Open up. A <b> map. Look closer. Ridgeline."
    tab = embed(f'<duo-fold src="{page.name}" width="64"></duo-fold>{snippet}')
    assert tab.run("return [...document.querySelectorAll('duo-fold')].map((one) => one.ariaLabel)") == [label] * 2
    assert tab.run("player.ariaLabel = 'Ours'; player.bundle = { ...player.bundle }; return player.ariaLabel") == "Ours"


def test_keys_and_drags_move_through_the_film(embed, page):
    tab = embed(f'<duo-fold src="{page.name}" width="440"></duo-fold>')
    tab.run("player.focus()")
    for key, time_s in [
        ("ArrowRight", 1),
        ("Shift+ArrowRight", 1.1),
        ("ArrowUp", 2),
        ("ArrowUp", 4),
        ("ArrowLeft", 3),
        ("ArrowDown", 2),
        ("ArrowDown", 0),
        ("End", LENGTH_S),
        ("Home", 0),
    ]:
        tab.press(key)
        assert tab.run("return player.time") == pytest.approx(time_s), key
    tab.drag((400, 100), (380, 100), (200, 100))
    assert tab.run("return player.time") == pytest.approx(LENGTH_S * 200 / 440, abs=0.3)
    assert tab.run("player.fold = 120; return player.time") < STARTS[1]
    assert tab.run("return player.fold") == pytest.approx(120, abs=0.01)


def test_it_follows_the_scroll_ends_and_loops(embed, page):
    sticky = f'<duo-fold src="{page.name}" width="160" scroll="#story" style="position: sticky; top: 0"></duo-fold>'
    tab = embed(f'<div id="story" style="height: 300vh">{sticky}</div>')
    tab.run("scrollTo(0, innerHeight)")
    tab.until("Math.abs(player.time - given / 2) < 0.1 && player.draw() !== null", LENGTH_S)
    tab.run("player.scroll = null; player.time = 10.8; player.onended = () => (window.ended = true); player.play()")
    tab.until("window.ended && player.paused && player.time === given", LENGTH_S)
    tab.run("player.loop = true; player.time = 10.8; player.play()")
    tab.until("player.time > 0.1 && player.time < 6")


@pytest.mark.parametrize("kind", ["page", "folder", "folder without ranges"])
def test_music_waits_to_be_unmuted_and_keeps_in_step(embed, page, snippet, site, kind, monkeypatch):
    (site.folder / "spy.js").write_text(SPY)
    spy = '<script src="spy.js"></script>'
    if kind == "page":
        tab = embed(f'{spy}<duo-fold src="{page.name}" width="320" autoplay loop controls></duo-fold>')
    else:
        monkeypatch.setattr(site, "sends_ranges", kind == "folder")
        body = spy + snippet.replace("autoplay", "autoplay controls", 1)
        tab = embed(body, head="", query="?strict" * site.sends_ranges)
    in_step = """await new Promise((answer) => player.addEventListener("timeupdate", () =>
        answer(!sounds[0].paused && !sounds[0].seeking && Math.abs(sounds[0].currentTime - player.time) < 0.05)))"""
    tab.until("player.time > 0.5")
    assert tab.run("return [player.muted, sounds.length]") == [True, 0]
    tab.click("duo-fold", "[aria-label=Unmute]")
    tab.until(f"!player.muted && {in_step}")
    assert tab.run("return sounds[0].duration") == pytest.approx(LENGTH_S, abs=0.1)
    tab.run("player.time = 9")
    tab.until(f"player.time > 9.2 && {in_step}")
    tab.until(f"player.time < 5 && {in_step}")
    assert tab.run("player.pause(); return sounds[0].paused")
    tab.run("player.play()")
    tab.until(in_step)
    tab.press("m")
    assert tab.run("return [player.muted, sounds[0].paused, player.paused]") == [True, True, False]
    tab.press("m")
    tab.until(in_step)
    tab.run("player.hidden = true")
    tab.until("sounds[0].paused")
    assert tab.run("player.remove(); return [sounds.length, sounds[0].src]") == [1, ""]


def test_a_long_film_holds_few_textures(new_page, tmp_path):
    shots = []
    for number in range(12):
        Image.new("RGB", (142, 100), (20 * number, 90, 0)).save(tmp_path / f"{number}.png")
        shots.append({"picture": tmp_path / f"{number}.png", "title": f"Shot {number}", "length": 1, "fold": 0})
    path = duofold.render(None, tmp_path / "long.html", scene=Scene.of(shots=shots, size=(160, 90))).output
    page, held = new_page((160, 90)), []
    page.add_init_script(SPY)
    show(page, path, "t=0")
    for number in range(12):
        player(page, "player.time = given", number + 0.6)
        page.wait_for_function("document.querySelector('duo-fold').draw()")
        assert canvas(page)[45, 125, 0] == pytest.approx(20 * number, abs=6)
        held.append(page.evaluate("textures.size"))
    assert max(held[5:]) <= 1.2 * max(held[:5])


@pytest.mark.parametrize(
    ("options", "query", "moment"),
    [
        ({"title": "Open up", "subtitle": "Twice the map"}, "t=3&tone=off", {"time": 3, "tone": False}),
        ({"place": "left", "scale": 0.8, "camera": "hero"}, "t=5", {"time": 5}),
        ({"scale": 1.4}, "fold=40", {"fold": 40}),
        ({"title": "Still", "pose": "laptop", "fold": 100}, "", {}),
        ({"zoom": (700, 300, 600, 300), "motion": "natural"}, "t=2", {"time": 2}),
        ({"zoom": (700, 300, 600, 300), "title": "Close"}, "t=2.7&motion=natural", {"time": 2.7, "motion": "natural"}),
        ({"zoom": (700, 300, 600, 300), "fold": 0}, "", {}),
    ],
)
def test_a_scene_without_shots_is_laid_out_as_its_still(new_page, tmp_path, options, query, moment):
    picture = screen(tmp_path / "app.png", "white")
    path = duofold.render(picture, tmp_path / "scene.html", size=(640, 400), **options).output
    page = show(new_page(), path, query)
    player(page, "player.controls = false")
    seen = screenshot(page)
    assert error(seen, still(picture, seen.shape, **options | moment)) < 1.0


def test_a_transparent_film_keeps_its_alpha_through_a_fade(new_page, white_picture, tmp_path):
    shots = [{"fold": 30, "title": "One"}, {"fold": 150, "transition": "fade", "background": "#48c"}]
    scene = Scene.of(picture=white_picture, shots=shots, size=SIZE, background="transparent")
    page = show(new_page(SIZE), duofold.render(None, tmp_path / "clear.html", scene=scene).output, "t=0")
    page.add_style_tag(content="html { background: #f80 }")
    with Film(scene) as film:
        for time_s in (2, 3.3):
            player(page, "player.time = given", time_s)
            page.wait_for_function("document.querySelector('duo-fold').draw()")
            wanted = Image.alpha_composite(Image.new("RGBA", SIZE, "#f80"), Image.fromarray(film.frame(time_s)))
            assert error(screenshot(page), np.asarray(wanted)[..., :3]) < 1.0, time_s
