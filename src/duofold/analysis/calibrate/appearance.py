"""What the footage looks like: its background, finish and shadow, and the terms of its screen model."""

from collections.abc import Sequence
from itertools import product
from typing import Any, get_args

import numpy as np
lazy from scipy.optimize import lsq_linear

from duofold.analysis.calibrate import tuning
from duofold.analysis.calibrate.views import View
from duofold.analysis.calibrate.wireframe import Kind
from duofold.analysis.masks import BoundingBox, Planes, bounding_box, erode, to_planes
from duofold.model.curve import Floats
from duofold.scene.scene import Look, Scene
lazy from duofold.film import Film

# Each fitted term's bounds, and a step that moves 8-bit pixels enough to measure its derivative.
TERMS = {
    "blur_strength": (0.0, 96.0, 6.0),
    "blur_exponent": (0.5, 8.0, 0.15),
    "cover_dim": (0.0, 1.0, 0.04),
    "leaf_dim": (0.0, 1.0, 0.06),
    "inner_dim": (0.0, 1.0, 0.04),
    "closing_dim": (0.0, 1.0, 0.06),
}


def read_setting(views: Sequence[View]) -> dict[str, Any]:
    """The scene's `background`, `finish` and `shadow`, read straight from the pixels."""
    sides = np.median([view.planes[..., [0, -1]] for view in views], axis=(0, 3))  # (3, h)
    slope, top = np.polyfit(np.linspace(0, 1, sides.shape[1]), sides.T, 1)
    stops = [top, top + slope] if np.abs(slope).max() > tuning.GRADIENT_LEVELS else [np.median(sides, axis=1)]
    shadows = []
    for view in views:
        if box := bounding_box(view.silhouette):
            below = slice(box.bottom + 1, box.bottom + 1 + max(2, round(view.px_per_mm)))
            if (floor := view.planes[:, below, box.left : box.right]).size:
                shadows.append(sides[:, below].mean() - floor.mean())
    return {
        "background": "..".join(map(_hex, stops)),
        "finish": _finish(np.hstack([_wall_colours(view) for view in views])),
        "shadow": bool(shadows and np.median(shadows) > tuning.SHADOW_LEVELS),
    }


def _wall_colours(view: View) -> Planes:
    """(3, n), from just inside the silhouette wherever no glass is near, so that the frame's wall is what shows."""
    edges, wall_px = view.edges, view.projector.wireframe.device.thickness * view.px_per_mm
    on_halves = (edges.kind == Kind.SILHOUETTE) & (edges.extra_error_px == 0)
    inside, glass = (
        (edges.position - edges.normal * wall_px / 4)[:, on_halves],
        edges.position[:, np.isin(edges.kind, [Kind.GLASS, Kind.BACK])],
    )
    clear = np.linalg.norm(inside[..., None] - glass[:, None], axis=0).min(axis=1, initial=np.inf) > wall_px / 4
    x, y = inside[:, clear].T.astype(int).clip(0, np.subtract(view.projector.size, 1)).T
    return view.planes[:, y, x]


def _finish(colours: Planes) -> str:
    if not colours.size:
        return "white"
    if np.ptp(colour := np.median(colours, axis=1)) > tuning.TINT_LEVELS:
        return _hex(colour)
    return "white" if colour[1] >= tuning.PALE_LEVEL else "night"


def _hex(colour: Floats) -> str:
    return "#{:02x}{:02x}{:02x}".format(*colour.round().clip(0, 255).astype(int))


