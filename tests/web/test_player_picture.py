"""What the player draws, against the command line's stills."""

import re
import subprocess
import sys
from html.parser import HTMLParser

import numpy as np
import pytest
from PIL import Image, ImageDraw
from web.browsing import canvas, error, player, screenshot, show, still

import duofold
from duofold import DuofoldError

pytestmark = pytest.mark.slow

SPIN = [{"time": 0, "pitch": 0, "position": (0, 40, 0)}, {"time": 7, "pitch": 720, "position": (20, 0, 0)}]
VIEWPORTS = {"desktop": ((1280, 800), 1), "mobile": ((390, 844), 2)}


@pytest.mark.parametrize(("size", "density"), VIEWPORTS.values(), ids=VIEWPORTS)
def test_the_page_matches_the_still(new_page, player_file, text_picture, size, density):
    page = show(new_page(size, device_scale_factor=density), player_file, "fold=0")
    assert canvas(page).shape == (size[1] * density, size[0] * density, 4)
    for fold in (0, 37.3, 88.6, 131, 180):
        player(page, "player.fold = given", fold)
        seen = screenshot(page)
        assert error(seen, still(text_picture, seen.shape, fold=fold)) < 1.0, fold


def test_each_switch_is_its_option(new_page, player_file, text_picture):
    notes = "projection=shared&focus=travel&tone=fold&motion=slow&camera=calibrated&ui=app"
    page = new_page()
    plain = screenshot(show(page, player_file, f"{notes}&t=6"))
    assert np.array_equal(plain, screenshot(show(page, player_file, "t=6")))
    for query, options in {
        "projection=surface": {"projection": "surface"},
        "focus=off": {"blur": False},
        "tone=off": {"tone": False},
        "motion=natural": {"motion": "natural"},
        "camera=telephoto&tone=off&focus=off": {"camera": "telephoto", "tone": False, "blur": False},
    }.items():
        seen = screenshot(show(page, player_file, f"{query}&t=6"))
        wanted = still(text_picture, seen.shape, time=2.2 if "motion" in options else 6, **options)
        assert error(seen, wanted) < min(1.0, error(plain, wanted) * 0.7), query


def test_the_app_look_moves_a_lock_screens_clock(new_page, tmp_path):
    path = duofold.render(None, tmp_path / "lock.html", size=(640, 400)).output
    page = new_page()
    for query, look in (("", "calibrated"), ("ui=app", "app")):
        seen = screenshot(show(page, path, f"fold=170&{query}"))
        assert error(seen, still(None, seen.shape, fold=170, look=look)) < 0.5, look


@pytest.mark.parametrize(
    ("options", "query", "pose"),
    [
        ({"camera": "hero", "finish": "night", "background": "#fff..#237"}, "t=2", {"time": 2}),
        ({"camera": "tumble", "device": "pixel-9-pro-fold", "floor": "mirror"}, "t=3.7", {"time": 3.7}),
        ({"camera": "end-on", "device": "galaxy-z-fold7"}, "fold=71", {"fold": 71}),
        ({"device_keys": SPIN, "camera_keys": [{"time": 0, "roll": 0}, {"time": 5, "roll": 40}]}, "t=6", {"time": 6}),
        ({"pose": "laptop", "cover": "cover.png", "background": "cover.png"}, "fold=100", {"fold": 100}),
        ({"cover": "cover.png", "fold": 150, "quality": "high"}, "", {}),
    ],
)
def test_other_scenes_match(new_page, text_picture, tmp_path, monkeypatch, options, query, pose):
    monkeypatch.chdir(tmp_path)
    Image.radial_gradient("L").resize((699, 1017)).convert("RGB").save("cover.png")
    path = duofold.render(text_picture, tmp_path / "scene.html", size=(640, 400), **options).output
    page = show(new_page(), path, query)
    player(page, "player.removeAttribute('controls')")
    seen = screenshot(page)
    assert error(seen, still(text_picture, seen.shape, **options, **pose)) < 1.0


def test_overlapping_surfaces_agree_exactly(new_page, text_picture, white_picture, tmp_path):
    def alone(picture):
        """The cover, and the inner display behind it, each drawn by itself before gain."""
        options = {"size": (640, 400), "tone": False, "glare": False, "edges": "extend"}
        page = show(new_page(), duofold.render(picture, tmp_path / "alone.html", **options).output, "fold=0")
        for fold in (110, 135.5, 160, 179):
            for part in ("cover", "still panel"):
                code = """const table = player.bundle.parts[player.bundle.configurations["000000"].byFold];
                    table.orders = table.orders.map(() => [["display.frag", `${given.part}: panel_mesh`]]);
                    player.fold = given.fold;"""
                player(page, code, {"fold": fold, "part": part})
                yield canvas(page)

    text, white = (np.array(list(alone(picture))) for picture in (text_picture, white_picture))
    both = (white[::2] & white[1::2]).min(axis=-1) == 255
    cover, inner = text[::2], text[1::2]
    on_edges = both & (np.abs(np.gradient(cover[..., 1].astype(float), axis=1)) > 8)
    assert on_edges.sum() > 10_000
    assert np.array_equal(cover[both], inner[both])


