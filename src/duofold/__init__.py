"""Turn a screenshot or screen recording into a film of a foldable phone opening."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from duofold.errors import DuofoldError, DuofoldWarning

if TYPE_CHECKING:
    from duofold.analysis.calibration import PoorFitError, calibrate
    from duofold.analysis.comparison import compare
    from duofold.analysis.extraction import extract
    from duofold.analysis.recovery import recover
    from duofold.export import Batch, Rendered, frames, render
    from duofold.film import Film
    from duofold.health.checkup import check
    from duofold.model.scene import Scene
    from duofold.web.server import studio

# Each name is imported on first use, so that `duofold --help` loads no numerical library.
_HOMES = {
    "check": "duofold.health.checkup",
    "calibrate": "duofold.analysis.calibration",
    "compare": "duofold.analysis.comparison",
    "extract": "duofold.analysis.extraction",
    "PoorFitError": "duofold.analysis.calibration",
    "recover": "duofold.analysis.recovery",
    "Batch": "duofold.export",
    "Film": "duofold.film",
    "Rendered": "duofold.export",
    "frames": "duofold.export",
    "render": "duofold.export",
    "Scene": "duofold.model.scene",
    "studio": "duofold.web.server",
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
    "studio",
]


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'duofold' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)
