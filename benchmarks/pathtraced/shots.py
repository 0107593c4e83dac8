"""Shots such as makers' films have, dealt from a seed."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from scipy.spatial.transform import Rotation

from benchmarks.pathtraced.surfaces import about_pivot, joined, rigid, surfaces_of
from benchmarks.pathtraced.tracer import View
from duofold.model.device import Device

FPS = 30
FRAMES = 60
MOVES = ["tumble"] * 3 + ["end-on"] * 2 + ["book"] * 2 + ["from behind"]
SIZES = [(854, 480), (854, 480), (960, 540), (960, 540), (1280, 720), (1280, 720), (720, 720), (720, 900)]
CRFS = [17, 18, 20, 21, 23, 23, 25, 28]
# The backdrop, the floor and its colour, and what else makes the shot hard.
SETS = [
    ("#f2f2f5", "none", "", ("caption",)),
    ("#000000", "mirror", "#000000", ("dark on dark",)),
    ("#0b0c10", "none", "", ("dark on dark", "glow")),
    ("#9a9ca3", "none", "", ("cropped",)),
    ("#dfe3ea", "matte", "#8d8478", ("horizon",)),
    ("#14161d", "mirror", "#101014", ("glow", "caption")),
    ("#2a62c9", "matte", "#1b2a4a", ("horizon", "cropped")),
    ("#e9e4dc", "mirror", "#b8b4ae", ()),
]
FINISHES = [("#d9d6cf", "#eeede9"), ("#b89a6a", "#e6d9c2"), ("#8fa3c0", "#5a76a8"), ("#77787c", "#45464a")]
DARK_FINISH = ("#55585f", "#1d1e22")


class Shot(NamedTuple):
    seed: tuple[int, int]
    device_name: str
    device: Device
    move: str
    fov_deg: float
    size: tuple[int, int]
    crf: int
    backdrop: str
    floor: str
    floor_colour: str
    difficulties: tuple[str, ...]
    finish: tuple[str, str]
    app: str


def deal(seed: int, devices: Mapping[str, Device]) -> list[Shot]:
    """Eight shots. Every move and every set comes up, each time in other company."""
    dice, count = np.random.default_rng(seed), len(SETS)
    names = np.resize(dice.permutation(sorted(devices)), count).tolist()
    lenses = np.linspace(18, 46, count) + dice.uniform(-2, 2, count)
    columns = (
        [column[i] for i in dice.permutation(count)] for column in (MOVES, lenses.round(1).tolist(), SIZES, CRFS)
    )
    shots = []
    for number, (name, *dealt, setting) in enumerate(zip(names, *columns, SETS, strict=True)):
        dark = "dark on dark" in setting[3]
        finish = DARK_FINISH if dark else FINISHES[dice.integers(len(FINISHES))]
        app = "dark" if dark else str(dice.choice(["light", "dark", "wallpaper", "wallpaper"]))
        shots.append(Shot((seed, number), name, devices[name], *dealt, *setting, finish, app))
    return shots


def _eased(share: np.ndarray, start: float, end: float) -> np.ndarray:
    share = ((share - start) / (end - start)).clip(0, 1)
    return share * share * (3 - 2 * share)


def _motion(move: str, share: np.ndarray, dice: np.random.Generator) -> tuple[np.ndarray, Rotation]:
    """Folds, and the turns of the plane that halves the fold, so that both halves swing."""
    folds = np.interp(
        _eased(share, dice.uniform(-0.2, 0.1), dice.uniform(0.9, 1.2)), (0, 1), (180, dice.uniform(0, 35))
    )
    left = 1 - _eased(share, -0.2, 1.1)[:, None]
    last = Rotation.from_rotvec(dice.uniform(-1, 1, 3) * (14, 22, 12), degrees=True)
    if move == "tumble":
        axis = dice.normal(size=3)
        turns = Rotation.from_rotvec(left * dice.uniform(90, 170) * axis / np.linalg.norm(axis), degrees=True)
        return folds[:: dice.choice([1, 1, -1])], turns * last
    if move == "end-on":
        left = 1 - _eased(share, 0.15, 1.1)[:, None]
        return folds, Rotation.from_rotvec(left * (-90, 0, 0) + (1 - left) * last.as_rotvec(degrees=True), degrees=True)
    yaw = dice.choice([-1, 1]) * (dice.uniform(20, 60) if move == "book" else dice.uniform(150, 200))
    return folds, Rotation.from_rotvec(left * (0, yaw, 0) + (0, dice.uniform(-15, 15), 0), degrees=True)


def views_of(shot: Shot, frames: int = FRAMES) -> tuple[list[View], float]:
    """Each frame's view, and the height of a floor that the device just clears."""
    dice, share = np.random.default_rng(shot.seed), np.linspace(0, 1, frames)
    folds, turns = _motion(shot.move, share, dice)
    device, (width, height) = shot.device, shot.size
    radius = np.hypot(device.half_width, device.height / 2)
    cropped = "cropped" in shot.difficulties
    fill = dice.uniform(1.2, 1.45) if cropped else dice.uniform(0.8, 1.05)
    half_view = np.tan(np.radians(shot.fov_deg / 2)) * min(width / height, 1)
    distance = radius / np.sin(np.arctan(fill * half_view))
    # At the start and at the end: where the device is, and the camera's azimuth, elevation and share of the distance.
    places = dice.uniform(-1, 1, (2, 3)) * (0.12, 0.06, 0.2) * radius
    places[1, 0] += (
        cropped * dice.choice([-0.6, 0.6]) * distance * np.tan(np.radians(shot.fov_deg / 2)) * width / height
    )
    stations = dice.uniform((-6, 3, 0.95), (6, 12, 1.05), (2, 3))
    views, lowest = [], np.inf
    for fold, turn, eased in zip(folds.tolist(), turns, _eased(share, -0.3, 1.3), strict=True):
        middle = (0, 0, device.half_width / 2 * np.sin(np.radians(fold / 2)))
        centred = rigid(shift=np.negative(middle)) @ about_pivot(device, -fold / 2)
        world_from_device = rigid(turn, places[0] + eased * (places[1] - places[0])) @ centred
        azimuth, elevation, farther = stations[0] + eased * (stations[1] - stations[0])
        right, up, back = Rotation.from_euler("xy", (-elevation, azimuth), degrees=True).as_matrix().T
        views.append(
            View(fold, world_from_device, back * distance * farther, np.array([right, up, -back]), shot.fov_deg)
        )
        lowest = min(lowest, joined(surfaces_of(device, fold)).moved(world_from_device).points[:, 1].min())
    return views, float(lowest - 1)
