"""Three properties that a driver must have for its films to be exact. Each is measured on `picture`, a page of text."""

from pathlib import Path
from typing import NamedTuple

import numpy as np
from PIL import Image
from scipy.ndimage import binary_erosion

from duofold.effect import oracle
from duofold.effect.passes import every_column
from duofold.effect.pyramid import BlurPyramid
from duofold.film import Film
from duofold.graphics.draws import draw_of
from duofold.media.inputs.fitting import WHOLE
from duofold.model.parts import Part, parts_of
from duofold.pixels import Pixels
from duofold.playback.demand import Demand
from duofold.scene.scene import Scene

LEAST_PAIRS = 1000
ORACLE_MEAN, ORACLE_MOST = 0.164, 1  # the published control's figures, in channel levels
_SIZE = (960, 720)


class Finding(NamedTuple):
    ok: bool
    detail: str


def overlapping_surfaces(picture: Path) -> Finding:
    """Draw the cover and the inner display behind it apart, before gain, and compare wherever both show the picture."""
    white = picture.with_name("white.png")
    Image.new("RGB", (142, 100), "white").save(white)
    scene = Scene.of(size=_SIZE, tone=False, glare=False, edges="extend", background="black")
    pairs = worst = 0
    with Film(scene.but(picture=picture)) as film, Film(scene.but(picture=white)) as blank:
        parts = parts_of(film.prepared.device)
        panels = parts.cover_panel, parts.still_panel
        for fold in (110, 135, 160, 179):
            cover, inner = (_alone(film, fold, part) for part in panels)
            lit = (_alone(blank, fold, panels[0]) & _alone(blank, fold, panels[1])).min(axis=2) == 255
            both = binary_erosion(lit)  # a pixel on either outline holds a trace of black border
            on_edges = both & (np.abs(np.gradient(cover[..., 1].astype(float), axis=0)) > 8)
            pairs += int(on_edges.sum())
            worst = max(worst, int(np.abs(cover[both].astype(int) - inner[both]).max(initial=0)))
    return Finding(worst == 0 and pairs >= LEAST_PAIRS, f"largest difference {worst}; {pairs:,} pairs on edges of text")


def _alone(film: Film, fold_deg: float, part: Part) -> Pixels:
    return film.draw(film.prepared.state(film.timeline.at_fold(fold_deg)), (draw_of(part),))


def equivalent_poses(picture: Path) -> Finding:
    """Compare a film's frames with the same poses played at other speeds, and on the way back."""
    pairs = unequal = 0
    for size in ((480, 270), (270, 480)):
        scene = Scene.of(picture=picture, size=size, hold=0, fps=1)
        with Film(scene) as film:
            opening = list(film.frames())
            for retimed, times in (
                (scene.but(duration=3, hold=0.25), [0.25 + second / 3 for second in range(10)]),
                (scene.but(speed=0.7, start=2), [2 + second / 0.7 for second in range(10)]),
                (scene.but(loop=True), [18 - second for second in range(10)]),
            ):
                film.restyle(retimed)
                pairs += len(times)
                unequal += sum(
                    not np.array_equal(film.frame(t), frame) for t, frame in zip(times, opening, strict=True)
                )
    return Finding(unequal == 0, f"{pairs - unequal} of {pairs} pairs are byte-identical")


def filled_atlas(film: Film) -> tuple[BlurPyramid, Pixels]:
    """The layout and texels of the inner picture's blur pyramid, at the first frame's scale and with every level."""
    texture, state = film.prepared.pyramids[0], film.prepared.exposure(0)[0].state
    pyramid = texture.pyramid_at(state, film.scene.size)
    texture.update({pyramid: Demand(WHOLE, every_column(pyramid))})
    return pyramid, texture.atlas_at(state, film.scene.size).read()


def shader_against_oracle(picture: Path, **options: object) -> Finding:
    """Compare the displays with the float64 oracle, on the same blur levels and away from the picture's border."""
    scene = Scene.of(
        picture=picture, size=_SIZE, eye=(30, 25, 310), target=(10, 0, 0), fov=32.33, glare=False, **options
    )
    errors = []
    with Film(scene) as film:
        levels = oracle.stored_levels(*filled_atlas(film))
        for fold in (0, 30, 70, 130, 170):
            film.restyle(scene.but(fold=fold))
            rows, columns, colours, clear = oracle.expected(film.scene, levels, stride=2)
            errors.append(np.abs(film.frame(0)[rows, columns, :3] - np.rint(colours.clip(0, 255)))[clear])
    mean, most = max(float(error.mean()) for error in errors), max(int(error.max()) for error in errors)
    return Finding(mean <= ORACLE_MEAN and most <= ORACLE_MOST, f"mean {mean:.3f} and at most {most} channel levels")
