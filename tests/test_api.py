"""What Python programs get back: images, bytes, and HTML for a notebook."""

import re
from base64 import b64decode
from io import BytesIO

import av
import numpy as np
import pytest
from PIL import Image

import duofold
from duofold.export import notebook

SMALL = {"size": (64, 48), "duration": 0.1, "hold": 0}


@pytest.mark.parametrize("options", [{}, {"fold": 120, "background": "transparent"}, {"pose": "book"}])
def test_a_still_is_the_png_that_render_writes(tmp_path, white_picture, options):
    image = duofold.still(white_picture, **SMALL, **options)
    with Image.open(duofold.render(white_picture, tmp_path / "a.png", **SMALL, **options).output) as written:
        assert image.mode == written.mode
        assert np.array_equal(image, written)


@pytest.mark.parametrize(("format", "codec"), [(None, "h264"), ("gif", "gif"), ("webm", "vp9"), ("png", "png")])
def test_an_open_file_gets_the_format(white_picture, format, codec):
    background = "transparent" if format == "webm" else "white"
    duofold.render(white_picture, stream := BytesIO(), format=format, background=background, **SMALL)
    with av.open(BytesIO(stream.getvalue())) as video:
        assert video.streams.video[0].codec_context.name == codec
        assert next(video.decode()).width == 64


def test_an_open_files_name_picks_the_format(tmp_path, white_picture):
    with (tmp_path / "a.gif").open("wb") as file:
        duofold.render(white_picture, file, **SMALL)
    assert (tmp_path / "a.gif").read_bytes().startswith(b"GIF89a")
    with (tmp_path / "a.gif").open("rb") as file, pytest.raises(duofold.DuofoldError, match="open for writing"):
        duofold.render(white_picture, file, progress=pytest.fail, **SMALL)


@pytest.mark.parametrize(("name", "element"), [("a&b.mp4", "video"), ("a&b.jpg", "img")])
def test_a_notebook_shows_the_output(tmp_path, monkeypatch, white_picture, name, element):
    result = duofold.render(white_picture, tmp_path / name, **SMALL)
    html = result._repr_html_()
    assert b64decode(re.search(rf'<{element} src="data:[\w/]+;base64,(.*?)"', html)[1]) == result.output.read_bytes()
    assert "a&amp;b" in html
    monkeypatch.setattr(notebook, "LARGEST_BYTES", 10)
    assert "base64" not in result._repr_html_()


def test_a_notebook_shows_a_batchs_failures(tmp_path, white_picture):
    html = duofold.render([white_picture, tmp_path / "<gone>.png"], tmp_path, format="gif", **SMALL)._repr_html_()
    assert html.count("<img") == 1 and "&lt;gone&gt;.png" in html


def test_a_scene_may_be_a_dict(white_picture):
    assert duofold.still(white_picture, scene={"size": "64x48", "fold": 20}).size == (64, 48)
    with pytest.raises(duofold.DuofoldError, match="not a list"):
        duofold.render(white_picture, BytesIO(), scene=[])


def test_dir_lists_the_public_names():
    assert {"render", "still", "Film", "DuofoldError"} <= set(dir(duofold))
    assert all(getattr(duofold, name).__module__.startswith("duofold.") for name in dir(duofold))


@pytest.mark.parametrize("name", [r"..\art\bg.png", "../bg.png", "my..bg.png", r"C:\art\bg", r".\bg.v2.jpg"])
def test_a_background_file_is_not_taken_for_a_gradient(name):
    assert str(duofold.Scene.of(background=name).background).endswith(name.removeprefix(".\\")[-6:])
    with pytest.raises(duofold.DuofoldError, match="gradient"):
        duofold.Scene.of(background="red..bleu")
