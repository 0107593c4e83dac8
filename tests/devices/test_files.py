import re
from pathlib import Path

import pytest

import duofold
from duofold import DuofoldError, Scene
from duofold.devices import NAMES, load_device, parse_device
from duofold.media.scene_file import load_scene, save_scene

FOLDER = Path(duofold.__file__).parent / "devices"
MANUAL = (Path(__file__).parents[2] / "docs/devices.md").read_text(encoding="utf-8")
LEAST = re.search(r"```toml\n(.*?)```", MANUAL, re.DOTALL)[1]
FOLD7 = (FOLDER / "galaxy-z-fold7.toml").read_text(encoding="utf-8")


def test_each_name_has_a_file_and_each_file_a_name():
    assert sorted(NAMES) == sorted(path.stem for path in FOLDER.glob("*.toml"))


@pytest.mark.parametrize("name", NAMES)
def test_the_manual_has_each_devices_figures(name):
    device = load_device(name)
    sizes = (2 * device.half_width, device.height, device.thickness), device.inner.screenshot, device.cover.screenshot
    assert " | ".join([f"`{name}`", *(" × ".join(f"{side:g}" for side in size) for size in sizes)]) in MANUAL


def test_a_spec_pages_figures_are_enough():
    device = parse_device(LEAST, "mine")
    assert (device.inner.width**2 + device.inner.height**2) ** 0.5 == pytest.approx(7.95 * 25.4)
    assert device.cover.width == pytest.approx(1060 / 404 * 25.4)
    assert (device.half_width + device.spine_proud, device.closed_front_z + device.thickness) == pytest.approx(
        (74.3, 9)
    )
    assert device.cover_camera.x == pytest.approx(device.half_width / 2)


@pytest.mark.parametrize("table", ["body", "inner"])
def test_one_radius_makes_the_others_concentric(table):
    device = parse_device(LEAST.replace(f"[{table}]", f"[{table}]\ncorner_radius = 11"), "mine")
    for display, width in ((device.inner, 2 * device.half_width), (device.cover, device.half_width)):
        margin = min(width - display.width, device.height - display.height) / 2
        assert display.free_radius + margin == pytest.approx(device.corner_radius)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("closed_depth = 8.9", "closed_depth = 8", "body.closed_depth: it must be from 8.4 "),
        ("closed_width = 72.8", "closed_width = 143.2", "body.closed_width"),
        ("open_depth = 4.2", "open_depth = 0.17", "body.open_depth cannot be 0.17"),
        ("height = 158.4", "height = nan", "body.height cannot be nan"),
        ("height = 158.4", "height = true", "body.height cannot be True"),
        ("height = 158.4", "", "body.height is missing"),
        ("height = 158.4", "heigth = 158.4", "unknown key body.heigth; did you mean 'height'"),
        ("height = 158.4", "height = 158,4", "not valid TOML"),
        ("corner_radius = 6.4", "corner_radius = 25", "body.corner_radius"),
        ("corner_radius = 6.4", "corner_radius = 14", "inner.corner_radius: the display's corners would cut"),
        ("[135.8, 150.7]", "[145.8, 161.8]", "inner: the display is 145.8 × 161.8 mm"),
        ("[1968, 2184]", "[2184, 1968]", "inner.size"),
        ("[1968, 2184]", "[1968]", "inner.pixels no. 2 is missing"),
        ("size = [65.0, 151.7]", "", "cover: give exactly one of size, ppi and inches"),
        ("size = [65.0, 151.7]", "size = [65.0, 151.7]\nfrom_hinge = 9", "cover.from_hinge"),
        ("across = 28.5", "across = 67", "inner.camera"),
        ("across = 32.5", "across = 64.5", "cover.camera"),
        ("across = 6.5", "across = 60", "rear.plateau: "),
        ("down = 50.5", "down = 80", "rear.lenses no. 3: it must lie wholly on rear.plateau"),
        ("down = 33.5", "down = 30", "rear.lenses no. 2: it overlaps rear.lenses no. 1"),
        ("down = 33.5,", "down = 33.5, radius = 1,", "unknown key rear.lenses no. 2.radius; the keys there are across"),
        ("across = 30.0", "across = 24.5", "rear.flash"),
        ("at = 65.0", "at = 50", "buttons: "),
        ("at = 65.0", "at = 157", "buttons: "),
        ("at = 65.0", 'at = 65\nedge = "left"', "buttons no. 2.edge cannot be 'left'"),
    ],
)
def test_an_impossible_device_is_refused_by_its_key(tmp_path, old, new, message):
    assert FOLD7.count(old) == 1
    (path := tmp_path / "mine.toml").write_text(FOLD7.replace(old, new))
    with pytest.raises(DuofoldError, match=re.escape(f"mine.toml: {message}")):
        load_device(path)


def test_a_file_that_cannot_be_read_is_named(tmp_path):
    (tmp_path / "wide.toml").write_text(FOLD7, encoding="utf-16")
    for name, message in (("none.toml", "cannot read"), ("wide.toml", "not UTF-8"), (".", "cannot read")):
        with pytest.raises(DuofoldError, match=message):
            load_device(tmp_path / name)


def test_a_name_is_taken_as_people_write_it():
    assert Scene.of(device="Galaxy Z Fold 7").device == "galaxy-z-fold7"
    with pytest.raises(DuofoldError, match="one of duo, galaxy-z-fold5"):
        Scene.of(device="fold")


def test_a_scene_file_keeps_its_device_beside_it_without_opening_it(tmp_path):
    save_scene(Scene.of(device=str(tmp_path / "mine.toml")), tmp_path / "scene.toml")
    assert 'device = "mine.toml"' in (tmp_path / "scene.toml").read_text()
    assert load_scene(tmp_path / "scene.toml").device == tmp_path / "mine.toml"
