"""Small pictures that guard the look. `pytest tests/graphics/test_goldens.py --renew-goldens` redraws them."""

from pathlib import Path

import numpy as np
import pytest
from drawing import still
from PIL import Image

GOLDENS = {
    "opening": {"fold": 125},
    "laptop-night": {"pose": "laptop", "time": 5, "finish": "night", "background": "#20242e"},
    "back": {"fold": 180, "eye": (150, 90, -150), "target": (50, 35, 0), "fov": 22},
    "hinge": {"fold": 100, "eye": (-70, 130, -30), "target": (0, 52, 0), "fov": 16},
}


@pytest.mark.parametrize("name", GOLDENS)
def test_golden(name, request, tmp_path):
    path = Path(__file__).with_name("goldens") / f"{name}.png"
    drawn = still(size=(360, 270), **GOLDENS[name])[..., :3]
    if request.config.getoption("--renew-goldens"):
        Image.fromarray(drawn).save(path, optimize=True)
    golden = np.asarray(Image.open(path))
    difference = np.abs(drawn.astype(int) - golden)
    sheet = tmp_path / f"{name}.png"
    Image.fromarray(np.hstack([golden, drawn, np.minimum(8 * difference, 255).astype(np.uint8)])).save(sheet)
    assert difference.mean() <= 0.25 and (difference > 12).mean() <= 0.001, f"golden, drawn and 8 × difference: {sheet}"
