"""An OpenGL context with no window: on a GPU where there is one, else on Mesa's llvmpipe."""

import ctypes
import os
import sys
import threading
from collections.abc import Callable
from contextlib import nullcontext
from itertools import count

import moderngl

from duofold.errors import DuofoldError
from duofold.graphics.glsl import BINDINGS, program_sources

INSTALL_DRIVER = "sudo apt-get install -y libegl1 libgl1 libgl1-mesa-dri"
_SOFTWARE = ("llvmpipe", "softpipe", "swrast", "software")
_this_thread = threading.local()


class Driver:
    """A context and the programs compiled on it. It belongs to the thread that made it."""

    def __init__(self) -> None:
        self.gl = _best_context()
        self._discarded: list[moderngl.Buffer] = []
        self.make_current()
        self.name: str = self.gl.info["GL_RENDERER"]
        self.is_software = _is_software(self.name)
        # Unless a query runs, llvmpipe drops all that came before an opaque tile, and its prefetch with the rest.
        self.drawing_everything = self.gl.query(time=True) if self.is_software else nullcontext()
        self._functions: dict[str, Callable[..., int | None]] = {}
        self._programs: dict[str, moderngl.Program] = {}

    def make_current(self) -> None:
        """The calling program may have contexts of its own."""
        self.gl.__enter__()  # type: ignore[no-untyped-call]
        while self._discarded:
            self._discarded.pop().release()

    def discard(self, buffer: moderngl.Buffer) -> None:
        """Have `buffer` released on the driver's own thread. Any thread may call this."""
        self._discarded.append(buffer)

    def call(self, name: str, *arguments: object) -> int | None:
        """One of the few OpenGL functions that moderngl leaves out. The result is for those that return an address."""
        if name not in self._functions:
            self._functions[name] = ctypes.CFUNCTYPE(ctypes.c_void_p)(self.gl.mglo._context.load(name))
        return self._functions[name](*arguments)

    def let_threads_run(self) -> None:
        """Wait here for a software driver: moderngl would hold the GIL while it waited, and ctypes does not."""
        if self.is_software:
            self.call("glFinish")

    def program(self, name: str) -> moderngl.Program:
        if name not in self._programs:
            vertex, fragment = program_sources(name)
            program = self._programs[name] = self.gl.program(vertex, fragment)
            for block, binding in BINDINGS.items():
                if isinstance(member := program.get(block, None), moderngl.UniformBlock):
                    member.binding = binding
        return self._programs[name]

    def __del__(self) -> None:
        if hasattr(self, "gl") and not sys.is_finalizing():
            self.gl.release()


def driver() -> Driver:
    """This thread's driver, started on first use and kept, so that a batch compiles its shaders once."""
    if not hasattr(_this_thread, "driver"):
        _this_thread.driver = Driver()
    found: Driver = _this_thread.driver
    return found


def _is_software(name: str) -> bool:
    return any(word in name.lower() for word in _SOFTWARE)


def _best_context() -> moderngl.Context:
    if sys.platform == "linux":
        return _best_egl_context()
    try:
        return moderngl.create_context(require=330, standalone=True)
    except Exception as error:  # moderngl raises nothing more specific
        raise DuofoldError(f"OpenGL 3.3 is not available ({error}); install the graphics card's driver") from None


def _best_egl_context() -> moderngl.Context:
    """EGL lists its devices in no useful order, so try each until one is hardware."""
    # llvmpipe's default texture filter rounds to 8 bits at each step, and strays by two levels on text.
    os.environ.setdefault("GALLIVM_PERF", "no_aos_sampling")
    software, reason = None, ""
    for index in count():
        settings = {"backend": "egl", "device_index": index, "libgl": "libGL.so.1", "libegl": "libEGL.so.1"}
        try:
            context = moderngl.create_context(require=330, standalone=True, **settings)  # type: ignore[arg-type]
        except Exception as error:  # moderngl raises nothing more specific
            reason = reason or str(error)
            if "requested device index" in str(error) or index == 15:
                break
            continue
        if not _is_software(context.info["GL_RENDERER"]):
            if software:
                software.release()
            return context
        software = software or context
    if software is None:
        raise DuofoldError(f"no OpenGL driver was found ({reason}). Install one with:\n{INSTALL_DRIVER}")
    return software
