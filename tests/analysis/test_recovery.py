import cv2
import numpy as np
import pytest
from PIL import Image

import duofold


def cards(width, height):
    dice, pixels = np.random.default_rng(0), np.full((height, width, 3), 245, np.uint8)
    for x, y in dice.integers(0, (width, height), (width * height // 3000, 2)):
        pixels[y : y + dice.integers(3, 80), x : x + dice.integers(3, 80)] = dice.integers(0, 256, 3)
    return pixels


def save_pair(folder, sharp, sigma, gain, offset, border=cv2.BORDER_REFLECT_101, noise=0):
    smooth = cv2.GaussianBlur(sharp.astype(np.float32), (0, 0), sigma, borderType=border) if sigma else sharp
    levels = gain * smooth + offset + np.random.default_rng(1).normal(0, noise, sharp.shape)
    paths = folder / "sharp.png", folder / "blurred.png"
    for path, pixels in zip(paths, (sharp, levels.round().clip(0, 255).astype(np.uint8)), strict=True):
        Image.fromarray(pixels).save(path, compress_level=1)
    return paths


@pytest.mark.slow
@pytest.mark.parametrize(
    ("size", "truth", "options"),
    [
        ((400, 300), (8, 0.8, 18), {}),
        ((400, 300), (8, 0.8, 18), {"border": cv2.BORDER_CONSTANT}),
        ((400, 300), (8, 0.8, 18), {"border": cv2.BORDER_REPLICATE, "noise": 3}),
        ((400, 300), (0.6, 0.5, 40), {}),
        ((400, 300), (0, 0.7, 30), {}),
        ((400, 300), (3, 1.5, -40), {}),
        ((1400, 986), (8, 0.8, 18), {}),
        ((1400, 986), (1.2, 0.8, 18), {}),
        ((1400, 986), (38, 0.8, 18), {}),
    ],
)
def test_opencv_s_blur_comes_back_within_one_per_cent(tmp_path, size, truth, options):
    found = duofold.recover(*save_pair(tmp_path, cards(*size), *truth, **options))
    assert (found.sigma, found.gain, found.offset) == pytest.approx(truth, rel=0.01)


def test_the_rounding_of_large_flat_areas_does_not_bias_the_offset(tmp_path):
    sharp = np.full((600, 900, 3), 252, np.uint8)
    sharp[:, :300] = 23
    sharp[200:400, 450:750] = cards(300, 200)
    found = duofold.recover(*save_pair(tmp_path, sharp, 8, 0.8, 18))
    assert (found.sigma, found.gain, found.offset) == pytest.approx((8, 0.8, 18), rel=0.01)


@pytest.mark.parametrize(
    ("size", "sigma"), [((300, 200), 26), ((300, 200), 80), pytest.param((1400, 986), 140, marks=pytest.mark.slow)]
)
def test_a_blur_past_the_ceiling_of_the_search_is_refused(tmp_path, size, sigma):
    with pytest.raises(duofold.DuofoldError, match="end of the search"):
        duofold.recover(*save_pair(tmp_path, cards(*size), sigma, 0.8, 18))


def test_a_blur_just_under_the_ceiling_is_measured(tmp_path):
    assert duofold.recover(*save_pair(tmp_path, cards(300, 200), 24, 0.8, 18)).sigma == pytest.approx(24, rel=0.01)


@pytest.mark.parametrize("sigma", [0.5, 1, 8, 30])
def test_pictures_in_the_wrong_order_are_refused_rather_than_called_unblurred(tmp_path, sigma):
    with pytest.raises(duofold.DuofoldError, match="sharp one comes first"):
        duofold.recover(*save_pair(tmp_path, cards(300, 200), sigma, 0.8, 18)[::-1])


@pytest.mark.parametrize("sigma", [0, 2, 8])
@pytest.mark.parametrize("profile", [lambda x: 20 + 0.7 * x, lambda x: 128 + 90 * np.sin(x / 12)], ids=["ramp", "sine"])
def test_a_picture_that_every_blur_only_scales_is_refused(tmp_path, profile, sigma):
    sharp = np.tile(profile(np.arange(300)).round().astype(np.uint8)[:, None], (200, 1, 3))
    with pytest.raises(duofold.DuofoldError, match="cannot be measured"):
        duofold.recover(*save_pair(tmp_path, sharp, sigma, 0.8, 18))


def test_misaligned_pictures_get_a_warning(tmp_path):
    sharp, blurred = save_pair(tmp_path, cards(300, 200), 2, 0.8, 18)
    Image.fromarray(np.roll(cards(300, 200), 6, axis=1)).save(sharp)
    with pytest.warns(duofold.DuofoldWarning, match="explain only"):
        duofold.recover(sharp, blurred)


@pytest.mark.parametrize(("size", "message"), [((200, 100), "one flat colour"), ((100, 100), "of one size")])
def test_pictures_that_cannot_be_measured_are_refused(tmp_path, size, message):
    Image.fromarray(cards(200, 100)).save(tmp_path / "sharp.png")
    Image.new("RGB", size, "teal").save(tmp_path / "other.png")
    with pytest.raises(duofold.DuofoldError, match=message):
        duofold.recover(tmp_path / "sharp.png", tmp_path / "other.png")
