import cv2
import numpy as np
import pytest
from drawing import still
from PIL import Image
from scipy.ndimage import gaussian_filter1d

from duofold import Film, Scene
from duofold.devices import DUO
from duofold.effect import oracle
from duofold.effect.passes import every_column
from duofold.effect.pyramid import BlurPyramid
from duofold.graphics.atlas import Atlas
from duofold.health.specimen import text_page
from duofold.pixels import Patch


def stored_levels(pyramid, picture):
    atlas = Atlas(pyramid)
    atlas.fill(Patch(0, 0, picture), every_column(pyramid))
    return oracle.stored_levels(pyramid, atlas.read())


@pytest.mark.slow
@pytest.mark.parametrize("text_px", [13, 22, 40])
def test_every_level_is_within_1_2_of_a_true_gaussian(text_px):
    page = np.asarray(text_page((1400, 986), text_px).convert("RGBA"))
    pyramid = BlurPyramid(DUO, (1400, 986), shown_width=1400)
    sample = stored_levels(pyramid, page)
    rows, columns = (axis.ravel() for axis in np.mgrid[0:986:7, 0:1400:3])
    for level, sigma in enumerate(oracle.LEVELS):
        grey = page[..., 0].astype(np.float32)
        true = cv2.GaussianBlur(grey, (0, 0), sigma, borderType=cv2.BORDER_REPLICATE) if sigma else grey
        stored = sample(level, (columns + 0.5) / 1400, (rows + 0.5) / 986)[:, 0]
        assert np.abs(stored - true[rows, columns]).mean() <= 1.2, sigma


@pytest.mark.parametrize("size", ["640x360", "1080p", "4k", "story"])
def test_a_1400_wide_picture_takes_at_most_14_mb(text_picture, size):
    with Film(Scene.of(picture=text_picture, size=size)) as film:
        assert film.blur_stack_bytes <= 14_000_000


def test_edges_are_extended_before_blurring():
    picture = np.zeros((493, 700, 4), np.uint8)
    picture[:, 0] = 255  # extended, this one column is a half-plane of white
    pyramid = BlurPyramid(DUO, (700, 493), shown_width=700)
    edge = stored_levels(pyramid, picture)(13, np.array([0.5 / 700]), np.array([0.5]))
    assert edge[0] == pytest.approx([128.5] * 3, abs=1.5)


@pytest.fixture(scope="module")
def screenshot(tmp_path_factory):
    path = tmp_path_factory.mktemp("screenshot") / "page.png"
    text_page((2853, 2007), 34).save(path, compress_level=1)
    return path


def at_rest(picture, scale, shift_px):
    """The middle of the open display, at exactly `scale` pixels to the millimetre, moved by `shift_px`."""
    x, fov = -shift_px / scale, np.degrees(2 * np.arctan(300 / scale / 300))
    frame = still(picture, fold=0, size=(800, 600), eye=(x, 0, 300), target=(x, 0, 0), fov=fov)
    return frame[150:, :, 1].astype(float)


def lanczos(picture, scale, shift_px):
    across, down = 2853 / 157.77 / scale, 2007 / 110.97 / scale
    left, top = 2853 / 2 - (400 + shift_px) * across, 2007 / 2 - 150 * down
    box = (left, top, left + 800 * across, top + 450 * down)
    return np.asarray(Image.open(picture).convert("L").resize((800, 450), Image.Resampling.LANCZOS, box), float)


def crispness(image):
    return np.sqrt(np.mean(np.diff(image, axis=0) ** 2) + np.mean(np.diff(image, axis=1) ** 2))


# At 1080p; at both ends of one step of scale; with level 0 sharpened; at the file's own scale; and magnified.
@pytest.mark.slow
@pytest.mark.parametrize("scale", [6, 6.08, 6.09, 13, 18.1, 30])
def test_text_at_rest_is_as_crisp_as_lanczos_at_every_offset(screenshot, scale):
    shifts = (0, 0.25, 0.5, 0.75)
    ours, theirs = (
        [at_rest(screenshot, scale, shift) for shift in shifts],
        [lanczos(screenshot, scale, shift) for shift in shifts],
    )
    ratios = [crispness(a) / crispness(b) for a, b in zip(ours, theirs, strict=True)]
    assert min(ratios) >= (0.94 if scale == 18.1 else 0.98)  # there, every pixel can fall midway between four texels
    assert shimmer(ours, shifts) <= 0.01 * 255


def shimmer(frames, shifts):
    """How much the text's weight flickers as it slides: each frame is moved back, and compared with the others."""
    spectra = np.fft.rfft([gaussian_filter1d(frame, 1.0) for frame in frames])
    phases = np.exp(2j * np.pi * np.outer(shifts, np.fft.rfftfreq(800)))
    return np.fft.irfft(spectra * phases[:, None])[..., 30:-30].std(axis=0).mean()
