"""Redraws every picture in the README and the gallery page: `make gallery`."""

from pathlib import Path

import numpy as np
from PIL import Image

import duofold

IMAGES = Path(__file__).parent.parent / "docs" / "images"
DARK = {"finish": "night", "background": "#2a2f3d..#0d0f14"}
CLOSE = {"size": (800, 600), "fov": 20}

# Each sheet is a list of stills, three to a row.
SHEETS: dict[str, list[dict]] = {
    "fold": [{"fold": fold} for fold in (180, 150, 118, 78, 40, 0)],
    "poses": [{"pose": pose, "time": 5} for pose in ("closed", "open", "book", "laptop", "tent", "portrait")],
    "hero": [{"camera": "hero", "time": time, **DARK} for time in (0, 2.2, 3.6, 5.2, 7, 10)],
    "cameras": [{"camera": name, "fold": 48} for name in ("telephoto", "push-in", "orbit")],
    "screen": [
        {"fold": 50, "fade": 1},
        {"fold": 50, "edges": "extend"},
        {"motion": "natural", "time": 1.12, "motion_blur": True},
    ],
    "hardware": [
        {"fold": 180, "eye": (130, 110, -130), "target": (52, 40, 0), **CLOSE},
        {"fold": 100, "eye": (-60, 130, -50), "target": (0, 48, 0), **CLOSE},
        {"fold": 180, "eye": (110, -190, 120), "target": (46, -48, 0), **CLOSE, **DARK, "shadow": False},
    ],
}


def main() -> None:
    IMAGES.mkdir(exist_ok=True)
    for name, stills in SHEETS.items():
        tiles = [next(duofold.frames(**{"size": (640, 480)} | options))[..., :3] for options in stills]
        rows = [np.hstack(tiles[start : start + 3]) for start in range(0, len(tiles), 3)]
        Image.fromarray(np.vstack(rows)).save(IMAGES / f"{name}.jpg", quality=92, subsampling=0)
    duofold.render(None, IMAGES / "4k.jpg", size="4k", fold=128)
    duofold.render(None, IMAGES / "fold.webp", size=(640, 400), duration=2.6, hold=0.9, loop=True)


if __name__ == "__main__":
    main()
