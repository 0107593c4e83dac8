"""`extract`: the frames of a video that are on show at evenly spaced times."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from PIL import Image

from duofold.analysis.clips import TIME_TOLERANCE_S, Progress, Span, display_intervals, open_video, report_progress
from duofold.analysis.provenance import describe, versions
from duofold.errors import DuofoldError
from duofold.media.cores import CORES
from duofold.media.outputs.pipeline import overlap
from duofold.media.outputs.targets import Folder
from duofold.scene.scene import FASTEST_FPS

MAX_SAMPLES = 200_000
_FILE_NAMES = r"frame-\d{6}\.png|manifest\.json"


class Sample(NamedTuple):
    """`file` holds the frame on show at the `requested` time. It appears at `decoded` and stays for `duration`."""

    requested: float
    decoded: float
    duration: float
    file: str


@dataclass(frozen=True)
class Extraction:
    output: Path
    samples: list[Sample]

    def summary(self) -> dict[str, Any]:
        frames = len({sample.file for sample in self.samples})
        return {"output": str(self.output), "requested": len(self.samples), "frames": frames}


def extract(
    video: Path | str,
    output: Path | str,
    *,
    fps: float = 30.0,
    start: float | None = None,
    end: float | None = None,
    progress: Progress = None,
) -> Extraction:
    """Write each frame on show at `start`, `start` + 1 / `fps` and so on into the folder `output`, once, as a PNG.

    A manifest pairs every requested time with its frame's decoded timestamp.
    """
    if not 0 < fps <= FASTEST_FPS:
        raise DuofoldError(f"fps cannot be {fps:g}; give more than 0 and at most {FASTEST_FPS:g}")
    target = Folder(output, _FILE_NAMES, [Path(video)])
    samples: list[Sample] = []
    with open_video(video) as recording:
        span = Span.of(recording, start, end)
        # The instant at which the video ends shows nothing.
        last_s = min(span.end_s + TIME_TOLERANCE_S, recording.duration_s - TIME_TOLERANCE_S)
        count = max(1, int((last_s - span.start_s) * fps) + 1)
        if count > MAX_SAMPLES:
            raise DuofoldError(f"that is {count:,} times, over the limit of {MAX_SAMPLES:,}; lower fps or set an end")
        requested = span.start_s + np.arange(count) / fps

        def shown() -> Iterator[tuple[str, np.ndarray]]:
            number = 0
            for decoded, until, frame in display_intervals(recording, span.start_s):
                stop = count if until is None else np.searchsorted(requested, until - TIME_TOLERANCE_S)
                times = requested[len(samples) : stop]
                if len(times):
                    name, number = f"frame-{number:06}.png", number + 1
                    duration = (recording.duration_s if until is None else until) - decoded
                    timing = round(decoded, 6), round(duration, 6)
                    samples.extend(Sample(time, *timing, name) for time in times.round(6).tolist())
                    yield name, recording.to_rgb(frame)
                    report_progress(progress, len(samples) / count)
                if len(samples) == count:
                    return

        with target.staged() as temp:
            overlap(
                shown(),
                lambda job: Image.fromarray(job[1]).save(temp / job[0], compress_level=1),
                threads=min(CORES, 4),
            )
            manifest = {
                "video": describe(Path(video)),
                "size": recording.size,
                "fps": fps,
                "versions": versions(),
                "samples": [sample._asdict() for sample in samples],
            }
            (temp / "manifest.json").write_text(json.dumps(manifest, indent=1), encoding="utf-8")
    return Extraction(target.path, samples)
