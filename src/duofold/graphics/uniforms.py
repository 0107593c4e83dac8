"""A frame's state as the shaders' `Frame` block. Blocks of neighbouring states can be interpolated linearly."""

import numpy as np
from numpy.typing import NDArray

from duofold.graphics.frame_state import FrameState
from duofold.graphics.glsl import Block
from duofold.model.bounds import shadow_reach
from duofold.model.hinge import device_from_spine

FRAME = Block("frame.glsl", "Frame")
_IDENTITY = np.eye(4)


def frame_block(state: FrameState) -> NDArray[np.float32]:
    pose, effect, shadow = state.pose, state.effect, state.pose.bounds.shadow
    world_from_device = _IDENTITY.copy()
    world_from_device[:3, :3], world_from_device[:3, 3] = pose.world_from_device, pose.position
    right, up, forward = state.camera.axes @ pose.world_from_device
    mounts = _IDENTITY, pose.device_from_leaf.T, device_from_spine(pose.device, pose.theta).T
    return FRAME.pack(
        deviceFromMount=np.concatenate(mounts).ravel(),
        worldFromDevice=world_from_device.T.ravel(),
        theta=pose.theta,
        eye=state.eye.still,
        eyeInLeaf=state.eye.leaf,
        right=right,
        up=up,
        forward=forward,
        frameWidth=state.camera.frame[0],
        frameHeight=state.camera.frame[1],
        lensShift=state.camera.shift,
        pictureZ=effect.planes[0].z,
        pictureRect=[value for _, left, width, height in effect.planes for value in (left, height / 2, width, height)],
        pictureBounds=effect.picture_bounds,
        blackEdges=effect.black_edges,
        surfaceMapping=effect.surface_mapping,
        coverWindow=effect.cover_window,
        focusZ=effect.focus_z,
        gain=effect.gains,
        edgeSigma=effect.blur_sigma,
        blurExponent=effect.blur_exponent,
        leafDim=effect.leaf_dim,
        fade=effect.fade,
        altitude=pose.bounds.altitude,
        shadowReach=shadow_reach(pose.bounds.altitude),
        glare=effect.glare,
        shadowRect=shadow[[0, 0, 3, 3], [0, 2, 0, 2]],
        floorY=shadow[0, 1],
        backgroundLight=state.background_light,
        sweep=state.sweep,
        aperture=state.aperture,
        focusDepth=state.camera.distance,
    )
