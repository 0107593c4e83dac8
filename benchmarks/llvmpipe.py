"""What each of llvmpipe's tricks gains: the default film without it, beside the film with all of them."""

from pathlib import Path
from unittest.mock import patch

import duofold
from benchmarks.inputs import main_picture
from benchmarks.timing import in_turn, row
from duofold.graphics.context import driver
from duofold.graphics.renderer import Renderer
from duofold.graphics.software import draws, meshes, renderer
from duofold.graphics.software.culling import Occlusion

LLVMPIPE = renderer.LlvmpipeRenderer
WITHOUT = {
    "all of them": lambda: patch.object(driver(), "is_llvmpipe", False),
    "panels split among cheaper programs": lambda: patch.object(draws, "_split_panel", lambda draw, *_: [draw]),
    "a program for straight rims": lambda: patch.object(meshes, "has_runs", lambda _: False),
    "occlusion culling": lambda: patch.object(renderer, "occlusion", lambda _: Occlusion()),
    "prefetching the displays": lambda: patch.object(renderer, "prefetched", lambda draws, _: draws),
    "prefetching the conversion": lambda: patch.dict(renderer._PREFETCHES, clear=True),
    "clearing by upload": lambda: patch.object(LLVMPIPE, "_clear", Renderer._clear),
    "waiting without the GIL": lambda: patch.object(driver(), "settle", lambda: None),
}


def run(work: Path) -> list[dict]:
    picture = main_picture(work)

    def film() -> None:
        draws.rewritten.cache_clear()
        duofold.render(picture, work / "film.mp4", hold=0, duration=4.5)

    def without(trick: str) -> None:
        with WITHOUT[trick]():
            film()

    rows = []
    for trick in WITHOUT if driver().is_llvmpipe else ():
        slower, whole = in_turn(lambda trick=trick: without(trick), film, rounds=5)
        rows.append(row(f"Without {trick}", slower, "with", whole, "1.03× or more, to keep it"))
    return rows
