"""Driving the player in a page."""

from base64 import b64decode
from io import BytesIO

import numpy as np
from PIL import Image

import duofold

CHROMIUM_FLAGS = ["--enable-unsafe-swiftshader", "--disable-background-networking", "--disable-component-update"]
COUNT_FRAMES = """
window.framesDrawn = 0;
const { clear } = WebGL2RenderingContext.prototype;
WebGL2RenderingContext.prototype.clear = function (mask) { framesDrawn++; clear.call(this, mask); };
"""


def show(page, path, query=""):
    page.goto(f"{path.as_uri()}?{query}")
    page.wait_for_selector("duo-fold[ready]")
    return page


def player(page, code, argument=None):
    """The value of `code`, in which the first player is `player`."""
    return page.evaluate(f"async (given) => {{ const player = document.querySelector('duo-fold'); {code} }}", argument)


def pass_frames(page, count=4):
    page.evaluate("async (count) => { while (count--) await new Promise(requestAnimationFrame); }", count)


def screenshot(target):
    return np.asarray(Image.open(BytesIO(target.screenshot())).convert("RGB"))


def canvas(page):
    """The player's own pixels, as RGBA."""
    data = player(page, "return player.draw().toDataURL()")
    return np.asarray(Image.open(BytesIO(b64decode(data.partition(",")[2]))))


def still(picture, shape, **options):
    """The command line's still of an array's `shape`."""
    (frame,) = duofold.frames(picture, size=shape[1::-1], **options)
    return frame[..., :3]


def error(a, b):
    return np.abs(a.astype(int) - b).mean()
