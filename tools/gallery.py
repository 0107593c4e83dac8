"""Redraws every picture in the README and the gallery page: `make gallery`."""

import shutil
import tempfile
import warnings
from pathlib import Path

import numpy as np
from PIL import Image

import duofold
from duofold.devices import NAMES
from duofold.media.example import write_app

ROOT = Path(__file__).parent.parent
IMAGES = ROOT / "docs" / "images"
DARK = {"finish": "night", "background": "#2a2f3d..#0d0f14"}
STAGE = {"finish": "night", "background": "#0d0f14", "gradient": "radial", "floor": "mirror"}
BOOK = {"pose": "book", "time": 5}
CLOSE = {"size": (800, 600), "fov": 20}
FPS = 20


def sheets(app: Path) -> dict[str, list[dict]]:
    """Each sheet is a list of stills, three to a row."""
    home, stats = {"picture": app / "home.png", "cover": app / "cover.png"}, {"picture": app / "stats.png"}
    poses = [{"pose": pose, "time": 5} for pose in ("closed", "open", "book", "laptop", "tent")]
    return {
        "fold": [shown | {"fold": fold} for shown in ({}, home) for fold in (180, 118, 40)],
        "poses": [*(home | pose for pose in poses), {"pose": "portrait", "time": 5}],
        "hero": [stats | STAGE | {"camera": "hero", "time": time} for time in (0, 2.4, 3.6, 5.4, 7.8, 10)],
        "cameras": [{"camera": name, "fold": 48} for name in ("telephoto", "push-in", "orbit")],
        "devices": [{"device": name, "fold": 35} for name in NAMES if name != "duo"],
        "free-motion": [
            *(home | DARK | {"camera": "tumble", "time": time} for time in (0, 5.4, 7.4)),
            *(home | DARK | {"camera": "end-on", "time": time} for time in (2.4, 4.4, 6)),
        ],
        "light": [
            stats | BOOK | DARK,
            home | BOOK | STAGE | {"finish": "#c8602c"},
            home | BOOK | {"floor": "mirror", "finish": "#9db8a0", "background": "#fff..#d9e2d8", "gradient": "radial"},
        ],
        "screen": [
            {"fold": 50, "fade": 1},
            {"fold": 50, "edges": "extend"},
            {"motion": "natural", "time": 1.12, "motion_blur": True},
        ],
        "hardware": [
            {"fold": 180, "eye": (130, 110, -130), "target": (52, 40, 0), **CLOSE},
            {"fold": 180, "eye": (110, -190, 120), "target": (46, -48, 0), **CLOSE, **DARK, "shadow": False},
            {"fold": 40, "eye": (170, 40, 130), "target": (32, 24, 0), "depth_of_field": 0.7, **CLOSE, **home},
        ],
    }


def write_animation(film: str) -> None:
    """Every visitor downloads it, so it gets libwebp's slowest and smallest encoding, which duofold does not offer."""
    frames = duofold.frames(None, scene=film, variant="en", size=(720, 406), fps=FPS, loop=True)
    first, *rest = (Image.fromarray(frame).convert("RGB") for frame in frames)
    first.save(IMAGES / "launch.webp", append_images=rest, duration=1000 // FPS, quality=60, method=6, kmax=1)


def main() -> None:
    IMAGES.mkdir(exist_ok=True)
    warnings.filterwarnings("ignore", "--pose tent shows only the top")
    with tempfile.TemporaryDirectory() as folder:
        write_app(Path(folder) / "ridgeline", ["en"])
        app, film = Path(folder) / "ridgeline" / "en", shutil.copy(ROOT / "examples" / "launch.toml", folder)
        for name, stills in sheets(app).items():
            tiles = [np.asarray(duofold.still(**{"size": (640, 480)} | options)) for options in stills]
            rows = [np.hstack(tiles[start : start + 3]) for start in range(0, len(tiles), 3)]
            Image.fromarray(np.vstack(rows)).save(IMAGES / f"{name}.jpg", quality=90, subsampling=0)
        duofold.render(app / "home.png", IMAGES / "4k.jpg", size="4k", **STAGE)
        write_animation(film)


if __name__ == "__main__":
    main()