def fit_screen(scene: Scene, views: Sequence[View]) -> tuple[dict[str, Any], float]:
    """The options under which `scene`, with its picture, draws the displays of `views` best; and the MAE that is left.

    The shaders are the only statement of the screen model, so every trial is rendered.
    """
    scene = scene.but(size=views[0].silhouette.shape[::-1], shadow=False)
    displays = [erode(view.silhouette, round(tuning.BEZEL_MM * view.px_per_mm)) for view in views]
    boxes = [bounding_box(mask) or BoundingBox(0, 0, 2, 2) for mask in displays]
    inside = [_halve(box.crop(mask)) == 1 for box, mask in zip(boxes, displays, strict=True)]

    def samples(frames: Sequence[Planes]) -> Floats:
        parts = zip(frames, boxes, inside, strict=True)
        return np.concatenate([_halve(box.crop(planes))[:, mask].ravel() for planes, box, mask in parts])

    wanted = samples([view.planes for view in views])
    with Film(scene) as film:

        def errors(options: dict[str, Any]) -> Floats:
            film.restyle(scene.but(**options))
            return samples([to_planes(film.frame(view.time_s)) for view in views]) - wanted

        def best_of(options: dict[str, Any], **choices: Sequence[Any]) -> dict[str, Any]:
            trials = [options | dict(zip(choices, values, strict=True)) for values in product(*choices.values())]
            return min(trials, key=lambda trial: _loss(errors(trial)))

        def descend(options: dict[str, Any], rounds: int) -> dict[str, Any]:
            """Gauss-Newton with reweighting, which keeps a term at its bound while the footage pushes it there."""
            low, high, steps = np.array(list(TERMS.values())).T
            values, now = np.array([options[name] for name in TERMS]), errors(options)
            for _ in range(rounds):
                nudges = np.where(values + steps > high, -steps, steps)
                jacobian = np.array([errors(options | _terms(row)) - now for row in values + np.diag(nudges)])
                move = _robust_step(jacobian, now, (np.array([low, high]) - values) / nudges) * nudges
                for share in (1.0, 0.4):
                    trial = errors(options | _terms(values + share * move))
                    if _loss(trial) < _loss(now):
                        values, now = values + share * move, trial
                        break
                else:
                    break
                if np.abs(move / steps).max() < 0.1:
                    break
            return options | _terms(values)

        # The look says where the picture hangs, which no gain or blur can make up for; so it is chosen first.
        middling = {name: getattr(Scene(), name) for name in TERMS} | {"inner_dim": 0.57, "closing_dim": 0.1}
        options = best_of(middling | {"glare": False}, look=get_args(Look), edges=("black", "extend"))
        options = best_of(options, picture_rise=(1.0, 0.0))
        options = descend(best_of(options, projection=("shared", "surface")), 5)
        settled = best_of(options, look=get_args(Look), picture_rise=(1.0, 0.5, 0.0))
        options = settled if settled == options else descend(settled, 2)
        # Glare brightens the leaf much as a smaller dimming would, so it gets gains of its own before it is judged.
        options = min(options, descend(options | {"glare": True}, 2), key=lambda trial: _loss(errors(trial)))
        return options, float(np.abs(errors(options)).mean())


def _robust_step(jacobian: Floats, errors: Floats, bounds: Floats) -> Floats:
    """The move within `bounds` (2, terms; in either order) that lessens the linearised loss most."""
    move = np.zeros(len(jacobian))
    for _ in range(4):
        weighted = jacobian / np.hypot(errors + move.astype(np.float32) @ jacobian, tuning.OUTLIER_LEVELS)
        root = np.linalg.cholesky((weighted @ jacobian.T).astype(float) + np.eye(len(jacobian)))
        move = lsq_linear(root.T, -np.linalg.solve(root, weighted @ errors), tuple(np.sort(bounds, axis=0)), "bvls").x
    return move


def _loss(errors: Floats) -> float:
    return float(np.hypot(errors, tuning.OUTLIER_LEVELS).mean(dtype=float))


def _terms(values: Floats) -> dict[str, Any]:
    return {name: round(float(np.clip(value, *TERMS[name][:2])), 3) for name, value in zip(TERMS, values, strict=True)}


def _halve(image: np.ndarray) -> np.ndarray:
    """Means of 2 × 2 pixels, which forgive what misalignment is left."""
    height, width = (side - side % 2 for side in image.shape[-2:])
    rows = image[..., 0:height:2, :width].astype(np.float32) + image[..., 1:height:2, :width]
    return np.asarray((rows[..., 0::2] + rows[..., 1::2]) / 4)
