"""The player's outputs: one HTML file that needs nothing else, or a folder of files for a site."""

from base64 import b64encode
from html import escape
from importlib.resources import files
from io import BytesIO
from pathlib import Path
from string import Template
from typing import Any
from urllib.parse import quote

from PIL import Image

from duofold.errors import DuofoldError
from duofold.export.source import FilmSource
from duofold.film import Film
from duofold.media.outputs.formats import still_from_film
from duofold.media.outputs.source import Settings
from duofold.playback.prepared_film import PreparedFilm
from duofold.scene.values import SMALLEST_SIDE
from duofold.web.player.bundle import build_bundle, has_fixed_shape
from duofold.web.player.layers import element_background
from duofold.web.player.pack import Encoded, pack
from duofold.web.player.resources import PLAYER

POSTER_SIDE = 1120


def player_script() -> str:
    """The modules in `static/` as one classic script. `npm run build` bundles them."""
    return (files("duofold.web.player") / "duo-fold.js").read_text(encoding="utf-8")


def write_page(path: Path, _: Settings, source: FilmSource) -> int:
    film = source.film
    bundle, is_fixed = _bundle(film), has_fixed_shape(film.scene)
    background = element_background(film.prepared)
    page = _fill(
        "page.html",
        film,
        background=background if isinstance(background, str) else "none",
        script=player_script(),
        poster=b64encode(_poster(film) if is_fixed else _poster(film, background="transparent")).decode(),
        bundle=b64encode(pack(bundle)).decode(),
    )
    path.write_bytes(page)
    return film.edit.film.frame_count


def write_folder(folder: Path, _: Settings, source: FilmSource) -> int:
    """Nothing in it is inline, so it works under the content security policy `default-src 'self'`."""
    film = source.film
    bundle, poster = _bundle(film), _poster(film)
    width, height = film.scene.size
    address = quote(folder.name, errors="surrogateescape")
    linked: dict[Encoded, str] = {}
    written = {
        "duo-fold.js": player_script().encode(),
        "duo-fold.css": (PLAYER / "duo-fold.css").read_bytes(),
        "film.bin": pack(bundle | {"poster": Encoded(poster, "image/webp")}, linked),
        "poster.webp": poster,
        "snippet.html": _fill("snippet.html", film, folder=address, width=width, height=height),
    }
    for name, data in (written | {name: file.data for file, name in linked.items()}).items():
        (folder / name).write_bytes(data)
    return film.edit.film.frame_count


def label_of(film: PreparedFilm) -> str:
    """What a screen reader says in place of the film: its text, each piece once, or else its picture's name."""
    scenes = [shot.prepared.scene for shot in film.shots]
    pieces = dict.fromkeys(" ".join(text.split()) for scene in scenes for text in (scene.title, scene.subtitle) if text)
    subject = "A film of a foldable phone" if film.scene.shots else "A foldable phone opening"
    if not pieces:
        return f"{subject}, showing {scenes[0].picture.stem if scenes[0].picture else 'a lock screen'}"
    return " ".join([f"{subject}:", *(piece + "." * piece[-1:].isalnum() for piece in pieces)])


def _bundle(film: Film) -> dict[str, Any]:
    film.frame_times()  # refuses a time past the end
    return build_bundle(film.edit.film) | {"label": label_of(film.edit.film)}


def _fill(template: str, film: Film, **fields: object) -> bytes:
    """Every template has an element with a label and attributes. A scene that names a fold or a time opens there."""
    scene, start = film.scene, "autoplay"
    if scene.is_still:
        start = f'time="{scene.time}"' if scene.fold is None or scene.shots else f'fold="{scene.fold}"'
    fields |= {"label": escape(label_of(film.edit.film)), "attributes": start + " loop" * scene.loop}
    return Template((PLAYER / template).read_text(encoding="utf-8")).substitute(fields).encode(errors="replace")


def _poster(film: Film, **changes: object) -> bytes:
    """What shows until the first frame: the device, or where this machine cannot draw, the picture itself."""
    scene, shrink = film.scene, min(POSTER_SIDE / max(film.scene.size), 1)
    width, height = (max(round(side * shrink), SMALLEST_SIDE) for side in scene.size)
    try:
        if has_fixed_shape(scene):  # as the film frames it
            time_s = film.frame_times()[0] if scene.is_still else film.edit.rest_s(0)
            image = Image.fromarray(film.frame(time_s)).resize((width, height))
        else:
            with Film(still_from_film(scene).but(size=(width, height), motion_blur=False, **changes)) as still:
                image = Image.fromarray(still.frame(still.timeline.frame_times()[0]))
    except DuofoldError:
        first_s = played.from_s if (played := film.prepared.play_ranges[0]) else 0.0
        size = POSTER_SIDE, round(POSTER_SIDE / film.prepared.device.inner.aspect)
        image = Image.fromarray(film.displays.inner.picture(first_s, size))
    file = BytesIO()
    image.save(file, "WEBP", quality=80, alpha_quality=90, method=2)
    return file.getvalue()
