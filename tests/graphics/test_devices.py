"""Each device as it is drawn."""

import numpy as np
import pytest
from drawing import pixel_of, state_at
from phones import device_file
from PIL import Image
from scipy.ndimage import binary_erosion, binary_fill_holes

from duofold import Film, Scene
from duofold.devices import NAMES, load_device
from duofold.graphics.draws import draw_list
from duofold.model.camera import orbit

pytestmark = pytest.mark.slow

CLEAR = {"background": "transparent", "shadow": False}
MADE_UP = {
    "short cover": device_file(118, 161, 7, gap=2, proud=4, bezel=5, cover_share=0.65),
    "thin and square": device_file(200, 110, 3, gap=0, proud=0, bezel=2, radius=0),
}


@pytest.fixture(params=[*NAMES[1:], *MADE_UP])
def device(request, tmp_path):
    if request.param in NAMES:
        return request.param
    (tmp_path / "device.toml").write_text(MADE_UP[request.param])
    return tmp_path / "device.toml"


def test_from_any_side_the_device_is_opaque_and_nothing_seen_is_culled(white_picture, device):
    dice = np.random.default_rng(0)
    scene = Scene.of(picture=white_picture, device=device, size=(400, 400), target=(10, 0, 0), fov=45, **CLEAR)
    with Film(scene) as film:
        for _ in range(40):
            eye = orbit(np.zeros(3), 310, dice.uniform(-180, 180), dice.uniform(-9, 9))
            film.restyle(scene.but(eye=tuple(eye)))
            state = state_at(film, fold := dice.choice([0, 3, 25, 60, 90, 120, 155, 180]))
            frame, plain = film.draw(state), film.draw(state, draw_list(state))
            inside = binary_erosion(binary_fill_holes(frame[..., 3] > 127), iterations=2)
            assert frame[..., 3][inside].min() >= 250, (eye, fold)
            assert (np.abs(frame[..., 3].astype(int) - plain[..., 3]) > 24).sum() <= 8, (eye, fold)


@pytest.mark.parametrize("projection", ["shared", "surface"])
@pytest.mark.parametrize("fold", [0, 180])
def test_a_display_has_its_size_and_stretches_no_picture(tmp_path, device, projection, fold):
    """The picture is blue, with a red square in the middle of the part that the cover shows."""
    phone = load_device(device)
    picture = Image.new("RGB", (round(400 * phone.inner.aspect), 400), "#00f")
    picture.paste("#f00", (picture.width * 3 // 4 - 40, 160, picture.width * 3 // 4 + 40, 240))
    picture.save(tmp_path / "square.png")
    options = {"picture": tmp_path / "square.png", "projection": projection, "glare": False, **CLEAR}
    with Film(
        Scene.of(device=device, fold=fold, size=(720, 720), eye=(0, 0, 9e3), target="0,0,0", fov=1.4, **options)
    ) as film:
        frame, display = film.frame(0), phone.cover if fold else phone.inner
        (_, left), (_, right) = (pixel_of(film, (x, 0, 0)) for x in (-100, 100))
    lit, red = (
        np.ptp(np.argwhere(mask), axis=0) + 1
        for mask in (np.ptp(frame[..., :3], axis=2) > 127, frame[..., 0] > frame[..., 2] + 99.0)
    )
    assert lit * 200 / (right - left) == pytest.approx((display.height, display.width), abs=0.8)
    assert red[0] == pytest.approx(red[1], abs=2)
