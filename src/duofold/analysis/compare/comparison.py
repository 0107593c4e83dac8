"""`compare`: how close videos or scenes come to a reference, frame by frame."""

import warnings
from collections.abc import Collection, Iterator, Sequence
from contextlib import ExitStack
from math import inf, isfinite
from pathlib import Path

import numpy as np

from duofold.analysis.clips import FrameConverter, Progress, Span, open_video, paths_among, report_progress
from duofold.analysis.compare.alignment import best_alignment, overlay
from duofold.analysis.compare.candidates import Candidate, Source, is_scene, open_candidate
from duofold.analysis.compare.defects import Coverage, blank_times, extra_length
from duofold.analysis.compare.report import FILE_NAMES, write_report
from duofold.analysis.compare.results import CandidateResult, Comparison, ScoredOverlay
from duofold.analysis.masks import THRESHOLD, WORKING_SIZE, Planes, background_colour, fit_within, segment
from duofold.analysis.provenance import describe, versions
from duofold.errors import DuofoldError, DuofoldWarning
from duofold.media.cores import CORES
from duofold.media.outputs.pipeline import overlap
from duofold.media.outputs.targets import Folder

MAX_CANDIDATES = 8
FULL_FRAME = 0.95  # a mask that covers this much has found no background


def compare(
    reference: Path | str,
    *candidates: Source,
    output: Path | str | None = None,
    picture: Path | str | None = None,
    device: Path | str | None = None,
    start: float | None = None,
    end: float | None = None,
    min_iou: float | None = None,
    max_mae: float | None = None,
    progress: Progress = None,
) -> Comparison:
    """Score each candidate, a video or a scene showing `picture` on `device`, at the decoded timestamps of `reference`.

    `output` is a folder for the report. A missed `min_iou` or `max_mae` is listed in `failures`, and raises nothing.
    With either gate, so are blank frames and a length that differs; without one, they are warnings.
    """
    changes = {name: value for name, value in (("picture", picture), ("device", device)) if value is not None}
    _check_options(candidates, changes, min_iou, max_mae)
    with ExitStack() as stack:
        recording = stack.enter_context(open_video(reference))
        span = Span.of(recording, start, end)
        opened = [open_candidate(source, name, changes, span, stack) for source, name in _named(candidates)]
        inputs = paths_among(reference, *(path for candidate in opened for path in candidate.files.values()))
        target = None if output is None else Folder(output, FILE_NAMES, inputs)
        converter = FrameConverter(recording, fit_within(recording.size))
        results = [CandidateResult(candidate.name) for candidate in opened]
        coverage: Coverage = []

        def frames() -> Iterator[tuple[float, Planes, list[Planes]]]:
            for time_s, frame in span.frames(recording):
                planes = converter(frame)
                background = tuple(background_colour(planes).round().tolist())
                yield time_s, planes, [candidate.frame(time_s, background) for candidate in opened]

        def collect(measured: tuple[float, list[ScoredOverlay]]) -> None:
            for result, scored in zip(results, measured[1], strict=True):
                result.add(scored, span)
            coverage.append((scored.time_s, measured[0]))
            report_progress(progress, span.fraction(scored.time_s))

        overlap(frames(), lambda job: _measure(*job), then=collect, threads=min(CORES, 4))
        _check_masks(reference, [covered for _, covered in coverage])
        for candidate, result in zip(opened, results, strict=True):
            _find_defects(candidate, result, coverage, span, inf if end is None else end)

    failures = [failure for result in results for failure in _missed_gates(result, min_iou, max_mae)]
    for defect in (defect for result in results for defect in result.defects):
        if min_iou is None and max_mae is None:
            warnings.warn(defect, DuofoldWarning, stacklevel=2)
        else:
            failures.append(defect)
    settings = {"start": span.start_s, "end": span.end_s, "min_iou": min_iou, "max_mae": max_mae}
    provenance = {
        "reference": describe(Path(reference)),
        "candidates": [{"name": candidate.name} | candidate.provenance() for candidate in opened],
        "settings": settings | {"fit_within": WORKING_SIZE, "size": converter.size, "mask_threshold": THRESHOLD},
        "versions": versions(),
    }
    comparison = Comparison(*results[0].scores, len(coverage), results, failures, provenance)
    if target:
        with target.staged() as folder:
            write_report(folder, comparison)
    return comparison


def _measure(time_s: float, reference: Planes, candidates: list[Planes]) -> tuple[float, list[ScoredOverlay]]:
    """The fraction of the reference that its mask covers, and each candidate aligned with it and scored."""
    masked, overlays = segment(reference), []
    for planes in candidates:
        candidate = segment(planes)
        pair = overlay(masked, candidate, best_alignment(masked, candidate))
        overlays.append(ScoredOverlay(time_s, pair.score(), pair, candidate.coverage))
    return masked.coverage, overlays


def _find_defects(candidate: Candidate, result: CandidateResult, reference: Coverage, span: Span, end_s: float) -> None:
    """`end_s` is the end that the user asked for, past which the candidate may do as it likes."""
    sampled = [(frame.time_s, frame.coverage) for frame in result.frames]
    result.blank_times = blank_times(reference, sampled + candidate.unsampled())
    if candidate.length_s is not None:
        # A scene ends at its last frame's timestamp, and a video once its last frame has been shown.
        earliest_s = sampled[-1][0] if candidate.scene else span.end_s
        result.extra_s = extra_length(min(candidate.length_s, end_s), earliest_s, span.end_s)


def _check_options(
    candidates: Sequence[Source], changes: Collection[str], min_iou: float | None, max_mae: float | None
) -> None:
    if not 1 <= len(candidates) <= MAX_CANDIDATES:
        raise DuofoldError(f"give 1 to {MAX_CANDIDATES} candidates after the reference, each a video or a scene file")
    if changes and not any(map(is_scene, candidates)):
        raise DuofoldError(
            f"a {min(changes)} is for a scene file to show, and no candidate is one (.toml); leave it out"
        )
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
    blank = f"no device stands out in {coverage.count(0)} frames of {reference}; leave them out with --start or --end"
    full = f"the mask fills {reference}, whose background is not plain, so IoU says little"
    if np.median(coverage) > FULL_FRAME or 0 in coverage:
        warnings.warn(blank if 0 in coverage else full, DuofoldWarning, stacklevel=3)


def _named(candidates: Sequence[Source]) -> Iterator[tuple[Source, str]]:
    """File names, with folders where two would be alike, and numbers where they still are."""
    names = [f"scene {n}" if not isinstance(c, str | Path) else Path(c).name for n, c in enumerate(candidates, 1)]
    names = [str(c) if names.count(name) > 1 else name for c, name in zip(candidates, names, strict=True)]
    names = [f"{name} ({n})" if names.count(name) > 1 else name for n, name in enumerate(names, 1)]
    return zip(candidates, names, strict=True)


def _missed_gates(result: CandidateResult, min_iou: float | None, max_mae: float | None) -> Iterator[str]:
    scores = result.scores
    if min_iou is not None and scores.iou < min_iou:
        yield f"{result.name}: IoU {scores.iou:g} is below {min_iou:g}"
    if max_mae is not None and scores.mae > max_mae:
        yield f"{result.name}: MAE {scores.mae:g} is above {max_mae:g}"
