"""Handing freed memory back to the system."""

import ctypes
import sys

from duofold.graphics.context import free_unused


def return_freed_memory() -> None:
    """glibc keeps large blocks for reuse. A zoom frees a new size at each step, which nothing would use again."""
    free_unused()
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)
