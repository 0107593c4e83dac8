"""Option values as people type them: `1920X1080`, `4k`, `#FFF`, `10MB`, `0,20,300`."""

import datetime
import re
from pathlib import Path
from typing import Any, get_args

lazy from PIL import ImageColor

from duofold.model.device import DeviceName
from duofold.scene.in_memory import is_in_memory, parse_input

CANVASES = {
    "720p": (1280, 720),
    "1080p": (1920, 1080),
    "4k": (3840, 2160),
    "square": (1080, 1080),
    "portrait": (1080, 1350),
    "story": (1080, 1920),
}
SMALLEST_SIDE = 16
LARGEST_SIDE = 8192
TRANSPARENT = "transparent"
_BYTES = {"": 1, "k": 10**3, "m": 10**6, "g": 10**9, "ki": 2**10, "mi": 2**20, "gi": 2**30}


def parse_name(value: Any) -> Any:
    return value.strip().lower() if isinstance(value, str) else value


def parse_device(value: Any) -> Any:
    """A listed device's name, however it is spaced, or a file's path. The file is not opened."""
    if isinstance(value, Path):
        return value
    if isinstance(value, str):
        for name in get_args(DeviceName):
            if re.sub(r"[-_ ]", "", parse_name(value)) == name.replace("-", ""):
                return name
        if re.search(r"(?i)[/\\]|\.[a-z]\w*$", value):
            return Path(value)
    raise ValueError(f"give one of {', '.join(get_args(DeviceName))}, or a .toml file")


def parse_size(value: Any) -> Any:
    if not isinstance(value, str):
        return value
    text = parse_name(value)
    if text in CANVASES:
        return CANVASES[text]
    if sides := re.fullmatch(r"(\d+)\s*[x×*]\s*(\d+)", text):
        return int(sides[1]), int(sides[2])
    raise ValueError(f"give WIDTHxHEIGHT or one of {', '.join(CANVASES)}")


def check_size(size: tuple[int, int]) -> tuple[int, int]:
    if min(size) < SMALLEST_SIDE or max(size) > LARGEST_SIDE:
        raise ValueError(f"each side must be from {SMALLEST_SIDE} to {LARGEST_SIDE} pixels")
    return size


def parse_turn(value: Any) -> Any:
    return int(value) if isinstance(value, str) and re.fullmatch(r"\s*\d{1,3}\s*", value) else value


def parse_point(value: Any) -> Any:
    return _numbers(value, 3, "give three numbers, X,Y,Z, in millimetres")


def parse_rectangle(value: Any) -> Any:
    return _numbers(value, 4, "give four numbers, X,Y,W,H, in the picture's own pixels")


def check_rectangle(rectangle: tuple[float, ...]) -> tuple[float, ...]:
    if min(rectangle[2:]) < 1:
        raise ValueError("its width and height must each be a pixel or more")
    return rectangle


def parse_span(value: Any) -> Any:
    return _numbers(value, 2, "give two times, FROM,TO, in seconds")


def check_span(span: tuple[float, float]) -> tuple[float, float]:
    if span[1] <= span[0]:
        raise ValueError("it must end after it starts")
    return span


def parse_time(value: Any) -> Any:
    """Seconds, or minutes and seconds as a player shows them: 1:05.5."""
    clock = re.fullmatch(r"(\d{1,3}):([0-5]\d(?:\.\d+)?)", value) if isinstance(value, str) else None
    return 60 * int(clock[1]) + float(clock[2]) if clock else value


def parse_start(value: Any) -> Any:
    if (name := parse_name(value)) == "open":
        return name
    try:
        return float(value)
    except TypeError, ValueError, OverflowError:
        raise ValueError("give a time in seconds, or 'open'") from None


def parse_text(value: Any) -> Any:
    """A title such as 2027 or 2027-03-01 may be typed without quotes."""
    return str(value) if type(value) in (int, float, datetime.date) else value


def parse_font(value: Any) -> Any:
    is_file = isinstance(value, str) and Path(value).suffix.lower() in (
        ".ttf",
        ".otf",
        ".ttc",
        ".otc",
        ".woff",
        ".woff2",
    )
    return Path(value) if is_file else value


def parse_colour(value: Any) -> Any:
    try:
        (colour,) = colours(value)
    except ValueError, AttributeError:
        raise ValueError("give one opaque colour, such as #1d1d1f or white") from None
    return "#{:02x}{:02x}{:02x}".format(*colour)


def parse_place(value: Any) -> Any:
    return "centre" if (name := parse_name(value)) == "center" else name


def _numbers(value: Any, count: int, remedy: str) -> Any:
    parts = re.split(r"[,\s]+", value.strip("()[] ")) if isinstance(value, str) else value
    if isinstance(parts, list | tuple) and len(parts) != count:
        raise ValueError(remedy)
    return parts


def parse_bytes(value: Any) -> Any:
    if not isinstance(value, str):
        return value
    if amount := re.fullmatch(r"(\d{1,15}(?:\.\d+)?)\s*([kmg]i?|)b?", parse_name(value)):
        return int(float(amount[1]) * _BYTES[amount[2]])
    raise ValueError("give a size such as 10MB or 500KB")


def parse_background(value: Any) -> Any:
    """A picture, `transparent`, or colours joined by `..`, each rewritten as #rrggbb."""
    if isinstance(value, Path) or is_in_memory(value):
        return parse_input(value)
    if not isinstance(value, str):
        raise ValueError("give it as text, such as '#f2f2f5', or as a path")
    if parse_name(value) == TRANSPARENT:
        return TRANSPARENT
    try:
        return "..".join("#{:02x}{:02x}{:02x}".format(*colour) for colour in colours(value))
    except ValueError:
        names_a_file = re.search(r"[/\\]|[^.]\.\w+$", value)  # a separator, or an extension
        if value.strip().startswith("#") or not names_a_file:
            raise ValueError(
                "give an opaque colour (#f2f2f5, white), a gradient (#fff..#ccd), a picture file or 'transparent'"
            ) from None
        return Path(value)


def colours(text: str) -> list[tuple[int, ...]]:
    """The RGB stops of a colour or gradient, from the top down."""
    stops = [re.sub(r"^(?=([0-9a-f]{3}){1,2}$)", "#", parse_name(stop)) for stop in text.split("..")]
    parsed = [ImageColor.getrgb(stop) for stop in stops]
    if any(stop[3:] not in ((), (255,)) or max(stop) > 255 for stop in parsed):
        raise ValueError(f"{text!r} is not an opaque colour")
    return [stop[:3] for stop in parsed]
