import pytest
from hypothesis import settings
from PIL import Image

from duofold.health.specimen import text_page

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption("--renew-goldens", action="store_true", help="Redraw the golden images instead of comparing.")


@pytest.fixture(scope="session")
def text_picture(tmp_path_factory):
    path = tmp_path_factory.mktemp("text") / "text.png"
    text_page((1400, 985)).save(path, compress_level=1)
    return path


@pytest.fixture(scope="session")
def white_picture(tmp_path_factory):
    path = tmp_path_factory.mktemp("white") / "white.png"
    Image.new("RGB", (1400, 985), "white").save(path)
    return path
