import numpy as np
import pytest
from PIL import Image, ImageFilter

from duofold.media.inputs import bands, hdr, icc
from duofold.media.inputs.colour import BT709, BT2020, ColourSpace
from duofold.media.inputs.fitting import WHOLE, compose, lay_out, sharpening_kernel
from duofold.media.inputs.footage import scaled

# It stays clear of 0 and 255, since Pillow clips between its two passes, and chooses their order by the sizes.
NOISE = Image.fromarray(np.random.default_rng(0).integers(80, 176, (210, 300, 3), np.uint8))


@pytest.fixture(autouse=True)
def thin_bands(monkeypatch):
    monkeypatch.setattr(bands, "_BAND_PIXELS", 2000)


@pytest.mark.parametrize("size", [(300, 210), (171, 120), (451, 316), (50, 35)])
@pytest.mark.parametrize("sharpening", [0, 0.15])
def test_bands_join_into_the_picture_that_pillow_scales_whole(size, sharpening):
    whole = NOISE.resize(size, Image.Resampling.LANCZOS, reducing_gap=2.5)
    if sharpening:
        whole = whole.filter(ImageFilter.Kernel((3, 3), sharpening_kernel(sharpening), scale=1))
    difference = np.abs(scaled(NOISE, WHOLE, size, sharpening) - np.asarray(whole.convert("RGBA"), int))
    assert difference.max() <= 2 * np.abs(sharpening_kernel(sharpening)).sum()  # each pass rounds


@pytest.mark.parametrize(("primaries", "transfer"), [(12, 13), (9, 16)])
def test_colours_convert_alike_in_bands_and_runs(primaries, transfer):
    """Against a conversion of every pixel. Runs of one to three pixels cross the ends of rows."""
    noise = np.asarray(NOISE.convert("RGBA"))
    lengths = np.random.default_rng(0).integers(1, 4, noise.size // 4)
    pixels = np.repeat(noise.reshape(-1, 4), lengths, axis=0)[: len(lengths)].reshape(noise.shape)
    colours = ColourSpace.of_code_points(primaries, transfer)
    if colours.is_hdr:
        srgb_from_source = np.linalg.inv(icc.xyz_from_rgb(BT709)) @ icc.xyz_from_rgb(BT2020)
        pixels = pixels * np.uint16(257)
        wanted = hdr.tone_map(pixels[..., :3], transfer, srgb_from_source)
    else:
        wanted = colours.image_to_srgb(Image.fromarray(pixels[..., :3])).convert("RGBA")
    assert np.array_equal(colours.to_srgb(pixels), wanted)


@pytest.mark.parametrize("shape", [(1179, 2556), (1920, 1080), (1000, 1000)])
def test_padding_leaves_no_pixel_unset(monkeypatch, shape):
    monkeypatch.setattr(np, "empty", lambda shape, dtype: np.zeros(shape, dtype))
    layout, size = lay_out(shape, 1.42, "pad"), (568, 400)
    picture = np.asarray(NOISE.resize(layout.pixels(size)[2:]).convert("RGBA"))
    assert compose(picture, layout, size)[..., 3].min() == 255
