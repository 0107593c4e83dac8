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
from duofold.analysis.compare.comparison import CandidateResult, Comparison, ScoredOverlay
from duofold.analysis.masks import Planes, background_colour, inner_boundary, to_image
from duofold.analysis.metrics import time_weights
from duofold.media.outputs.staging import staged

COLOURS = ("#2f7de1", "#e8710a", "#1e9e6a", "#c2459c", "#8a63d2", "#b08a00", "#d93f3f", "#5f6b7a")
REFERENCE_OUTLINE, CANDIDATE_OUTLINE, SHARED_OUTLINE = "#00d9ff", "#ff3d9a", "#ffffff"
HEAT = ((0, 0, 4), (66, 10, 104), (147, 38, 103), (221, 81, 58), (252, 165, 10), (252, 255, 164))
HOTTEST = 128  # channel levels
_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def write_report(folder: Path, result: Comparison) -> None:
    rows = {standing.name: _rows(standing) for standing in result.candidates}
    record: dict[str, Any] = result.summary() | {"provenance": result.provenance}
    for candidate in record["candidates"]:
        candidate["frames"] = rows[candidate["name"]]
    with staged(folder) as draft:
        draft.mkdir()
        (draft / "report.json").write_text(json.dumps(record, indent=1), encoding="utf-8")
        (draft / "index.html").write_text(_page(result), encoding="utf-8", errors="replace")
        with (draft / "frames.csv").open("w", newline="", encoding="utf-8", errors="replace") as file:
            table = csv.writer(file)
            table.writerow(["candidate", *rows[result.candidates[0].name][0]])
            for name, frames in rows.items():
                text = "'" * name.startswith(_FORMULA_STARTS) + name  # or a spreadsheet would run it
                table.writerows([text, *frame.values()] for frame in frames)


def _rows(standing: CandidateResult) -> list[dict[str, float]]:
    weights = time_weights([frame.time_s for frame in standing.frames]).tolist()
    return [
        {"time": round(frame.time_s, 6), "weight": round(weight, 10)}
        | {name: round(value, 6) for name, value in (frame.scores._asdict() | frame.alignment._asdict()).items()}
        for frame, weight in zip(standing.frames, weights, strict=True)
    ]


def _page(result: Comparison) -> str:
    standings = result.candidates
    times = np.array([frame.time_s for frame in standings[0].frames])

    def series(name: str) -> list[np.ndarray]:
        return [np.array([getattr(frame.scores, name) for frame in standing.frames]) for standing in standings]

    boxes = np.array([exhibit.overlay.box for standing in standings for exhibit in standing.spread])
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
        wipes=[[_wipe(exhibit) for exhibit in standing.spread] for standing in standings],
        worst=[[_close_up(exhibit) for exhibit in standing.worst] for standing in standings],
        outlines={"reference": REFERENCE_OUTLINE, "candidate": CANDIDATE_OUTLINE, "both": SHARED_OUTLINE},
        heat=", ".join(f"rgb{stop}" for stop in HEAT),
        hottest=HOTTEST,
        provenance=json.dumps(result.provenance, indent=2, ensure_ascii=False),
    )


def _wipe(exhibit: ScoredOverlay) -> dict[str, Any]:
    laid = exhibit.overlay
    return {
        "caption": f"{exhibit.time_s:.2f} s · IoU {exhibit.scores.iou:.4f} · MAE {exhibit.scores.mae:.2f}",
        "box": [laid.box.left, laid.box.top, *laid.box.size],
        "sides": [
            {"picture": _photo(planes), "background": "rgb({:.0f} {:.0f} {:.0f})".format(*background_colour(planes))}
            for planes in (laid.reference, laid.candidate)
        ],
    }


def _close_up(exhibit: ScoredOverlay) -> dict[str, Any]:
    laid = exhibit.overlay
    outlines = to_image(laid.reference // 3)
    ours, theirs = inner_boundary(laid.reference_mask, 2), inner_boundary(laid.candidate_mask, 2)
    for colour, rim in ((REFERENCE_OUTLINE, ours), (CANDIDATE_OUTLINE, theirs), (SHARED_OUTLINE, ours & theirs)):
        outlines.paste(colour, mask=Image.fromarray(rim))
    errors = Image.fromarray(exhibit.error_map.round().astype(np.uint8))
    stops = np.linspace(0, HOTTEST, len(HEAT))
    errors.putpalette(
        np.array([np.interp(range(256), stops, channel) for channel in zip(*HEAT, strict=True)], np.uint8).T.tobytes()
    )
    return {
        "exhibit": exhibit,
        "pictures": {
            "Reference": _photo(laid.reference),
            "Candidate, aligned": _photo(laid.candidate),
            "Outlines": _data_url(outlines, "jpeg", quality=92, subsampling=0),
            "Error": _data_url(errors, "png", compress_level=3),
        },
    }


def _photo(planes: Planes) -> str:
    return _data_url(to_image(planes), "jpeg", quality=90, subsampling=0)


def _data_url(image: Image.Image, kind: str, **options: Any) -> str:
    buffer = BytesIO()
    image.save(buffer, kind, **options)
    return f"data:image/{kind};base64,{b64encode(buffer.getvalue()).decode()}"
