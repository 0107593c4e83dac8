"""The player as one HTML file that needs nothing else."""

import warnings
from base64 import b64encode
from html import escape
from importlib.resources import files
from io import BytesIO
from pathlib import Path
from string import Template

from PIL import Image

from duofold.errors import DuofoldError, DuofoldWarning
from duofold.export.source import FilmSource
from duofold.film import Film
from duofold.media.outputs.formats import STILL_FOLD_DEG
from duofold.media.outputs.source import Settings
from duofold.model.poses import NAMED_POSES
from duofold.web.player.bundle import PLAYER, background_of, build_bundle
from duofold.web.player.pack import pack

STILL_SIDE = 1120


def player_script() -> str:
    """The modules in `static/` as one classic script. `npm run build` bundles them."""
    return (files("duofold.web.player") / "duo-fold.js").read_text(encoding="utf-8")


def write_page(path: Path, _: Settings, source: FilmSource) -> int:
    path.write_text(player_page(source.film), encoding="utf-8")
    return source.film.timeline.frame_count


def player_page(film: Film) -> str:
    """The page for `film`. A scene that names a fold or a time opens paused at it."""
    scene = film.scene
    film.timeline.frame_times()  # refuses a time past the end
    if film.displays.duration_s:
        message = "a page shows one frame of a recording; choose it with --time, or write .mp4 or .webm for all of it"
        warnings.warn(message, DuofoldWarning, stacklevel=2)
    start = "autoplay"
    if scene.is_still:
        start = f'time="{scene.time}"' if scene.fold is None else f'fold="{scene.fold}"'
    background = background_of(film.prepared)
    subject = scene.picture.stem if scene.picture else "a lock screen"
    return Template((PLAYER / "page.html").read_text(encoding="utf-8")).substitute(
        label=escape(f"A foldable phone opening, showing {subject}".encode(errors="replace").decode()),
        background=background if isinstance(background, str) else "none",
        script=player_script(),
        attributes=start + " loop" * scene.loop,
        bundle=b64encode(pack(build_bundle(scene, film.displays))).decode(),
        still=b64encode(_still(film)).decode(),
    )


def _still(film: Film) -> bytes:
    """What shows without WebGL2: the device, or where this machine cannot draw either, the picture itself."""
    scene = film.scene
    shrink = min(STILL_SIDE / max(scene.size), 1)
    size = tuple(max(round(side * shrink), 16) for side in scene.size)
    pose = {} if scene.is_still else {"fold": NAMED_POSES[scene.pose].fold if scene.pose else STILL_FOLD_DEG}
    try:
        with Film(scene.but(size=size, background="transparent", motion_blur=False, **pose)) as still:
            pixels = still.frame(still.timeline.frame_times()[0])
    except DuofoldError:
        pixels = film.prepared.pyramids[0].picture(0.0)
    file = BytesIO()
    Image.fromarray(pixels).save(file, "WEBP", quality=80, alpha_quality=90, method=2)
    return file.getvalue()
