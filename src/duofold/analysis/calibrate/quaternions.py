"""Rotations as rows of (w, x, y, z), many at once. SciPy's take longer to check their arguments than these to run."""

import numpy as np

from duofold.model import rotation
from duofold.model.curve import Floats

CONJUGATE = np.array([1, -1, -1, -1])
_BASIS = [rotation.unit(row) for row in np.eye(4)]
# A product is bilinear in its two quaternions, and so is a matrix in its one.
_PRODUCT = np.array([rotation.product(second, first) for second in _BASIS for first in _BASIS])
_CONJUGATION = np.einsum("ajm,mbi,b->abij", *[_PRODUCT.reshape(4, 4, 4)] * 2, CONJUGATE)[..., 1:, 1:].reshape(16, 9)


def from_vectors(vectors: Floats) -> Floats:
    """From rotation vectors (n, 3)."""
    angles = np.sqrt((vectors * vectors).sum(axis=1, keepdims=True)) + 1e-12
    return np.concatenate([np.cos(angles / 2), vectors * (np.sin(angles / 2) / angles)], axis=1)


def to_vectors(quaternions: Floats) -> Floats:
    """The short way round."""
    w, axes = quaternions[:, :1], quaternions[:, 1:]
    sines = np.sqrt((axes * axes).sum(axis=1, keepdims=True)) + 1e-12
    return np.asarray(axes * np.copysign(2 * np.arctan2(sines, np.abs(w)) / sines, w))


def product(second: Floats, first: Floats) -> Floats:
    return np.asarray((second[:, :, None] * first[:, None]).reshape(-1, 16) @ _PRODUCT)


def to_matrices(quaternions: Floats) -> Floats:
    return np.asarray((quaternions[:, :, None] * quaternions[:, None]).reshape(-1, 16) @ _CONJUGATION).reshape(-1, 3, 3)
