import math

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy import integrate, ndimage
from skimage import metrics

from duofold.analysis.compare.alignment import Alignment, align, overlay
from duofold.analysis.masks import fill_holes, fit_within, segment, to_planes
from duofold.analysis.metrics import HIGHEST_PSNR, iou, score, time_weights


def card(left, top, right, bottom, colour=(40, 60, 80), background=(240, 240, 240), size=(200, 120)):
    pixels = np.full((*size[::-1], 3), background, np.uint8)
    pixels[top:bottom, left:right] = colour
    return to_planes(pixels)


def aligned(reference, candidate):
    return overlay(reference, candidate, align(reference, candidate))


def test_two_rectangles_score_as_worked_out_by_hand():
    first = segment(card(20, 20, 80, 60, colour=(100, 100, 100), background=(200, 200, 200)))
    second = segment(card(40, 20, 100, 60, colour=(110, 110, 110), background=(200, 200, 200)))
    # Half of the union is overlap, 10 levels apart; a quarter is 100 apart, and a quarter 90.
    rmse = math.sqrt(10**2 / 2 + 100**2 / 4 + 90**2 / 4)
    expected = (0.5, 10 / 2 + 100 / 4 + 90 / 4, rmse, 20 * math.log10(255 / rmse), 10)
    assert score(first.planes, second.planes, first.mask, second.mask) == pytest.approx(expected)


def test_identical_frames_have_a_finite_perfect_score():
    frame = segment(card(20, 20, 80, 60))
    assert score(frame.planes, frame.planes, frame.mask, frame.mask) == (1, 0, 0, HIGHEST_PSNR, 0)


def test_black_against_white_overflows_nothing():
    black, everywhere = np.zeros((3, 720, 960), np.uint8), np.ones((720, 960), bool)
    assert score(black, ~black, everywhere, everywhere) == (1, 255, 255, 0, 255)


def test_masks_that_do_not_meet_get_no_credit_for_their_overlap():
    first, second = segment(card(10, 10, 30, 30)), segment(card(50, 50, 70, 70))
    scores = score(first.planes, second.planes, first.mask, second.mask)
    assert (scores.iou, scores.mae, scores.mae_overlap) == (0, 180, 180)


def test_scores_agree_with_opencv_and_scikit_image():
    dice = np.random.default_rng(0)
    first, second = dice.integers(0, 256, (2, 90, 130, 3), np.uint8)
    masks = dice.random((2, 90, 130)) < 0.6
    union, overlap = masks.any(axis=0), masks.all(axis=0)

    def mae(mask):
        return np.mean(cv2.mean(cv2.absdiff(first, second), mask.astype(np.uint8))[:3])

    expected = (
        cv2.countNonZero(overlap.astype(np.uint8)) / cv2.countNonZero(union.astype(np.uint8)),
        mae(union),
        math.sqrt(metrics.mean_squared_error(first[union], second[union])),
        metrics.peak_signal_noise_ratio(first[union], second[union]),
        mae(overlap),
    )
    assert score(to_planes(first), to_planes(second), *masks) == pytest.approx(expected)


@given(st.lists(st.floats(0.001, 5), min_size=1, max_size=30))
def test_time_weights_are_the_trapezoidal_rule(gaps):
    times = np.cumsum([3, *gaps])
    values = np.sin(times)
    assert time_weights(times) @ values == pytest.approx(integrate.trapezoid(values, times) / np.ptp(times), abs=1e-9)


def test_time_weights_of_a_long_gap_and_of_one_frame():
    assert time_weights([0, 1, 4]).tolist() == [1 / 8, 4 / 8, 3 / 8]
    assert time_weights([2.0]).tolist() == [1]


@pytest.mark.parametrize("level", [0, 10, 128, 240, 255])
def test_the_mask_is_what_lies_over_twenty_levels_away_in_any_channel(level):
    planes = np.full((3, 5, 258), level, np.uint8)
    planes[2, 2, 1:-1] = np.arange(256)
    assert segment(planes).mask[2, 1:-1].tolist() == [abs(value - level) > 20 for value in range(256)]


def test_a_white_screen_on_a_white_background_is_still_the_device():
    planes = card(20, 20, 80, 60, colour=(0, 0, 0), background=(255, 255, 255))
    planes[:, 22:58, 22:78] = 255
    assert segment(planes).mask.sum() == 60 * 40


@given(arrays(bool, (9, 11), elements=st.booleans(), fill=st.nothing()))
def test_holes_are_filled_as_scipy_fills_them(mask):
    assert np.array_equal(fill_holes(mask), ndimage.binary_fill_holes(mask))


@pytest.mark.parametrize(
    ("size", "fitted"), [((1920, 1080), (960, 540)), ((1080, 1920), (405, 720)), ((640, 360), (640, 360))]
)
def test_frames_are_shrunk_to_fit_and_never_stretched(size, fitted):
    assert fit_within(size) == fitted


def test_alignment_undoes_scale_and_translation():
    pair = aligned(segment(card(60, 20, 140, 100)), segment(card(0, 10, 40, 50, size=(90, 70))))
    assert pair.alignment == pytest.approx((2, 60, 0))
    assert iou(pair.reference_mask, pair.candidate_mask) == 1


def test_alignment_does_not_undo_a_stretch():
    pair = aligned(segment(card(80, 40, 120, 80)), segment(card(20, 50, 100, 70)))
    assert iou(pair.reference_mask, pair.candidate_mask) == pytest.approx(800 / 2400)


@pytest.mark.parametrize("box", [(31, 17, 118, 83), (5, 9, 160, 110), (100, 60, 147, 97)])
def test_resampling_agrees_with_opencv(box):
    planes = card(*box)
    planes[:, box[1] : box[3], box[0] : box[2]] = np.random.default_rng(1).integers(0, 200, box[2] - box[0])
    pair = aligned(segment(card(50, 30, 135, 98)), segment(planes))
    scale, x, y = pair.alignment
    matrix = np.array([[scale, 0, x + (scale - 1) / 2], [0, scale, y + (scale - 1) / 2]])
    moved = cv2.warpAffine(np.dstack(planes), matrix, (200, 120), borderValue=(240, 240, 240))
    assert np.abs(pair.box.crop(to_planes(moved)).astype(int) - pair.candidate).mean() < 0.6


@pytest.mark.parametrize("alignment", [Alignment(), Alignment(1.1, -3.4, 2.7)])
def test_a_row_step_keeps_those_rows_of_the_whole_overlay(alignment):
    planes = card(31, 17, 118, 83)
    planes[:, 17:83, 31:118] = np.random.default_rng(1).integers(0, 200, (3, 66, 87))
    frames = segment(card(50, 30, 135, 98)), segment(planes)
    for whole, some in zip(overlay(*frames, alignment)[2:], overlay(*frames, alignment, 7)[2:], strict=True):
        assert np.array_equal(whole[..., ::7, :], some)


def test_a_screen_of_the_backgrounds_colour_is_the_device_though_its_frame_has_a_gap():
    planes = np.full((3, 100, 120), 128, np.uint8)
    planes[:, 10:90, 10:110] = 0
    planes[:, 14:86, 14:106] = 128
    planes[:, 50:52, 10:12] = planes[:, 50:56, 12:13] = planes[:, 54:56, 12:14] = 128
    mask = segment(planes).mask
    assert mask[14:86, 14:106].all() and mask.sum() == 80 * 100 - 2 * 3
    planes[:, 14:86, 10:14] = 128
    assert not segment(planes).mask[14:86, 14:106].any()
