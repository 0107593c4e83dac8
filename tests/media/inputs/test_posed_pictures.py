"""Pictures on the display that `laptop` or `tent` turns on its side."""

import numpy as np
import pytest
from PIL import Image

from duofold import DuofoldWarning, Scene
from duofold.media.displays import open_displays
from duofold.media.inputs.fitting import WHOLE, lay_out


def test_a_tent_is_filled_by_the_top_of_an_upright_cover_screenshot():
    rows = np.linspace(0, 255, 2034).astype(np.uint8)
    cover = Image.fromarray(rows[:, None].repeat(1398, 1))
    with pytest.warns(DuofoldWarning, match="a 2034 × 1398 capture"):
        displays = open_displays(Scene.of(picture=Image.new("RGB", (285, 200), "red"), cover=cover, pose="tent"))
    with displays:
        upright = np.rot90(displays.cover.picture(0, (140, 203)), -1)[..., 1].astype(int)
    assert np.ptp(upright, axis=1).max() <= 1
    assert (upright[0, 0], upright[-1, 0]) == pytest.approx((0, 255 * (1398 / 2034) ** 2), abs=2)


@pytest.mark.parametrize("size", [(2853, 2007), (2000, 2000), (1920, 1080), (4000, 1000)])
def test_a_wide_picture_keeps_its_shape_on_a_laptops_upright_half(size):
    crop, place, style, _ = lay_out(size, 0.7, "auto", pose="laptop")
    shown = size[0] * (crop[2] - crop[0]) / (size[1] * (crop[3] - crop[1]))
    assert shown == pytest.approx(0.7 * (place[2] - place[0]) / (place[3] - place[1]))
    assert style == "lid" and place[3] <= 0.5


def test_the_upright_capture_fills_a_laptop_and_padding_shows_any_picture_whole():
    assert lay_out((2007, 2853), 2007 / 2853, "auto", pose="laptop").place == WHOLE
    assert lay_out((1398, 2034), 2034 / 1398, "pad", pose="tent").crop == WHOLE
