"""Turn a screenshot or screen recording into a film of a foldable phone opening."""

from duofold.errors import DuofoldError, DuofoldWarning

# Lazily, so that `duofold --help` loads no numerical library.
lazy from duofold.analysis.calibrate.calibration import calibrate
lazy from duofold.analysis.calibrate.verdict import PoorFitError
lazy from duofold.analysis.compare.comparison import compare
lazy from duofold.analysis.extract import extract
lazy from duofold.analysis.recover import recover
lazy from duofold.api import frames, render, still
lazy from duofold.export.results import Batch, Rendered
lazy from duofold.film import Film
lazy from duofold.health.checkup import check
lazy from duofold.scene.scene import Scene
lazy from duofold.web.studio.server import studio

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
