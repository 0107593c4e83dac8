import pytest

from duofold import Scene
from duofold.media.outputs.formats import as_still


@pytest.mark.parametrize(
    ("options", "pose", "fold"),
    [
        ({}, "book", 56),
        ({"finish": "night", "floor": "mirror", "duration": 3, "camera": "calibrated"}, "book", 56),
        ({"pose": "tent", "camera": "telephoto"}, "tent", 125),
        ({"fold": 50}, None, 50),
        ({"fade": 1}, None, 50),
        ({"camera": "hero"}, None, 50),
        ({"checkpoints": [{"time": 0, "fold": 180}, {"time": 1, "fold": 0}]}, None, 50),
    ],
)
def test_a_still_is_a_book_unless_that_would_set_an_option_aside(options, pose, fold):
    still = as_still(Scene.of(**options))
    assert (still.pose, still.fold) == (pose, fold)
