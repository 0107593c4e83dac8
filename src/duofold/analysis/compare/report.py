"""A comparison as a folder: every frame in CSV and JSON, and one page that needs no other file."""

import csv
import json
from base64 import b64encode
from importlib.resources import files
from io import BytesIO
from pathlib import Path
from typing import Any

import numpy as np
from jinja2 import Environment, StrictUndefined
from PIL import Image

from duofold.analysis.compare import charts
from duofold.analysis.compare.results import WORST_SPACING, CandidateResult, Comparison, ScoredOverlay
from duofold.analysis.masks import Planes, background_colour, inner_boundary, to_image
from duofold.analysis.metrics import time_weights

COLOURS = ("#2f7de1", "#e8710a", "#1e9e6a", "#c2459c", "#8a63d2", "#b08a00", "#d93f3f", "#5f6b7a")
REFERENCE_OUTLINE, CANDIDATE_OUTLINE, SHARED_OUTLINE = "#00d9ff", "#ff3d9a", "#ffffff"
COLOUR_MAP = ((0, 0, 4), (66, 10, 104), (147, 38, 103), (221, 81, 58), (252, 165, 10), (252, 255, 164))
COLOUR_MAP_MAX = 128  # channel levels
FILE_NAMES = r"index\.html|frames\.csv|report\.json"
_MAE_RANKS = ("Highest MAE", "Second highest MAE", "Third highest MAE")
_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def write_report(folder: Path, result: Comparison) -> None:
    rows = {candidate.name: _rows(candidate) for candidate in result.candidates}
    record: dict[str, Any] = result.summary() | {"provenance": result.provenance}
    for entry in record["candidates"]:
        entry["frames"] = rows[entry["name"]]
    (folder / "report.json").write_text(json.dumps(record, indent=1), encoding="utf-8")
    (folder / "index.html").write_text(_page(result), encoding="utf-8", errors="replace")
    with (folder / "frames.csv").open("w", newline="", encoding="utf-8", errors="replace") as file:
        table = csv.writer(file)
        table.writerow(["candidate", *rows[result.candidates[0].name][0]])
        for name, frames in rows.items():
            text = "'" * name.startswith(_FORMULA_STARTS) + name  # or a spreadsheet would run it
            table.writerows([text, *frame.values()] for frame in frames)


def _rows(candidate: CandidateResult) -> list[dict[str, float]]:
    weights = time_weights([frame.time_s for frame in candidate.frames]).tolist()
    return [
        {"time": round(frame.time_s, 6), "weight": round(weight, 10)}
        | {name: round(value, 6) for name, value in (frame.scores._asdict() | frame.alignment._asdict()).items()}
        for frame, weight in zip(candidate.frames, weights, strict=True)
    ]


def _page(result: Comparison) -> str:
    candidates = result.candidates
    times = np.array([frame.time_s for frame in candidates[0].frames])

    def series(name: str) -> list[np.ndarray]:
        return [np.array([getattr(frame.scores, name) for frame in candidate.frames]) for candidate in candidates]

    boxes = np.array([scored.overlay.box for candidate in candidates for scored in candidate.wipe])
    corner, far = boxes[:, :2].min(axis=0), boxes[:, 2:].max(axis=0)
    template = files(__package__).joinpath("report.html").read_text(encoding="utf-8")
    environment = Environment(autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True)
    return environment.from_string(template).render(
        result=result,
        times=times,
        colours=COLOURS,
        chart_size=(charts.WIDTH, charts.HEIGHT),
        charts=[
            charts.chart("Silhouette IoU", times, series("iou"), top=1),
            charts.chart("MAE over the union, in levels", times, series("mae"), from_zero=True),
            charts.chart("PSNR over the union, in dB", times, series("psnr")),
            charts.chart("MAE over the overlap, in levels", times, series("mae_overlap"), from_zero=True),
        ],
        view_box=[*corner.tolist(), *(far - corner).tolist()],
        wipes=[[_wipe(scored) for scored in candidate.wipe] for candidate in candidates],
        worst=[_worst_frames(candidate) for candidate in candidates],
        worst_spacing=WORST_SPACING,
        outlines={"reference": REFERENCE_OUTLINE, "candidate": CANDIDATE_OUTLINE, "both": SHARED_OUTLINE},
        colour_map=", ".join(f"rgb{stop}" for stop in COLOUR_MAP),
        colour_map_max=COLOUR_MAP_MAX,
        provenance=json.dumps(result.provenance, indent=2, ensure_ascii=False),
    )


def _wipe(scored: ScoredOverlay) -> dict[str, Any]:
    pair = scored.overlay
    return {
        "caption": f"{scored.time_s:.2f} s · IoU {scored.scores.iou:.4f} · MAE {scored.scores.mae:.2f}",
        "box": [pair.box.left, pair.box.top, *pair.box.size],
        "sides": [
            {"picture": _jpeg_url(planes), "background": "rgb({:.0f} {:.0f} {:.0f})".format(*background_colour(planes))}
            for planes in (pair.reference, pair.candidate)
        ],
    }


def _worst_frames(candidate: CandidateResult) -> list[dict[str, Any]]:
    """Each frame appears once, with every rank that it holds."""
    ranks = [("Lowest IoU", candidate.worst_outline), *zip(_MAE_RANKS, candidate.worst, strict=False)]
    frames = {scored.time_s: scored for _, scored in ranks}
    return [
        {"ranks": [rank for rank, other in ranks if other is scored], "scored": scored, "pictures": _close_ups(scored)}
        for scored in frames.values()
    ]


def _close_ups(scored: ScoredOverlay) -> dict[str, str]:
    pair = scored.overlay
    outlines = to_image(pair.reference // 3)
    first, second = inner_boundary(pair.reference_mask, 2), inner_boundary(pair.candidate_mask, 2)
    for colour, boundary in ((REFERENCE_OUTLINE, first), (CANDIDATE_OUTLINE, second), (SHARED_OUTLINE, first & second)):
        outlines.paste(colour, mask=Image.fromarray(boundary))
    errors = Image.fromarray(scored.error_map.round().astype(np.uint8))
    stops = np.linspace(0, COLOUR_MAP_MAX, len(COLOUR_MAP))
    palette = [np.interp(range(256), stops, channel) for channel in zip(*COLOUR_MAP, strict=True)]
    errors.putpalette(np.array(palette, np.uint8).T.tobytes())
    return {
        "Reference": _jpeg_url(pair.reference),
        "Candidate, aligned": _jpeg_url(pair.candidate),
        "Outlines": _data_url(outlines, "jpeg", quality=92, subsampling=0),
        "Error": _data_url(errors, "png", compress_level=3),
    }


def _jpeg_url(planes: Planes) -> str:
    return _data_url(to_image(planes), "jpeg", quality=90, subsampling=0)


def _data_url(image: Image.Image, kind: str, **options: Any) -> str:
    buffer = BytesIO()
    image.save(buffer, kind, **options)
    return f"data:image/{kind};base64,{b64encode(buffer.getvalue()).decode()}"
