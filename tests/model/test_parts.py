"""What must hold for every device, listed or made up."""

from math import cbrt, pi

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from phones import devices
from scipy.spatial import ConvexHull

from duofold.effect.parameters import cover_window, picture_plane
from duofold.model import meshes
from duofold.model.hinge import device_from_leaf, device_from_spine, transform
from duofold.model.outline import half_outline
from duofold.model.parts import Slab, parts_of
from duofold.model.poses import Pose
from duofold.model.visibility import Eye, back_to_front

thetas = st.floats(0, pi)


def slabs_of(device):
    return [part for part in parts_of(device).all() if isinstance(part, Slab)]


def depth_in_hull(hull_points, points):
    planes = ConvexHull(hull_points).equations
    return -(points @ planes[:, :-1].T + planes[:, -1]).max(axis=1)


@given(devices, thetas)
def test_the_halves_never_pass_through_each_other(device, theta):
    half = np.array([(x, y, z) for x, y in half_outline(device, 2) for z in (0, -device.thickness)])
    across_bisector = np.array([np.cos(theta / 2), 0, -np.sin(theta / 2)])
    still, leaf = half, transform(device_from_leaf(device, theta), half)
    pivot = across_bisector[2] * device.pivot_z
    assert (still @ across_bisector).min() >= pivot - 1e-9
    assert (leaf @ across_bisector).max() <= pivot + 1e-9


@given(devices)
def test_the_spine_hides_inside_the_open_device_and_between_the_closed_ones_faces(device):
    edges = np.array([(side * device.spine_width / 2, 0, 0) for side in (-1, 1)])
    flat, closed = (transform(device_from_spine(device, theta), edges) for theta in (0, pi))
    assert (-device.thickness < flat[:, 2]).all() and (flat[:, 2] < 0).all()
    assert (-device.thickness < closed[:, 2]).all() and (closed[:, 2] < device.closed_front_z).all()
    assert closed[:, 0] == pytest.approx(-device.spine_proud)


@given(devices)
def test_bevels_fit_their_slabs_and_hulls_face_outward(device):
    for slab in slabs_of(device):
        assert sum(slab.bevel) <= slab.depth and max(slab.reach) <= min(slab.half_size) + 1e-9, slab.name
        a, b, c = meshes.slab_mesh(device, slab)[:, :3].reshape(-1, 3, 3).transpose(1, 0, 2)
        from_middle = (a + b + c) / 3 - (0, 0, -slab.depth / 2)
        assert (np.einsum("ij,ij->i", np.cross(b - a, c - a), from_middle) > 0).all(), slab.name


@given(devices)
def test_a_panels_glass_stays_off_the_lip(device):
    parts, turn = parts_of(device), np.linspace(0, 1, 30)
    for panel, lip in ((parts.still_panel, device.inner_lip), (parts.cover_panel, device.back_lip)):
        assert panel.border > 0
        start = np.add((panel.centre_x + panel.display.width / 2, panel.display.height / 2), -panel.reach[0])
        corner = start + (panel.reach[0] + panel.border) * np.array([(cbrt(s), cbrt(1 - s)) for s in turn])
        assert depth_in_hull(half_outline(device, 32), corner).min() > lip - 0.05


@given(devices, thetas)
def test_the_bounds_hold_every_fitting(device, theta):
    bounds = Pose(device, np.degrees(theta)).bounds
    for slab in slabs_of(device):
        if slab.stands:
            (x, y), bevel = slab.half_size, slab.bevel[0]
            top = np.array([(x - bevel, 0, 0), (bevel - x, 0, 0), (0, y - bevel, 0), (0, bevel - y, 0)])
            assert depth_in_hull(bounds.corners, slab.origin + top @ slab.axes).min() > -1e-6, slab.name


@given(devices, st.sampled_from(["app", "calibrated", "original"]))
def test_the_closed_picture_fills_the_cover(device, look):
    (left, right), plane = cover_window(device, look), picture_plane(device, look, pi)
    assert 0 <= left < right <= 1 and plane.height >= device.cover.height
    assert (right - left) * plane.width == pytest.approx(device.cover.width)


@given(devices, st.tuples(st.floats(-400, 400), st.floats(-400, 400)))
def test_from_behind_each_fitting_is_drawn_after_what_carries_it(device, at):
    parts = parts_of(device)
    order = back_to_front(parts, Eye((*at, -300), (-at[0], at[1], -300)))
    carrier = parts.plateau if parts.flash.origin[2] < -device.thickness else parts.still
    pairs = [(parts.still, parts.plateau), (carrier, parts.flash), *zip(parts.barrels, parts.lenses, strict=True)]
    assert all(order.index(under) < order.index(over) for under, over in pairs)
    assert len(set(order)) == len(order)
