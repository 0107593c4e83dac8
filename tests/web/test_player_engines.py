"""`<duo-fold>` in someone else's page, in Chromium, WebKit and Firefox."""

import re

import pytest
from PIL import Image
from web.browsing import error, still
from web.hosting import SCRIPT

import duofold

pytestmark = pytest.mark.slow

SMALL = 'style="width: 320px; height: 200px"'
MESSAGE = "$('duo-fold', '[part=message]').textContent"


def state(tab):
    return tab.run("return [player.fold, player.paused]")


def test_it_draws_what_the_command_does(tab, player_file, text_picture):
    tab.goto(f"{player_file.as_uri()}?fold=0")
    tab.until("$('duo-fold').ready")
    for fold in (0, 37.3, 131, 180):
        tab.run("$('duo-fold').fold = given; await new Promise(requestAnimationFrame)", fold)
        seen = tab.screenshot()
        assert error(seen, still(text_picture, seen.shape, fold=fold)) < 1.0, fold


def test_its_own_page_plays_from_a_file_and_follows_a_drag(tab, quick):
    tab.goto(quick.as_uri())
    tab.until("$('duo-fold').fold === 0 && $('duo-fold').paused")
    tab.drag((500, 300), (520, 300), (800, 300))
    assert 40 < tab.run("return $('duo-fold').fold") < 140


def test_every_attribute_is_a_property_that_can_be_unset(embed):
    tab = embed(f'<duo-fold src="fold.html" {SMALL}></duo-fold>')
    values = dict.fromkeys(("autoplay", "controls", "loop", "muted", "page"), True)
    values |= {"fold": 30, "time": 1, "poster": "favicon.ico", "width": "90", "height": "60", "scroll": "body"}
    values |= {"projection": "surface", "focus": "off", "tone": "off", "motion": "slow", "camera": "telephoto"}
    values |= {"ui": "app", "src": "other.html"}
    assert set(tab.run("return player.constructor.observedAttributes")) == set(values)
    for name, value in values.items():
        code = """const [name, value] = given;
            return [undefined, null, false].map((nothing) => {
              player[name] = value;
              const set = [player.getAttribute(name), typeof player[name] === "function" ? value : player[name]];
              player[name] = nothing;
              return [...set, player.hasAttribute(name)];
            });"""
        assert tab.run(code, [name, value]) == [["" if value is True else str(value), value, False]] * 3, name


def test_false_in_an_attribute_means_unset(embed):
    names = ("autoplay", "controls", "loop", "scroll", "fold", "time", "tone", "page", "poster")
    tab = embed(f"""<duo-fold src="fold.html" {SMALL} {" ".join(f'{name}="false"' for name in names)}></duo-fold>""")
    assert state(tab) == [180, True]
    assert tab.run("return [player.loop, player.controls, player.tone, player.role]") == [False, False, "", "slider"]


def test_taking_a_pose_away_lets_it_play(embed):
    tab = embed(f'<duo-fold src="fold.html" autoplay loop fold="60" {SMALL}></duo-fold>')
    assert state(tab) == [60, True]
    assert tab.run("player.fold = undefined; return [player.fold, player.paused]") == [180, False]


def test_focus_and_scroll_are_still_methods(embed):
    tab = embed(f'<duo-fold src="fold.html" {SMALL}></duo-fold>')
    code = "player.focus = 'off'; player.scroll = true; player.scroll(0, 0); player.focus()"
    assert tab.run(f"{code}; return document.activeElement === player")


def test_a_new_source_starts_afresh_and_the_last_one_wins(embed):
    tab = embed(f'<duo-fold src="fold.html" autoplay {SMALL}></duo-fold>')
    tab.until("player.fold === 0 && player.paused")
    events = """window.events = [];
        for (const type of ["ready", "play", "ended", "error"]) {
          player.addEventListener(type, () => events.push(type));
        }"""
    assert not tab.run(f"{events} player.src = 'missing.html'; player.src = 'other.html'; return player.ready")
    tab.until("events.includes('ended')")
    assert tab.run("return events") == ["play", "ready", "ended"]
    assert tab.run("return player.duration") == pytest.approx(2, abs=0.02)

    tab.run("player.remove(); player.src = 'fold.html'; document.body.append(player)")
    tab.until("player.ready && player.duration < 1.5")


