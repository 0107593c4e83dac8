"""`compare`: how close videos or scenes come to a reference, frame by frame."""

import warnings
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field
from math import isfinite
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from duofold.analysis.clips import FrameConverter, Progress, Span, open_video, paths_among, report_progress
from duofold.analysis.compare.alignment import Alignment, Overlay, overlay
from duofold.analysis.compare.candidates import Source, is_scene, open_candidate
from duofold.analysis.masks import THRESHOLD, WORKING_SIZE, MaskedFrame, Planes, background_colour, fit_within, segment
from duofold.analysis.metrics import Scores, difference, iou, score, time_weights
from duofold.analysis.provenance import describe, versions
from duofold.errors import DuofoldError, DuofoldWarning
from duofold.media.outputs.pipeline import overlap
from duofold.media.outputs.staging import check_target

MOST_CANDIDATES = 8
WORST_FRAMES = 3
WORST_APART = 0.05  # of the span, so that the worst frames are not one moment three times
WIPE_FRAMES = 13
IN_PLACE_IOU = 0.9  # a candidate that overlaps its reference so far is also tried where it is
FULL_FRAME = 0.95  # a mask that covers this much has found no background


class FrameScore(NamedTuple):
    time_s: float
    scores: Scores
    alignment: Alignment


class ScoredOverlay(NamedTuple):
    """A frame that is kept to be looked at."""

    time_s: float
    scores: Scores
    overlay: Overlay

    @property
    def error_map(self) -> np.ndarray:
        """The mean channel error of each pixel in `overlay.box`, and zero outside both masks."""
        union = self.overlay.reference_mask | self.overlay.candidate_mask
        return np.asarray(difference(self.overlay.reference, self.overlay.candidate).mean(axis=0) * union)


@dataclass
class CandidateResult:
    """One candidate's result: every frame's scores, its worst frames by MAE, and frames spread over the span."""

    name: str
    frames: list[FrameScore] = field(default_factory=list)
    worst: list[ScoredOverlay] = field(default_factory=list)
    spread: list[ScoredOverlay] = field(default_factory=list)

    @property
    def scores(self) -> Scores:
        weights = time_weights([frame.time_s for frame in self.frames])
        return Scores(*(weights @ np.array([frame.scores for frame in self.frames])).round(6).tolist())

    def add(self, exhibit: ScoredOverlay, span: Span) -> None:
        self.frames.append(FrameScore(exhibit.time_s, exhibit.scores, exhibit.overlay.alignment))
        share = span.fraction(exhibit.time_s)
        if not self.spread or int(share * WIPE_FRAMES) > int(span.fraction(self.spread[-1].time_s) * WIPE_FRAMES):
            self.spread.append(exhibit)
        near = [other for other in self.worst if share - span.fraction(other.time_s) < WORST_APART]
        apart = [other for other in self.worst if share - span.fraction(other.time_s) >= WORST_APART]
        rivals = [*apart, max([*near, exhibit], key=lambda other: other.scores.mae)]
        self.worst = sorted(rivals, key=lambda other: -other.scores.mae)[:WORST_FRAMES]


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
            "candidates": [{"name": standing.name} | standing.scores._asdict() for standing in self.candidates],
            "failures": self.failures,
        }


def compare(
    reference: Path | str,
    *candidates: Source,
    output: Path | str | None = None,
    picture: Path | str | None = None,
    start: float | None = None,
    end: float | None = None,
    min_iou: float | None = None,
    max_mae: float | None = None,
    progress: Progress = None,
) -> Comparison:
    """Score each candidate, a video or a scene showing `picture`, at the decoded timestamps of `reference`.

    `output` is a folder for the report. A missed `min_iou` or `max_mae` is listed in `failures`, and raises nothing.
    """
    _check_options(candidates, picture, min_iou, max_mae)
    with ExitStack() as opened:
        recording = opened.enter_context(open_video(reference))
        span = Span.of(recording, start, end)
        rivals = [
            open_candidate(source, name, picture, opened)
            for source, name in zip(candidates, _names(candidates), strict=True)
        ]
        if output is not None:
            inputs = paths_among(reference, *(path for rival in rivals for path in rival.files.values()))
            check_target(Path(output), inputs, folder=True)
        converter = FrameConverter(recording, fit_within(recording.size))
        standings = [CandidateResult(rival.name) for rival in rivals]
        coverage: list[float] = []

        def frames() -> Iterator[tuple[float, Planes, list[Planes]]]:
            for time_s, frame in span.frames(recording):
                planes = converter(frame)
                background = tuple(background_colour(planes).round().tolist())
                yield time_s, planes, [rival.frame(time_s, background) for rival in rivals]

        def keep(result: tuple[float, list[ScoredOverlay]]) -> None:
            coverage.append(result[0])
            for standing, exhibit in zip(standings, result[1], strict=True):
                standing.add(exhibit, span)
            report_progress(progress, span.fraction(result[1][0].time_s))

        overlap(frames(), lambda job: _measure(*job), then=keep, parallel=True)

    _check_masks(reference, coverage)
    for rival in rivals:
        rival.warn_if_over(standings[0].frames[-1].time_s)
    settings = {"start": span.start_s, "end": span.end_s, "min_iou": min_iou, "max_mae": max_mae}
    provenance = {
        "reference": describe(recording.path),
        "candidates": [{"name": rival.name} | rival.provenance() for rival in rivals],
        "settings": settings | {"fit_within": WORKING_SIZE, "size": converter.size, "mask_threshold": THRESHOLD},
        "versions": versions(),
    }
    failures = [failure for standing in standings for failure in _gate(standing, min_iou, max_mae)]
    result = Comparison(*standings[0].scores, len(coverage), standings, failures, provenance)
    if output is not None:
        from duofold.analysis.compare.report import write_report

        write_report(Path(output), result)
    return result


