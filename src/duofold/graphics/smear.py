"""The second half of motion blur: smearing the mean of a few instants along the motion, by the step between them.

For a steady motion that gives the whole exposure exactly. The velocity is that of a box round each half of the device.
Where boxes overlap at any time the faster one counts, so what it passes is smeared by that one step too.
"""

from typing import NamedTuple

import moderngl
import numpy as np

from duofold.graphics.context import driver
from duofold.graphics.frame_state import FrameState
from duofold.graphics.geometry import vertex_array
from duofold.graphics.glsl import Program
from duofold.graphics.regions import Region
from duofold.model.curve import Floats

VELOCITY = Program("velocity.vert", "velocity.frag", blends=False)
SMEAR = Program("canvas.vert", "smear.frag", blends=False)
CELL = 4  # pixels to a texel of the velocities, along a side
_BOXES_APART = 24  # pixels, at most, from one drawing of the boxes to the next
# A box's corners are numbered by three bits. Each face fixes one of them.
_FACES = np.array([[corner for corner in range(8) if corner >> bit & 1 == side] for bit in range(3) for side in (0, 1)])
_TRIANGLES = _FACES[:, [0, 1, 2, 1, 2, 3]].ravel()


class Motion(NamedTuple):
    """What `box_corners` gives as the shutter opens and as it closes, flattened, and the instants drawn between."""

    start: tuple[float, ...]
    end: tuple[float, ...]
    instants: int


def box_corners(state: FrameState, size: tuple[int, int]) -> Floats:
    """Those of the leaf and the still half, and of their images in a mirror floor: x and y in pixels, and depth."""
    corners = state.pose.bounds.corners[:16]
    if state.mirror_floor:
        corners = np.concatenate([corners, state.pose.reflected(corners)])
    return np.column_stack([state.camera.pixels(corners, size), state.camera.view(corners)[:, 2]])


class Velocities:
    """A small texture of how far, in pixels, each part of the canvas moves from one instant to the next."""

    def __init__(self, whole: Region) -> None:
        gl, size = driver().gl, (-(-whole.width // CELL), -(-whole.height // CELL))
        self.texture = driver().texture(size, 2, "f4")
        self._target = gl.framebuffer(self.texture, gl.depth_renderbuffer(size))

    def draw(self, motion: Motion) -> None:
        start, end = (np.reshape(side, (-1, 8, 3))[:, _TRIANGLES].reshape(-1, 3) for side in motion[:2])
        travel = end - start
        longest = np.abs(travel[:, :2]).max()
        beyond = min(CELL / longest, 0.5)  # so that the texels at the ends are covered
        shares = np.linspace(-beyond, 1 + beyond, 3 + min(int(longest / _BOXES_APART), 64))
        vertices = np.zeros((len(shares), len(start), 7))
        vertices[..., :3] = start + shares[:, None, None] * travel
        vertices[..., :2] = vertices[..., :2] * 2 / CELL / self.texture.size - 1
        vertices[..., 3:5] = travel[:, :2] / motion.instants
        self._target.use()
        self._target.clear()
        driver().gl.enable_only(moderngl.DEPTH_TEST)
        vertex_array(VELOCITY, vertices.reshape(-1, 7)).render()
