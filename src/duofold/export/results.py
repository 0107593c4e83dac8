"""What `render` returns."""

from dataclasses import dataclass
from pathlib import Path

from duofold.export.notebook import figures
from duofold.media.outputs.targets import STREAM
from duofold.scene.in_memory import Input


@dataclass(frozen=True)
class Rendered:
    """`seconds` is how long the work took, and `duration` how long the film plays."""

    output: Path
    frames: int
    seconds: float
    duration: float
    renderer: str
    blur_stack_bytes: int

    def _repr_html_(self) -> str | None:
        return figures([self.output]) if self.output != STREAM else None


@dataclass(frozen=True)
class Failure:
    """`output` was not written."""

    picture: Input | None
    error: str
    variant: str | None = None
    output: Path | None = None


@dataclass(frozen=True)
class Batch:
    """One film for each picture or variant, in the folder `output`. One that failed did not stop the others."""

    output: Path
    frames: int
    seconds: float
    films: list[Rendered]
    failures: list[Failure]

    def _repr_html_(self) -> str:
        return figures((film.output for film in self.films), (failure.error for failure in self.failures))
