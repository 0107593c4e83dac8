import multiprocessing
import os
import subprocess
import sys
import threading
from types import SimpleNamespace

import moderngl
import numpy as np
import pytest
from drawing import still
from waiting import DEADLINE_S

from duofold import DuofoldError
from duofold.devices import DUO
from duofold.graphics import context
from duofold.graphics.draws import all_draws


def devices(monkeypatch, *names):
    def create(device_index, **_):
        if device_index >= len(names):
            raise Exception(f"requested device index {device_index}, but found {len(names)} devices")
        if names[device_index] is None:
            raise Exception("eglInitialize failed (0x3001)")
        made = SimpleNamespace(info={"GL_RENDERER": names[device_index]}, release=lambda: None, __enter__=lambda: made)
        return made

    monkeypatch.setattr(moderngl, "create_context", create)


@pytest.mark.parametrize(
    ("names", "chosen"),
    [(("llvmpipe (LLVM 15)", None, "Radeon"), "Radeon"), ((None, "llvmpipe"), "llvmpipe"), (("Arc", "Radeon"), "Arc")],
)
def test_hardware_is_chosen_wherever_egl_lists_it(monkeypatch, names, chosen):
    devices(monkeypatch, *names)
    assert context._best_egl_context().info["GL_RENDERER"] == chosen


def test_with_no_driver_the_message_says_how_to_install_one(monkeypatch):
    devices(monkeypatch)
    with pytest.raises(DuofoldError, match="apt-get install -y libegl1"):
        context._best_egl_context()


HOST = """
import os, sys, duofold, moderngl
host = moderngl.create_context(standalone=True, **({"backend": "egl"} if sys.platform == "linux" else {}))
target = host.simple_framebuffer((2, 2))
list(duofold.frames(sys.argv[1], size=(32, 32), fold=40))
target.clear(0, 1, 0)
print(target.read()[:3].hex(), moderngl.get_context() is host, "GALLIVM_PERF" in os.environ)
"""


@pytest.mark.slow
def test_the_host_keeps_its_context_and_environment(white_picture):
    environment = {name: value for name, value in os.environ.items() if name != "GALLIVM_PERF"}
    printed = subprocess.check_output([sys.executable, "-c", HOST, white_picture], env=environment, timeout=DEADLINE_S)
    assert printed.split() == [b"00ff00", b"True", b"False"]


def test_threads_share_the_one_context(white_picture, monkeypatch):
    expected, drawn = still(white_picture, size=(64, 48), fold=40), []
    monkeypatch.delattr(moderngl, "create_context")
    draw = lambda: drawn.append(still(white_picture, size=(64, 48), fold=40))  # noqa: E731
    threads = [threading.Thread(target=draw) for _ in range(4)]
    for step in ("start", "join"):
        for thread in threads:
            getattr(thread, step)()
    assert np.array_equal(drawn, [expected] * 4)


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux forks by default")
def test_a_forked_worker_fails_at_once_and_names_spawn(white_picture):
    options = {"size": (32, 32), "fold": 40}
    still(white_picture, **options)
    with multiprocessing.get_context("fork").Pool(1) as pool, pytest.raises(DuofoldError, match="spawn"):
        pool.apply_async(still, (white_picture,), options).get(timeout=DEADLINE_S)


def test_an_opengl_error_is_never_ignored(white_picture):
    context.on_gl_thread(lambda: context.driver().call("glEnable", 1))()
    with pytest.raises(DuofoldError, match="GL_INVALID_ENUM"):
        still(white_picture, size=(32, 32), fold=40)


def test_moderngls_private_loader_is_where_we_take_it_from():
    assert context.on_gl_thread(lambda: context.driver().gl.mglo._context.load("glMapBufferRange"))()


def test_compiled_text_is_ascii():
    assert all(text.isascii() for draw in all_draws(DUO) for text in draw.program.sources(DUO))
