"""The floor, the background, the lens and the lights in each browser, against the command line's stills."""

import pytest
from PIL import Image
from web.browsing import error, still

import duofold

pytestmark = pytest.mark.slow

PICTURE = Image.merge("RGB", [Image.linear_gradient("L").rotate(turn) for turn in (0, 90, 180)]).resize((570, 401))


@pytest.mark.parametrize(
    ("view", "options"),
    [
        ({"pose": "book", "background": "#223"}, {"floor": "mirror", "gradient": "radial", "finish": "teal"}),
        ({"eye": (150, 60, 160), "finish": "night"}, {"depth_of_field": 1, "sweep": "on"}),
    ],
    ids=["setting", "lens"],
)
def test_the_player_shows_it(tab, tmp_path, view, options):
    path = duofold.render(PICTURE, tmp_path / "page.html", size=(640, 400), fold=40, **view, **options).output
    tab.goto(path.as_uri())
    tab.until("$('duo-fold').ready")
    tab.run("$('duo-fold').controls = false; await new Promise(requestAnimationFrame)")
    seen = tab.screenshot()
    wanted, without = (still(PICTURE, seen.shape, fold=40, **view, **more) for more in (options, {}))
    assert error(seen, wanted) < min(1.0, error(seen, without) / 2)
