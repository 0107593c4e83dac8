"""One OpenGL context with no window, on a thread of its own: on a GPU where there is one, else on Mesa's llvmpipe.

A context is current on one thread. With a thread to itself, ours never displaces the calling program's, and any number
of the caller's threads share it. Calls run in the order in which they are submitted, so a caller can prepare the next
frame while the last one is drawn.
"""

import ctypes
import os
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from functools import cache, wraps
from itertools import count

import moderngl
import numpy as np

from duofold.errors import DuofoldError
from duofold.pixels import Pixels

INSTALL_DRIVER = "sudo apt-get install -y libegl1 libgl1 libgl1-mesa-dri"
_SOFTWARE = ("llvmpipe", "softpipe", "swrast", "software")
_TEXTURE_2D, _UNPACK_ROW_LENGTH, _RGBA, _UNSIGNED_BYTE = 0x0DE1, 0x0CF2, 0x1908, 0x1401
_COPY_READ_BUFFER = 0x8F36
_SLOW_FUNCTIONS = {"glFinish", "glMapBufferRange", "glBufferData", "glTexSubImage2D"}  # they wait, allocate or copy

_this_thread = threading.local()


@cache
def _gl_thread() -> tuple[ThreadPoolExecutor, int]:
    """With the id of the process that started it."""
    return ThreadPoolExecutor(1, "duofold-gl", lambda: setattr(_this_thread, "is_gl", True)), os.getpid()


_starting = threading.Lock()


def submit[**P, R](function: Callable[P, R], *arguments: P.args, **keywords: P.kwargs) -> Future[R]:
    """Queue a call on the context's thread."""
    with _starting:
        thread, process = _gl_thread()
    if process != os.getpid():
        raise DuofoldError(
            "OpenGL cannot be used in a process that was forked after a render; "
            'start the workers with multiprocessing.get_context("spawn")'
        )
    return thread.submit(function, *arguments, **keywords)


def on_gl_thread[**P, R](function: Callable[P, R]) -> Callable[P, R]:
    """Calls of `function` run on the context's thread, and the caller waits."""

    @wraps(function)
    def call(*arguments: P.args, **keywords: P.kwargs) -> R:
        if hasattr(_this_thread, "is_gl"):
            return function(*arguments, **keywords)
        return submit(function, *arguments, **keywords).result()

    return call


class Driver:
    """Only its name and flags may be used off the context's thread."""

    def __init__(self) -> None:
        with _isolated():
            self.gl = _best_egl_context() if sys.platform == "linux" else _native_context()
        self.gl.gc_mode = "context_gc"  # objects that any thread drops are queued for `gl.gc`
        self.name: str = self.gl.info["GL_RENDERER"]
        self.is_software, self.is_llvmpipe = _is_software(self.name), "llvmpipe" in self.name
        self._function = cache(self._load)

    def _load(self, name: str) -> Callable[..., int | None]:
        """A quick function keeps the GIL: to get it back, this thread would queue behind every job of a batch."""
        prototype = ctypes.CFUNCTYPE if name in _SLOW_FUNCTIONS else ctypes.PYFUNCTYPE
        return prototype(ctypes.c_void_p)(self.gl.mglo._context.load(name))

    def call(self, name: str, *arguments: object) -> int | None:
        """One of the few OpenGL functions that moderngl leaves out. The result is for those that return an address."""
        return self._function(name)(*arguments)

    def on_buffer(self, buffer: moderngl.Buffer, function: str, *arguments: object) -> int | None:
        """A `call` that takes a buffer's target first. It uses one that nothing else does."""
        self.call("glBindBuffer", _COPY_READ_BUFFER, buffer.glo)
        return self.call(function, _COPY_READ_BUFFER, *arguments)

    def settle(self) -> None:
        """Wait here for llvmpipe to draw: moderngl would hold the GIL while it waited, and ctypes does not."""
        if self.is_llvmpipe:
            self.call("glFinish")

    def check(self) -> None:
        if (error := self.gl.error) == "GL_OUT_OF_MEMORY":
            raise MemoryError
        if error != "GL_NO_ERROR":
            raise DuofoldError(f"{self.name} reported {error}, so its frames cannot be trusted; run duofold check")

    def texture(self, size: tuple[int, int], components: int = 4, dtype: str = "f1") -> moderngl.Texture:
        if max(size) > (largest := self.gl.info["GL_MAX_TEXTURE_SIZE"]):
            raise DuofoldError(f"{self.name} holds pictures of up to {largest} pixels a side; choose a smaller --size")
        texture = self.gl.texture(size, components, dtype=dtype)
        texture.repeat_x = texture.repeat_y = False
        return texture

    def write(self, texture: moderngl.Texture, x: int, y: int, pixels: Pixels) -> None:
        """RGBA `pixels`, whose rows may be padded. moderngl would need a copy without the padding, and hold the GIL."""
        pixels = pixels if pixels.strides[1:] == (4, 1) and pixels.strides[0] > 0 else np.ascontiguousarray(pixels)
        texture.use()
        self.call("glPixelStorei", _UNPACK_ROW_LENGTH, pixels.strides[0] // 4)
        place, address = (x, y, pixels.shape[1], len(pixels)), ctypes.c_void_p(pixels.ctypes.data)
        self.call("glTexSubImage2D", _TEXTURE_2D, 0, *place, _RGBA, _UNSIGNED_BYTE, address)
        self.call("glPixelStorei", _UNPACK_ROW_LENGTH, 0)

    def target(self, size: tuple[int, int], planes: Sequence[int] = (4,), dtype: str = "f1") -> moderngl.Framebuffer:
        """`planes` gives the components of each attachment."""
        return self.gl.framebuffer([self.texture(size, components, dtype) for components in planes])


@on_gl_thread
@cache
def driver() -> Driver:
    """Started on first use and kept, so that a process compiles its shaders once."""
    return Driver()


def free_unused() -> None:
    """Release the OpenGL objects that nothing refers to."""

    def collect() -> None:
        driver().target((1, 1)).use()  # moderngl keeps the framebuffer last used, and binds it again after some calls
        driver().gl.gc()

    with suppress(RuntimeError, DuofoldError):  # the thread is gone at exit, and after a fork
        on_gl_thread(collect)()


@contextmanager
def _isolated() -> Iterator[None]:
    """What a new context needs from the process, or changes in it, lasts for the block alone."""
    default, own_setting = moderngl._store.default_context, "GALLIVM_PERF" in os.environ  # type: ignore[attr-defined]
    # llvmpipe's default texture filter rounds to 8 bits at each step, and strays by two levels on text.
    os.environ.setdefault("GALLIVM_PERF", "no_aos_sampling")
    try:
        yield
    finally:
        moderngl._store.default_context = default  # type: ignore[attr-defined]
        if not own_setting:
            del os.environ["GALLIVM_PERF"]


def _is_software(name: str) -> bool:
    return any(word in name.lower() for word in _SOFTWARE)


def _native_context() -> moderngl.Context:
    try:
        return moderngl.create_context(require=330, standalone=True)
    except Exception as error:  # moderngl raises nothing more specific
        raise DuofoldError(f"OpenGL 3.3 is not available ({error}); install the graphics card's driver") from None


def _best_egl_context() -> moderngl.Context:
    """EGL lists its devices in no useful order, so try each until one is hardware."""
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
            return context.__enter__()  # type: ignore[no-untyped-call, no-any-return]
        software = software or context
    if software is None:
        raise DuofoldError(f"no OpenGL driver was found ({reason}). Install one with:\n{INSTALL_DRIVER}")
    return software.__enter__()  # type: ignore[no-untyped-call, no-any-return]
