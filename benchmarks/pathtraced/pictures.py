"""What the displays show in a dealt shot."""

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from duofold.model.device import Display

PIXELS_PER_MM = 7


def picture_for(display: Display, app: str, dice: np.random.Generator) -> Image.Image:
    """A `light` or `dark` page of cards and text, or a `wallpaper` of soft colours that fall to black in places."""
    width, height = round(display.width * PIXELS_PER_MM), round(display.height * PIXELS_PER_MM)
    if app == "wallpaper":
        colours = dice.integers(20, 256, (4, 4, 3)) * (dice.random((4, 4, 1)) > 0.25)
        return Image.fromarray(colours.astype(np.uint8)).resize((width, height), Image.Resampling.BICUBIC)
    paper, ink = ("#fafafa", "#202020") if app == "light" else ("#050506", "#d8d8dc")
    page = Image.new("RGB", (width, height), paper)
    pen, font = ImageDraw.Draw(page), ImageFont.load_default(20)
    for x in range(30, width - 200, 260):
        for y in range(50, height - 200, 240):
            colour = dice.integers(30, 230 if app == "light" else 120, 3)
            pen.rounded_rectangle((x, y, x + 220, y + 100), 14, tuple(colour.tolist()))
            lines = (f"Platform {dice.integers(20)} in {dice.integers(60)} min" for _ in range(4))
            pen.text((x, y + 112), "\n".join(lines), ink, font)
    return page
