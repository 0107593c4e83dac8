"""Against SciPy's rotations."""

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from scipy.spatial.transform import Rotation, Slerp

from duofold.devices import DUO
from duofold.model import rotation
from duofold.model.poses import Pose

angles = st.tuples(*[st.floats(-720, 720)] * 3)


def scipy_rotation(yaw_roll_pitch):
    return Rotation.from_euler("yzx", yaw_roll_pitch, degrees=True)


@given(angles, angles)
def test_angles_products_and_inverses(first, second):
    turn = rotation.product(rotation.inverse(rotation.from_angles(*second)), rotation.from_angles(*first))
    expected = scipy_rotation(second).inv() * scipy_rotation(first)
    assert rotation.matrix_of(turn) == pytest.approx(expected.as_matrix(), abs=1e-9)


@given(angles, angles, st.floats(0, 1))
def test_a_pose_turns_toward_another_the_short_way_and_stays_above_the_floor(first, second, share):
    ends = Rotation.concatenate([scipy_rotation(first), scipy_rotation(second)])
    assume((ends[0].inv() * ends[1]).magnitude() < 3.1)
    start = Pose(DUO, 180, rotation.from_angles(*first), (0, 40, 0), -70)
    end = Pose(DUO, 20, rotation.from_angles(*second), (10, 0, 0))
    between = start.toward(end, share)
    assert between.world_from_device == pytest.approx(Slerp([0, 1], ends)(share).as_matrix(), abs=1e-6)
    assert (between.fold_deg, *between.position) == pytest.approx((180 - 160 * share, 10 * share, 40 - 40 * share, 0))
    assert between.floor_y < between.bounds.corners[:16, 1].min()
    assert [start.toward(end, at).floor_y for at in (0, 1)] == pytest.approx([start.floor_y, end.floor_y], abs=1e-4)


@given(angles)
def test_points_go_to_the_world_and_back(turn):
    pose, points = Pose(DUO, 0, rotation.from_angles(*turn), (3, -4, 5)), np.arange(12.0).reshape(4, 3)
    assert pose.in_world(points) == pytest.approx(np.add(scipy_rotation(turn).apply(points), (3, -4, 5)), abs=1e-9)
    assert pose.in_device(pose.in_world(points)) == pytest.approx(points, abs=1e-9)
