"""The colours of the frame and the back."""

from typing import Any

from duofold.model.device import FINISHES, Finish
from duofold.scene.values import colours, parse_name


def parse_finish(value: Any) -> Any:
    """A finish's name, or a colour rewritten as #rrggbb."""
    if (name := parse_name(value)) in tuple(FINISHES):
        return name
    try:
        (colour,) = colours(name if isinstance(name, str) else "")
    except ValueError:
        raise ValueError(f"give {', '.join(FINISHES)} or an opaque colour, such as '#c8602c'") from None
    return "#{:02x}{:02x}{:02x}".format(*colour)


def finish_of(name: str) -> Finish:
    return FINISHES.get(name) or Finish(frame=name, back=name)
