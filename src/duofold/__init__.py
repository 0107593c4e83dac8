"""Turn a screenshot or screen recording into a film of a foldable phone opening."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from duofold.errors import DuofoldError, DuofoldWarning

if TYPE_CHECKING:
    from duofold.analysis.calibrate.calibration import calibrate
    from duofold.analysis.calibrate.verdict import PoorFitError
    from duofold.analysis.compare.comparison import compare
    from duofold.analysis.extract import extract
    from duofold.analysis.recover import recover
    from duofold.api import frames, render, still
    from duofold.export.results import Batch, Rendered
    from duofold.film import Film
    from duofold.health.checkup import check
    from duofold.scene.scene import Scene
    from duofold.web.studio.server import studio

# Each name is imported on first use, so that `duofold --help` loads no numerical library.
_HOMES = {
    "check": "duofold.health.checkup",
    "calibrate": "duofold.analysis.calibrate.calibration",
    "compare": "duofold.analysis.compare.comparison",
    "extract": "duofold.analysis.extract",
    "PoorFitError": "duofold.analysis.calibrate.verdict",
    "recover": "duofold.analysis.recover",
    "Batch": "duofold.export.results",
    "Film": "duofold.film",
    "Rendered": "duofold.export.results",
    "frames": "duofold.api",
    "render": "duofold.api",
    "Scene": "duofold.scene.scene",
    "still": "duofold.api",
    "studio": "duofold.web.studio.server",
}

__all__ = [
    "Batch",
    "DuofoldError",
    "DuofoldWarning",
    "Film",
    "PoorFitError",
    "Rendered",
    "Scene",
    "calibrate",
    "check",
    "compare",
    "extract",
    "frames",
    "recover",
    "render",
    "still",
    "studio",
]


def __dir__() -> list[str]:
    return __all__


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'duofold' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)