def test_a_wrong_source_says_what_is_wrong(embed, site, quick):
    page = quick.read_text()
    bundle = re.search(r'<template data-bundle="([^"]+)', page)[1]
    (site.folder / "cut.html").write_text(page[: page.index(bundle) + len(bundle) // 8 * 4 + 1])
    (site.folder / "old.html").write_text('<duo-fold><template data-reel="EAAAAHicY2BgYAAAAAQAAQ=="></template>')
    tab = embed(f"<duo-fold {SMALL}></duo-fold>", ready=False)
    for src, message in {
        "missing.html": "missing.html answered 404",
        "duo-fold.js": "duo-fold.js is not a page that duofold wrote",
        "cut.html": "cut.html is damaged or cut short",
        "old.html": "old.html is from another version of duofold than this script; render it again",
        f"http://localhost:{site.server_port}/fold.html": "CORS",
    }.items():
        code = "player.src = given; return new Promise((done) => (player.onerror = (event) => done(event.message)))"
        assert message in tab.run(code, src)
        assert message in tab.run(f"return player.fallback && {MESSAGE}")
        assert tab.box("duo-fold", "[part=message]")[3] > 0
    tab.run("player.src = 'fold.html'")
    tab.until("player.ready")
    assert tab.run(f"return [player.fallback, {MESSAGE}]") == [False, ""]


def test_a_pages_poster_shows_before_the_rest_has_come(embed, site, text_picture):
    site.resume.clear()
    background = f"--duo-fold-background: {duofold.Scene().background}"
    tab = embed(f'<div style="{background}"><duo-fold {SMALL}></duo-fold></div>', ready=False)
    empty = tab.screenshot("duo-fold")
    assert tab.run("player.src = 'missing?slow'; return $('duo-fold', '.placeholder').clientHeight") > 100
    tab.run("player.src = 'fold.html?slow'")
    tab.until("Boolean($('duo-fold', '.poster canvas'))")
    wanted = still(text_picture, empty.shape, fold=50)
    assert error(tab.screenshot("duo-fold"), wanted) < error(empty, wanted) / 4
    assert not tab.run("return player.ready")
    site.resume.set()
    tab.until("player.ready")


@pytest.mark.parametrize(("attribute", "child"), [('poster="a (red).png"', ""), ("", '<img src="a (red).png">')])
def test_the_sites_own_poster_shows_until_the_first_frame(embed, site, attribute, child):
    Image.new("RGB", (32, 20), "red").save(site.folder / "a (red).png")
    site.resume.clear()
    body = f'<duo-fold src="fold.html?slow" {attribute} {SMALL}>{child}</duo-fold><img id="copy" src="a (red).png">'
    tab = embed(body, ready=False)
    tab.run("await copy.decode(); for (let i = 0; i < 5; i++) await new Promise(requestAnimationFrame)")
    assert (tab.screenshot("duo-fold") == (255, 0, 0)).all()
    site.resume.set()
    tab.until("player.ready")
    assert not (tab.screenshot("duo-fold") == (255, 0, 0)).all(axis=2).any()
    assert tab.run("return player.innerHTML") == child


def test_without_a_film_its_children_can_be_used(embed):
    tab = embed(f'<duo-fold src="missing.html" {SMALL}><a href="#video">Watch it</a></duo-fold>', ready=False)
    tab.click("a")
    tab.until("location.hash === '#video'")


def test_it_has_a_size_in_any_layout(embed):
    rows = {
        ("display: block; width: 1100px", ""): (1100, 618.75),
        ("display: flex; justify-content: center; align-items: center; width: 400px", ""): (400, 225),
        ("display: flex; flex-direction: column; align-items: center; width: 400px", ""): (400, 225),
        ("display: grid; place-items: center; width: 400px", ""): (400, 225),
        ("display: grid; place-content: center; width: 1100px", ""): (960, 540),
        ("display: flex; justify-content: center; width: 1100px", 'style="height: 90px"'): (160, 90),
        ("display: block; width: 1100px", 'width="300" height="300"'): (300, 300),
        ("display: grid; place-items: center; width: 400px", 'width="1080" height="540"'): (400, 200),
    }
    tab = embed("".join(f'<div style="{row}"><duo-fold {own}></duo-fold></div>' for row, own in rows), ready=False)
    for number, (row, size) in enumerate(rows.items(), 1):
        assert tab.box(f"div:nth-of-type({number}) > duo-fold")[2:] == pytest.approx(size, abs=0.1), row


STORY = """<section id="story" style="height: calc(var(--window, 100vh) + 1000px)">
    <duo-fold src="fold.html" scroll="#story" style="position: sticky; top: 0; width: 320px"></duo-fold></section>"""
PANEL = '<p style="height: 50px"></p><div id="panel" style="--window: 300px; height: 300px; overflow: auto">{}</div>'
SCROLLERS = {
    "window": (STORY, "document.scrollingElement"),
    "body": (f"<style>html, body {{ height: 100%; overflow-x: hidden }}</style>{STORY}", "document.body"),
    "window by body": (
        f"<style>body {{ height: 100%; overflow-x: hidden }}</style>{STORY}",
        "document.scrollingElement",
    ),
    "container": (PANEL.format(STORY) + '<p style="height: 3000px">', "panel"),
    "the container as the track": (PANEL.format(STORY.replace("#story", "#panel")), "panel"),
    "shadow container": (
        f'<div id="host"><template shadowrootmode="open">{PANEL.format("<slot></slot>")}</template>{STORY}</div>',
        "$('#host', '#panel')",
    ),
}


@pytest.mark.parametrize(("body", "scroller"), SCROLLERS.values(), ids=SCROLLERS)
def test_it_follows_whatever_scrolls(embed, body, scroller):
    tab = embed(body)
    for top, fold in ((400, 90), (1000, 0), (0, 180)):
        tab.run(f"{scroller}.scrollTop = given", top)
        tab.until("Math.abs(player.fold - given) < 0.5", fold)


@pytest.mark.parametrize("key", ["Space", "End", "ArrowDown"])
def test_tied_to_the_scroll_it_leaves_the_scrolling_keys_alone(embed, key):
    tab = embed(STORY)
    tab.click("duo-fold")
    assert tab.run("return document.activeElement === player")
    tab.press(key)
    tab.until("scrollY > 0 && player.fold < 180")
    assert tab.run("return player.paused")


def test_the_keys_work_after_a_click_on_the_time_bar(embed):
    tab = embed('<duo-fold src="fold.html" controls loop style="width: 400px"></duo-fold>')
    tab.click("duo-fold", "input")
    assert tab.run("return player.time") == pytest.approx(0.7, abs=0.03)
    for key, fold in (("End", 180), ("ArrowLeft", 175), ("Home", 0), ("Shift+ArrowUp", 1)):
        tab.press(key)
        assert state(tab) == [fold, True]
    tab.press("Space")
    assert not state(tab)[1]


@pytest.mark.parametrize(
    "scheme", ["<style>html { color-scheme: dark }</style>", '<meta name="color-scheme" content="dark">', ""]
)
def test_a_transparent_page_in_a_frame_shows_the_site(tab, site, scheme):
    frame = '<iframe src="other.html?fold=90" style="border: 0"></iframe>'
    tab.goto(site.page(frame, head=f"{scheme}<style>html {{ background: #248 }}</style>"))
    tab.until("Boolean($('iframe').contentDocument.querySelector('duo-fold[ready]'))")
    assert tab.screenshot("iframe")[3, 3].tolist() == [34, 68, 136]
    tab.run("document.documentElement.style.colorScheme = given", "light" if scheme else "dark")
    assert tab.screenshot("iframe")[3, 3].tolist() == [34, 68, 136]


@pytest.fixture(scope="module")
def hero(site, text_picture):
    """The snippet of a folder whose film has a picture for its background, and its options."""
    Image.merge("RGB", [Image.linear_gradient("L").rotate(turn) for turn in (0, 90, 180)]).save(site.folder / "sky.png")
    options = {"size": (480, 300), "fold": 70, "background": site.folder / "sky.png"}
    duofold.render(text_picture, site.folder / "my hero #1", format="web", **options)
    return (site.folder / "my hero #1" / "snippet.html").read_text(), options


def test_the_folder_works_under_a_strict_policy(embed, hero, text_picture):
    snippet, options = hero
    (wanted,) = duofold.frames(text_picture, **options)
    tab = embed(snippet, head="", query="?strict")
    assert error(tab.screenshot("duo-fold"), wanted[..., :3]) < 1.0
    tab.run("player.style.setProperty('--duo-fold-background', 'lime')")
    assert tab.screenshot("duo-fold")[3, 3].tolist() == [0, 255, 0]

    tab = embed(re.sub("<script.*</script>", "", snippet), head="", query="?strict", ready=False)
    assert error(tab.screenshot("duo-fold"), wanted[..., :3]) < 3


def test_a_page_plays_under_a_strict_policy(embed):
    assert (
        state(embed('<duo-fold src="fold.html" fold="9" width="200"></duo-fold>', head=SCRIPT, query="?strict"))[0] == 9
    )


def test_mounting_leaves_no_urls_or_contexts_behind(embed, hero):
    tab = embed(hero[0], head="")
    code = """const [contexts, src] = [[], player.src];
        URL.createObjectURL = () => faults.push("a blob URL");
        for (let i = 0; i < 3; i++) {
          const another = Object.assign(document.createElement("duo-fold"), { src, width: 100 });
          document.body.prepend(another);
          await new Promise((done) => another.addEventListener("ready", done));
          contexts.push(another.draw().getContext("webgl2"));
          another.remove();
        }
        return contexts.map((gl) => gl.isContextLost());"""
    assert tab.run(code) == [True] * 3
