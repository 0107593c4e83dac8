"""Outputs as HTML for a notebook. They are embedded, since its page cannot open the files of its kernel."""

from base64 import b64encode
from collections.abc import Iterable
from html import escape
from pathlib import Path

LARGEST_BYTES = 20_000_000  # for one cell; a notebook that holds much more is slow to save and to open
_IMAGE = '<img src="{}" style="max-width:100%" alt="">'
_VIDEO = '<video src="{}" style="max-width:100%" controls autoplay loop muted playsinline></video>'
_PAGE = '<iframe src="{}" style="width:100%;aspect-ratio:16/9;border:0" sandbox="allow-scripts"></iframe>'
_ELEMENTS = {f".{name}": (_IMAGE, f"image/{name}") for name in ("png", "jpeg", "gif", "webp")}
_ELEMENTS |= {f".{name}": (_VIDEO, f"video/{name}") for name in ("mp4", "webm")}
_ELEMENTS |= {".jpg": _ELEMENTS[".jpeg"], ".html": (_PAGE, "text/html")}


def figures(outputs: Iterable[Path], errors: Iterable[str] = ()) -> str:
    """Each output over its name. One that a browser cannot show, or that there is no room for, is only named."""
    parts, room = [], LARGEST_BYTES
    for path in outputs:
        shown = ""
        if (known := _ELEMENTS.get(path.suffix.lower())) and path.is_file() and path.stat().st_size <= room:
            (element, media_type), data = known, path.read_bytes()
            shown, room = element.format(f"data:{media_type};base64,{b64encode(data).decode()}"), room - len(data)
        parts.append(f"<figure>{shown}<figcaption>{escape(str(path))}</figcaption></figure>")
    return "".join([*parts, *(f"<p>Failed: {escape(error)}</p>" for error in errors)])
