"""Skia, and the parts of it that reach into the system, each loaded once and only when it is needed."""

import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path

from duofold.errors import DuofoldError

try:
    import skia
except ImportError as error:
    raise DuofoldError(
        f"cannot load Skia, which draws text ({error}); on Debian or Ubuntu install libegl1, libgl1 and libexpat1, "
        "and on Windows the latest Visual C++ Redistributable"
    ) from None

__all__ = ["file_fonts", "skia", "system_fonts", "unicode_data"]
_redirecting = threading.Lock()  # or one thread could save, and later restore, what another had put in place


@cache
def file_fonts() -> skia.FontMgr:
    """Opens font files with FreeType on every platform, and does not scan the system's fonts."""
    return skia.FontMgr.New_Custom_Empty()


@cache
def system_fonts() -> skia.FontMgr:
    with _quiet_stderr():  # the Linux wheel's fontconfig warns of elements in newer configuration files
        return skia.FontMgr.RefDefault()


@cache
def unicode_data() -> skia.Unicode:
    with _quiet_stderr():  # on Windows, Skia reports its ICU data missing and then finds it in site-packages
        data = skia.Unicode.ICU_Make()
    if data is None:  # Skia would abort the process
        raise DuofoldError("Skia cannot find icudtl.dat, which belongs beside its module; reinstall skia-python")
    return data


@contextmanager
def _quiet_stderr() -> Iterator[None]:
    """Discard what C libraries write to standard error."""
    with _redirecting:
        saved = os.dup(2)
        try:
            with Path(os.devnull).open("wb") as sink:
                os.dup2(sink.fileno(), 2)
            yield
        finally:
            os.dup2(saved, 2)
            os.close(saved)
