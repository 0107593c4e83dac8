import base64
from io import BytesIO

import pytest
from PIL import Image

from duofold import DuofoldError
from duofold.media.text import Card, set_card
from duofold.media.text.logo import read_logo
from duofold.scene.in_memory import parse_input

NAMESPACES = 'xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink"'
RED_BOX = '<rect width="20" height="10" fill="red"/>'


def svg(body, attributes=f'{NAMESPACES} viewBox="0 0 20 10"'):
    return f"<svg {attributes}>{body}</svg>"


def red_data_uri():
    Image.new("RGB", (20, 10), "red").save(file := BytesIO(), "PNG")
    return f"data:image/png;base64,{base64.b64encode(file.getvalue()).decode()}"


@pytest.mark.parametrize(
    "source",
    [
        svg(RED_BOX),
        svg(RED_BOX, 'viewBox="0 0 20 10"'),
        svg('<rect width="100%" height="100%" fill="red"/>', f'{NAMESPACES} width="20mm" height="10mm"'),
        svg('<style>.st0{fill:#f00}</style><rect class="st0" width="20" height="10"/>'),
        svg('<defs><path id="a" d="M0 0h20v10H0z"/></defs><use xlink:href="#a" fill="red"/>'),
        svg(f'<image width="20" height="10" xlink:href="{red_data_uri()}"/>'),
    ],
    ids=["plain", "no namespace", "millimetres", "style sheet", "reference", "embedded picture"],
)
def test_an_svg_is_drawn_as_design_tools_save_it(tmp_path, source):
    (tmp_path / "logo.svg").write_text(source)
    logo = read_logo(tmp_path / "logo.svg", 200)
    assert logo.size == pytest.approx((200, 100), abs=1)
    assert logo.getpixel((100, 50)) == (255, 0, 0, 255)


@pytest.mark.parametrize(
    ("source", "message"),
    [
        (svg('<image width="20" height="10" href="{other}"/>'), "links to"),
        (svg('<filter id="f"><feImage xlink:href="{other}"/></filter>'), "links to"),
        ('<!DOCTYPE svg [<!ENTITY e SYSTEM "{other}">]>' + svg("<text>&e;</text>"), "not an SVG that can be read"),
        (svg(RED_BOX)[:-3], "not an SVG that can be read"),
        ("<html/>", "not an SVG that can be read"),
        (svg(""), "wholly transparent"),
    ],
)
def test_an_svg_that_is_broken_or_links_to_a_file_is_refused(tmp_path, source, message):
    Image.new("RGB", (20, 10), "red").save(other := tmp_path / "other.png")
    (tmp_path / "logo.svg").write_text(source.format(other=other))
    with pytest.raises(DuofoldError, match=message):
        read_logo(tmp_path / "logo.svg", 200)


def test_an_embedded_svg_cannot_link_to_a_file_either(tmp_path):
    Image.new("RGB", (20, 10), "red").save(other := tmp_path / "other.png")
    inner = base64.b64encode(svg(f'<image width="20" height="10" href="{other}"/>').encode()).decode()
    (tmp_path / "logo.svg").write_text(svg(f'<image width="20" height="10" href="data:image/svg+xml;base64,{inner}"/>'))
    with pytest.raises(DuofoldError, match="wholly transparent"):
        read_logo(tmp_path / "logo.svg", 200)


def test_a_picture_keeps_its_shape_and_alpha_but_not_its_margins(tmp_path):
    picture = Image.new("RGBA", (100, 100))
    picture.paste((200, 100, 0, 128), (10, 40, 90, 60))
    picture.save(tmp_path / "logo.png")
    [layer] = set_card(Card(logo=tmp_path / "logo.png"), canvas=(640, 360), box=(0, 0, 640, 360), background=(0, 0, 0))
    height, width, _ = layer.pixels.shape
    assert width / height == pytest.approx(4, abs=0.1)
    assert layer.pixels[height // 2, width // 2] == pytest.approx((100, 50, 0, 128), abs=1)


@pytest.mark.parametrize("value", [svg(RED_BOX).encode(), Image.new("RGB", (200, 100), "red")], ids=["bytes", "image"])
def test_a_logo_can_be_in_memory(value):
    logo = read_logo(parse_input(value), 200)
    assert (logo.size, logo.getpixel((100, 50))) == ((200, 100), (255, 0, 0, 255))
