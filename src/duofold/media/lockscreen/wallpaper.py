"""The generated wallpaper."""

import numpy as np
from PIL import Image


def landscape(size: tuple[int, int]) -> Image.Image:
    """Ridges at dusk, as an RGB picture of `size`."""
    width, height = size
    x = (np.arange(width) + 0.5 - width / 2) / height
    y = (np.arange(height)[:, None] + 0.5) / height
    stops = np.array([(16, 24, 70), (84, 76, 150), (255, 176, 140)])
    picture = np.stack([np.interp(y + 0 * x, (0, 0.35, 0.62), channel) for channel in stops.T], axis=-1)
    for layer in range(4):
        ridge = 0.58 + 0.09 * layer + sum(0.04 / 2**k * np.sin(7 * 2.1**k * x + 5 * layer + k) for k in range(6))
        cover = np.clip((y - ridge) * height + 0.5, 0, 1)[..., None]
        picture += cover * (np.array((140, 100, 160)) * 0.6**layer - picture)
    return Image.fromarray(picture.round().astype(np.uint8))