@pytest.mark.parametrize("size", [(480, 270), (270, 480)])
def test_retimed_poses_are_byte_identical(new_page, text_picture, tmp_path, size):
    def poses(options, times, query=""):
        path = duofold.render(text_picture, tmp_path / "timed.html", size=size, **options).output
        show(page, path, f"t=0&{query}")
        for time_s in times:
            player(page, "player.time = given", time_s)
            yield canvas(page).tobytes()

    page, seconds = new_page(size), np.array([0, 1, 2.5, 3.95, 6, 7.7, 9])
    opening = list(poses({"hold": 0}, seconds.tolist()))
    assert len(set(opening)) == len(seconds)
    assert list(poses({"speed": 0.7, "start": 2}, (2 + seconds / 0.7).tolist())) == opening
    assert list(poses({"duration": 3, "hold": 0, "loop": True}, (6 - seconds / 3).tolist())) == opening
    assert list(poses({"hold": 0}, [0, 0.48, 1.2], "motion=natural")) == opening[::3]
    player(page, "player.fold = 90")
    assert canvas(page).tobytes() == opening[3]


def test_the_page_is_one_small_file(new_page, tmp_path):
    screen = Image.new("RGB", (2853, 2007), "#f7f7fa")
    pen = ImageDraw.Draw(screen)
    for card in range(9):
        x, y = 760 + 690 * (card % 3), 150 + 610 * (card // 3)
        pen.rounded_rectangle((x, y, x + 580, y + 210), 24, (250 - 25 * card, 60 + 20 * card, 170))
        pen.text((x, y + 240), "\n".join(f"Steps this week: {card * 977 + line}" for line in range(5)), 0, font_size=46)
    screen.save(tmp_path / "app.png", compress_level=1)
    player_file = duofold.render(tmp_path / "app.png", tmp_path / "fold.html").output
    assert player_file.stat().st_size < 1_500_000
    page, asked = new_page(offline=True), []
    page.on("request", lambda request: asked.append(request.url))
    show(page, player_file)
    assert [url for url in asked if not url.startswith(("data:", "blob:"))] == [f"{player_file.as_uri()}?"]


@pytest.mark.xfail(strict=True, reason="films, sound and recordings have brought it to 38 KB")
def test_the_script_is_small(quick):
    scripts = re.findall(r"<script.*?</script>", quick.read_text(), re.DOTALL)
    assert sum(len(script.encode()) for script in scripts) < 30_000


def test_a_pictures_name_stays_text(white_picture, tmp_path):
    name = "a\"><b>&amp; $bundle '"
    picture = tmp_path / f"{name}.png"
    picture.write_bytes(white_picture.read_bytes())
    tags = {}
    parser = HTMLParser()
    parser.handle_starttag = lambda tag, attributes: tags.update({tag: dict(attributes)})
    parser.feed(duofold.render(picture, tmp_path / "fold.html", size=(64, 36)).output.read_text())
    assert "b" not in tags
    assert tags["duo-fold"]["aria-label"].endswith(name)


def test_a_page_needs_no_driver(white_picture, tmp_path):
    """Its poster is then the picture itself. A process keeps its driver, so this needs a new one."""
    code = """import sys, moderngl, duofold
def missing(**_):
    raise OSError("no driver")
moderngl.create_context = missing
duofold.render(*sys.argv[1:], format="web", size=(64, 36))"""
    subprocess.run([sys.executable, "-c", code, white_picture, tmp_path], check=True)
    assert np.asarray(Image.open(tmp_path / "poster.webp")).min() > 250


@pytest.mark.parametrize("fold", [0, 40, 150])
def test_on_a_tiny_canvas_text_does_not_alias(new_page, player_file, text_picture, fold):
    seen = screenshot(show(new_page((64, 40)), player_file, f"fold={fold}"))
    assert error(seen, still(text_picture, seen.shape, fold=fold)) < 1.0


def test_the_folder_is_rewritten_but_spares_a_sites_own_files(white_picture, tmp_path):
    (tmp_path / "index.html").write_text("mine")
    for _ in range(2):
        duofold.render(white_picture, tmp_path, format="web", size=(64, 36))
    written = ["duo-fold.css", "duo-fold.js", "film.bin", "index.html", "poster.webp", "snippet.html"]
    assert sorted(file.name for file in tmp_path.glob("[!.]*")) == written
    (tmp_path / "poster.webp").write_text("mine")
    with pytest.raises(DuofoldError, match=r"poster\.webp would be lost"):
        duofold.render(white_picture, tmp_path, format="web", size=(64, 36))
    assert [(tmp_path / name).read_text() for name in ("index.html", "poster.webp")] == ["mine"] * 2
