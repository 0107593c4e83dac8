"""What a comparison returns: the scores of each frame, of each candidate, and of the whole."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from duofold.analysis.clips import Span
from duofold.analysis.compare.alignment import Alignment, Overlay
from duofold.analysis.metrics import Scores, difference, time_weights

WORST_FRAMES = 3
WORST_SPACING = 0.05  # of the span, so that the worst frames are not one moment three times
WIPE_FRAMES = 13


class FrameScore(NamedTuple):
    time_s: float
    scores: Scores
    alignment: Alignment
    coverage: float


class ScoredOverlay(NamedTuple):
    """A frame's scores together with its pixels. Only the few that the report shows are kept."""

    time_s: float
    scores: Scores
    overlay: Overlay
    coverage: float  # the fraction of the candidate's own frame that its mask covers

    @property
    def error_map(self) -> np.ndarray:
        """The mean channel error of each pixel in `overlay.box`, and zero outside both masks."""
        union = self.overlay.reference_mask | self.overlay.candidate_mask
        return np.asarray(difference(self.overlay.reference, self.overlay.candidate).mean(axis=0) * union)


@dataclass
class CandidateResult:
    """One candidate's result: every frame's scores, and the frames that the report shows.

    `worst` has the highest MAEs, `worst_outline` the lowest IoU, and `wipe` is evenly spaced. `blank_times` are those
    at which only the reference shows a device. `extra_s` is how much longer it runs: 0 if the lengths agree.
    """

    name: str
    frames: list[FrameScore] = field(default_factory=list)
    worst: list[ScoredOverlay] = field(default_factory=list)
    worst_outline: ScoredOverlay = field(init=False)
    wipe: list[ScoredOverlay] = field(default_factory=list)
    blank_times: list[float] = field(default_factory=list)
    extra_s: float = 0.0

    @property
    def scores(self) -> Scores:
        weights = time_weights([frame.time_s for frame in self.frames])
        return Scores(*(weights @ np.array([frame.scores for frame in self.frames])).round(6).tolist())

    @property
    def defects(self) -> list[str]:
        """What is wrong that the mean scores would hide."""
        found = []
        if times := self.blank_times:
            where = f"{len(times)} frames, from {times[0]:.2f} s to" if len(times) > 1 else "1 frame, at"
            found.append(f"{self.name}: blank in {where} {times[-1]:.2f} s")
        if self.extra_s:
            how = "longer" if self.extra_s > 0 else "shorter"
            found.append(f"{self.name}: {abs(self.extra_s):.2f} s {how} than the reference; --end compares a part")
        return found

    def summary(self) -> dict[str, Any]:
        return {"name": self.name} | self.scores._asdict() | {"blank_times": self.blank_times, "extra_s": self.extra_s}

    def add(self, scored: ScoredOverlay, span: Span) -> None:
        if not self.frames or scored.scores.iou < self.worst_outline.scores.iou:
            self.worst_outline = scored
        self.frames.append(FrameScore(scored.time_s, scored.scores, scored.overlay.alignment, scored.coverage))
        position = span.fraction(scored.time_s)
        if not self.wipe or int(position * WIPE_FRAMES) > int(span.fraction(self.wipe[-1].time_s) * WIPE_FRAMES):
            self.wipe.append(scored)
        near = [other for other in self.worst if position - span.fraction(other.time_s) < WORST_SPACING]
        apart = [other for other in self.worst if position - span.fraction(other.time_s) >= WORST_SPACING]
        peaks = [*apart, max([*near, scored], key=lambda other: other.scores.mae)]
        self.worst = sorted(peaks, key=lambda other: -other.scores.mae)[:WORST_FRAMES]


@dataclass(frozen=True)
class Comparison:
    """`iou`, `mae`, `rmse`, `psnr` and `mae_overlap` are the first candidate's. `failures` lists the gates missed."""

    iou: float
    mae: float
    rmse: float
    psnr: float
    mae_overlap: float
    frames: int
    candidates: list[CandidateResult]
    failures: list[str]
    provenance: dict[str, Any]

    def summary(self) -> dict[str, Any]:
        return self.candidates[0].scores._asdict() | {
            "frames": self.frames,
            "candidates": [result.summary() for result in self.candidates],
            "failures": self.failures,
        }
