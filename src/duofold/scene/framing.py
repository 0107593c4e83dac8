"""Choosing the lens. The eye stays where it is, since moving it would change the perspective and the transition."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from duofold.model.camera import Camera
from duofold.model.curve import Floats, smoothstep
from duofold.model.poses import Pose
from duofold.scene.layout import Rect

DEVICE_MARGINS = (1.1, 1.08)
_SHADOW_SEEN = 0.35  # of its reach; a placed device's shadow is too faint beyond that to need room
_NEARLY = 0.98  # a lens has widened fully when the need comes this near its peak


def projected(camera: Camera, points: Floats) -> Floats:
    """Points (n, 3) on the plane at unit depth, as (right, up)."""
    seen = camera.view(points)
    return np.asarray(seen[:, :2] / np.maximum(seen[:, 2:], 1.0))


def frames_that_hold(views: Sequence[tuple[Pose, Camera]]) -> Floats:
    """For each view, the least `Camera.frame` that holds the device and its shadow."""
    frames = []
    for pose, camera in views:
        corners, shadow, *_ = pose.bounds
        # The patch of shadow has round corners, so it is widest beside the device.
        beside = np.clip(shadow, (-np.inf, -np.inf, corners[:, 2].min()), (np.inf, np.inf, corners[:, 2].max()))
        body, across, down = (np.abs(projected(camera, one)).max(axis=0) for one in (corners, beside, shadow))
        frames.append(np.maximum(body * DEVICE_MARGINS, (across[0], down[1])))
    return np.array(frames)


def tight_frames(views: Sequence[tuple[Pose, Camera]]) -> tuple[Floats, Floats]:
    """The centre of all that the views show of the device, and for each view its half extents about that."""
    clouds = []
    for pose, camera in views:
        corners, shadow, *_ = pose.bounds
        body, under = projected(camera, corners), np.clip(shadow, corners.min(axis=0), corners.max(axis=0))
        below = projected(camera, under + _SHADOW_SEEN * (shadow - under))[:, 1].min()
        clouds.append([*body, (body[0, 0], below)])  # to the sides, the shadow may run into the margin
    points = np.array(clouds)
    centre = (points.min(axis=(0, 1)) + points.max(axis=(0, 1))) / 2
    return centre, np.abs(points - centre).max(axis=1)


def widening(needed: Floats) -> Floats:
    """One smooth step up to the most that is `needed`, from as low a start as keeps it nowhere under that."""
    most = needed.max()
    end = max(int(np.argmax(needed >= _NEARLY * most)), 1)
    shares = np.array([smoothstep(0, end, index) for index in range(len(needed))])
    start = ((needed - most * shares)[:end] / (1 - shares[:end])).max()
    return np.asarray(start + (most - start) * shares)


def placed(camera: Camera, centre: Floats, focal_px: float, part: Rect, size: tuple[int, int]) -> Camera:
    """With that lens, shifted so that `centre`, on the plane at unit depth, shows in the middle of `part`."""
    half_width, half_height = size[0] / 2 / focal_px, size[1] / 2 / focal_px
    shift_x = (part.left + part.right - 1) * half_width - float(centre[0])
    shift_y = (1 - part.top - part.bottom) * half_height - float(centre[1])
    return replace(camera, frame=(half_width, half_height), shift=(shift_x, shift_y))


def focal_to_fill(half_extents: Floats, part: Rect, size: tuple[int, int]) -> float:
    """In pixels."""
    room = (part.right - part.left) * size[0] / 2, (part.bottom - part.top) * size[1] / 2
    return float(np.min(np.divide(room, np.maximum(half_extents, 1e-9))))
