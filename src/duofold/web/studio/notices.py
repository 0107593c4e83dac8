"""Warnings for the page. The studio's threads each collect their own, which `warnings.catch_warnings` cannot do."""

import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from duofold.errors import DuofoldWarning

_this_thread = threading.local()


@contextmanager
def routed() -> Iterator[None]:
    """While this lasts, a thread that is `collecting` takes duofold's warnings, however often they come."""
    with warnings.catch_warnings():
        warnings.simplefilter("always", DuofoldWarning)
        show = warnings.showwarning

        def route(message: Warning | str, *details: Any, **more: Any) -> None:
            notices = getattr(_this_thread, "notices", None)
            if notices is None or not isinstance(message, DuofoldWarning):
                show(message, *details, **more)
            elif str(message) not in notices:
                notices.append(str(message))

        warnings.showwarning = route
        yield


@contextmanager
def collecting(notices: list[str]) -> Iterator[None]:
    _this_thread.notices = notices
    try:
        yield
    finally:
        _this_thread.notices = None
