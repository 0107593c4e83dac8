from types import SimpleNamespace

import moderngl
import pytest

from duofold import DuofoldError
from duofold.graphics import context


def devices(monkeypatch, *names):
    def create(device_index, **_):
        if device_index >= len(names):
            raise Exception(f"requested device index {device_index}, but found {len(names)} devices")
        if names[device_index] is None:
            raise Exception("eglInitialize failed (0x3001)")
        return SimpleNamespace(info={"GL_RENDERER": names[device_index]}, release=lambda: None)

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