def _measure(time_s: float, reference: Planes, candidates: list[Planes]) -> tuple[float, list[ScoredOverlay]]:
    """The share of the reference that its mask covers, and each candidate laid over it."""
    masked, exhibits = segment(reference), []
    for planes in candidates:
        candidate = segment(planes)
        exhibit = _exhibit(time_s, masked, candidate)
        # Where a bezel blends into the background the masks lose different parts, and aligning them spoils a true fit.
        if planes.shape == reference.shape and iou(masked.mask, candidate.mask) > IN_PLACE_IOU:
            unmoved = _exhibit(time_s, masked, candidate, Alignment())
            if unmoved.scores.mae < exhibit.scores.mae and unmoved.scores.mae_overlap < exhibit.scores.mae_overlap:
                exhibit = unmoved
        exhibits.append(exhibit)
    return float(np.count_nonzero(masked.mask) / masked.mask.size), exhibits


def _exhibit(
    time_s: float, reference: MaskedFrame, candidate: MaskedFrame, alignment: Alignment | None = None
) -> ScoredOverlay:
    laid = overlay(reference, candidate, 6, alignment)
    return ScoredOverlay(time_s, score(laid.reference, laid.candidate, laid.reference_mask, laid.candidate_mask), laid)


def _check_options(
    candidates: Sequence[Source], picture: Path | str | None, min_iou: float | None, max_mae: float | None
) -> None:
    if not 1 <= len(candidates) <= MOST_CANDIDATES:
        raise DuofoldError(f"give 1 to {MOST_CANDIDATES} candidates after the reference, each a video or a scene file")
    if picture is not None and not any(map(is_scene, candidates)):
        raise DuofoldError("a picture is for a scene file to show, and no candidate is one (.toml); leave it out")
    if min_iou is not None and not 0 <= min_iou <= 1:
        raise DuofoldError(f"min-iou cannot be {min_iou:g}; give a share from 0 to 1, such as 0.98")
    if max_mae is not None and not (isfinite(max_mae) and max_mae >= 0):
        raise DuofoldError(f"max-mae cannot be {max_mae:g}; give channel levels from 0 to 255")


def _check_masks(reference: Path | str, coverage: list[float]) -> None:
    if not any(coverage):
        raise DuofoldError(
            f"nothing in {reference} lies over {THRESHOLD} levels from its border colour, so there is no device to "
            "compare; give footage of it over a plain background"
        )
    if np.median(coverage) > FULL_FRAME or 0 in coverage:
        blank = (
            f"no device stands out in {coverage.count(0)} frames of {reference}; leave them out with --start or --end"
        )
        full = f"the mask fills {reference}, whose background is not plain, so IoU says little"
        warnings.warn(blank if 0 in coverage else full, DuofoldWarning, stacklevel=3)


def _names(candidates: Sequence[Source]) -> list[str]:
    """File names, with folders where two would be alike, and numbers where they still are."""
    names = [f"scene {n}" if not isinstance(c, str | Path) else Path(c).name for n, c in enumerate(candidates, 1)]
    names = [str(c) if names.count(name) > 1 else name for c, name in zip(candidates, names, strict=True)]
    return [f"{name} ({n})" if names.count(name) > 1 else name for n, name in enumerate(names, 1)]


def _gate(standing: CandidateResult, min_iou: float | None, max_mae: float | None) -> Iterator[str]:
    scores = standing.scores
    if min_iou is not None and scores.iou < min_iou:
        yield f"{standing.name}: IoU {scores.iou:g} is below {min_iou:g}"
    if max_mae is not None and scores.mae > max_mae:
        yield f"{standing.name}: MAE {scores.mae:g} is above {max_mae:g}"
