"""A page of black text on white: the picture on which small errors show most."""

from PIL import Image, ImageDraw, ImageFont

_WORDS = "the leaf sweeps through a picture that stays still in space, 0123456789 QUICK VIXEN JUMPS; "


def text_page(size: tuple[int, int] = (1400, 986), text_px: int = 22) -> Image.Image:
    page = Image.new("L", size, 255)
    pen, font = ImageDraw.Draw(page), ImageFont.load_default(text_px)
    for line, y in enumerate(range(text_px // 2, size[1] - text_px, text_px * 3 // 2)):
        pen.text((text_px, y), (_WORDS * (3 + size[0] // (30 * text_px)))[line * 7 % len(_WORDS) :], 0, font)
    return page.convert("RGBA")
