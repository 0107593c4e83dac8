"""A logo from a picture or an SVG file."""

import re
from io import BytesIO
from xml.etree import ElementTree

from PIL import Image
lazy import resvg_py

from duofold.errors import DuofoldError
from duofold.media.inputs.files import open_binary, read_start
from duofold.media.inputs.pictures import decode_picture, is_picture
from duofold.media.text.typefaces import INTER
from duofold.scene.in_memory import Input

_SVG = "{http://www.w3.org/2000/svg}"


def read_logo(source: Input, size_px: int) -> Image.Image:
    """The logo as RGBA with straight alpha, less its transparent margins. An SVG is drawn to fit a `size_px` square."""
    is_svg = not is_picture(source) and (str(source).lower().endswith(".svg") or b"<svg" in read_start(source, 4096))
    image = _draw_svg(source, size_px) if is_svg else decode_picture(source).convert("RGBA")
    painted = image.getbbox(alpha_only=True)
    if painted is None:
        raise DuofoldError(f"{source} is wholly transparent; export the logo again")
    return image.crop(painted)


def _draw_svg(source: Input, size_px: int) -> Image.Image:
    """With resvg, because Skia's reader ignores the style sheets and embedded pictures that design tools write."""
    try:
        with open_binary(source) as file:
            root = ElementTree.parse(file).getroot()
        _check_self_contained(source, root)
        if root.tag == "svg":  # copied out of a web page, where it needs no namespace
            root.set("xmlns", _SVG.strip("{}"))
        has_text = any(element.tag.rpartition("}")[2] == "text" for element in root.iter())
        png = resvg_py.svg_to_bytes(
            svg_string=ElementTree.tostring(root, "unicode"),
            width=size_px,
            height=size_px,
            dpi=96,
            skip_system_fonts=not has_text,
            font_files=[str(file) for file in INTER.values()],
            font_family="Inter Display",
            sans_serif_family="Inter Display",
            serif_family="Inter Display",  # which resvg also takes for a family that is not installed
        )
    except (ElementTree.ParseError, ValueError, LookupError, RecursionError) as error:
        raise DuofoldError(f"{source} is not an SVG that can be read ({error}); export it again") from None
    return Image.open(BytesIO(png), formats=["PNG"]).convert("RGBA")


def _check_self_contained(source: Input, root: ElementTree.Element) -> None:
    """resvg has no network code, but it would read a linked picture from disk."""
    for element in root.iter():
        for name, link in element.attrib.items():
            is_resource = name.rpartition("}")[2] == "href" and element.tag.rpartition("}")[2] != "a"
            if is_resource and not re.match(r"#[^/\\]+$|data:[^,#]*,", link):
                raise DuofoldError(f"{source} links to {link[:80]!r}; export it with its pictures embedded")
