"""The player's outputs: one HTML file that needs nothing else, or a folder of files for a site."""

import warnings
from base64 import b64encode
from html import escape
from importlib.resources import files
from io import BytesIO
from pathlib import Path
from string import Template
from typing import Any
from urllib.parse import quote

from PIL import Image

from duofold.errors import DuofoldError, DuofoldWarning
from duofold.export.source import FilmSource
from duofold.film import Film
from duofold.media.outputs.formats import still_from_film
from duofold.media.outputs.source import Settings
from duofold.scene.scene import Scene
from duofold.scene.values import SMALLEST_SIDE
from duofold.web.player.bundle import PLAYER, build_bundle
from duofold.web.player.pack import Encoded, pack

POSTER_SIDE = 1120


def player_script() -> str:
    """The modules in `static/` as one classic script. `npm run build` bundles them."""
    return (files("duofold.web.player") / "duo-fold.js").read_text(encoding="utf-8")


def write_page(path: Path, _: Settings, source: FilmSource) -> int:
    film = source.film
    bundle = _bundle(film)
    page = _fill(
        "page.html",
        film.scene,
        background=bundle["background"] if isinstance(bundle["background"], str) else "none",
        script=player_script(),
        poster=b64encode(_poster(film, background="transparent")).decode(),
        bundle=b64encode(pack(bundle)).decode(),
    )
    path.write_bytes(page)
    return film.timeline.frame_count


def write_folder(folder: Path, _: Settings, source: FilmSource) -> int:
    """Nothing in it is inline, so it works under the content security policy `default-src 'self'`."""
    film = source.film
    bundle, poster = _bundle(film), _poster(film)
    width, height = film.scene.size
    address = quote(folder.name, errors="surrogateescape")
    for name, data in {
        "duo-fold.js": player_script().encode(),
        "duo-fold.css": (PLAYER / "duo-fold.css").read_bytes(),
        "film.bin": pack(bundle | {"poster": Encoded(poster, "image/webp")}),
        "poster.webp": poster,
        "snippet.html": _fill("snippet.html", film.scene, folder=address, width=width, height=height),
    }.items():
        (folder / name).write_bytes(data)
    return film.timeline.frame_count


def _bundle(film: Film) -> dict[str, Any]:
    film.timeline.frame_times()  # refuses a time past the end
    if film.displays.duration_s:
        message = "a page shows one frame of a recording; choose it with --time, or write .mp4 or .webm for all of it"
        warnings.warn(message, DuofoldWarning, stacklevel=2)
    return build_bundle(film.scene, film.displays)


def _fill(template: str, scene: Scene, **fields: object) -> bytes:
    """Every template has an element with a label and attributes. A scene that names a fold or a time opens there."""
    start = "autoplay"
    if scene.is_still:
        start = f'time="{scene.time}"' if scene.fold is None else f'fold="{scene.fold}"'
    label = f"A foldable phone opening, showing {scene.picture.stem if scene.picture else 'a lock screen'}"
    fields |= {"label": escape(label), "attributes": start + " loop" * scene.loop}
    return Template((PLAYER / template).read_text(encoding="utf-8")).substitute(fields).encode(errors="replace")


def _poster(film: Film, **changes: object) -> bytes:
    """What shows until the first frame: the device, or where this machine cannot draw, the picture itself."""
    shrink = min(POSTER_SIDE / max(film.scene.size), 1)
    size = tuple(max(round(side * shrink), SMALLEST_SIDE) for side in film.scene.size)
    try:
        with Film(still_from_film(film.scene).but(size=size, motion_blur=False, **changes)) as still:
            pixels = still.frame(still.timeline.frame_times()[0])
    except DuofoldError:
        pixels = film.prepared.pyramids[0].picture(0.0)
    file = BytesIO()
    Image.fromarray(pixels).save(file, "WEBP", quality=80, alpha_quality=90, method=2)
    return file.getvalue()
