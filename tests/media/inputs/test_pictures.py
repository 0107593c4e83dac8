import warnings
import zlib

import cv2
import numpy as np
import pillow_heif
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from media.specimens import CORNERS, corners, error, flat, png_file, png_header, quadrants, save
from PIL import Image, ImageOps

from duofold import DuofoldError, DuofoldWarning
from duofold.media.inputs.colour import DISPLAY_P3
from duofold.media.inputs.icc import matrix_profile
from duofold.media.inputs.pictures import decode_picture, is_picture, read_picture

pillow_heif.register_heif_opener()
P3_RED = (234, 51, 35)
FORMATS = ["PNG", "JPEG", "WEBP", "TIFF", "AVIF", "HEIF", "GIF", "BMP"]


def tagged_png(path, pixels, primaries, transfer):
    rows = b"".join(b"\0" + row.tobytes() for row in pixels)
    chunks = png_header(*pixels.shape[1::-1]), (b"cICP", bytes([primaries, transfer, 0, 1]))
    path.write_bytes(png_file(*chunks, (b"IDAT", zlib.compress(rows)), (b"IEND", b"")))
    return path


@pytest.mark.parametrize("kind", FORMATS)
def test_a_picture_is_read_by_content_under_any_name(tmp_path, kind):
    path = save(tmp_path / "Bildschirm 100%d: 9.41\u202fAM 画.MP4", quadrants(), format=kind, quality=95)
    assert is_picture(path)
    assert error(corners(read_picture(path)), CORNERS) <= 3


@pytest.mark.parametrize("kind", ["PNG", "JPEG", "TIFF", "WEBP", "AVIF", "HEIF"])
def test_display_p3_by_profile(tmp_path, kind):
    path = save(tmp_path / "p3", flat(P3_RED), format=kind, quality=100, icc_profile=matrix_profile(DISPLAY_P3))
    assert error(read_picture(path).getpixel((9, 9)), (255, 0, 0)) <= (0 if kind in ("PNG", "TIFF") else 8)


def test_display_p3_by_cicp_agrees_with_the_css_matrix(tmp_path):
    pixels = np.random.default_rng(0).integers(60, 200, (16, 16, 3), np.uint8)
    pixels[0, 0] = P3_RED
    srgb_from_p3 = np.array([[1.22494, -0.22494, 0], [-0.04206, 1.04206, 0], [-0.01964, -0.07864, 1.09827]])
    light = (((pixels / 255 + 0.055) / 1.055) ** 2.4 @ srgb_from_p3.T).clip(0, 1)
    expected = 255 * np.where(light <= 0.0031308, 12.92 * light, 1.055 * light ** (1 / 2.4) - 0.055)
    image = read_picture(tagged_png(tmp_path / "p3.png", pixels, 12, 13))
    assert image.getpixel((0, 0)) == (255, 0, 0)
    assert error(image, expected) <= 1.5


def test_display_p3_by_nclx(tmp_path):
    tags = {"color_primaries": 12, "transfer_characteristics": 13, "matrix_coefficients": 6, "full_range_flag": 1}
    heic = save(tmp_path / "p3.heic", flat(P3_RED), quality=100, **tags)
    avif = save(tmp_path / "p3.avif", flat(P3_RED), quality=100)
    assert b"nclx\0\x01" in avif.read_bytes()
    avif.write_bytes(avif.read_bytes().replace(b"nclx\0\x01", b"nclx\0\x0c"))
    for path in heic, avif:
        assert error(read_picture(path).getpixel((9, 9)), (255, 0, 0)) <= 8


def test_an_hdr_still_is_tone_mapped(tmp_path):
    # 44% of PQ is 50 cd/m², which is 0.246 of reference white, or 136 in sRGB.
    assert error(read_picture(tagged_png(tmp_path / "pq.png", flat([112] * 3), 9, 16)), 136) <= 2


def test_an_unusable_profile_is_named(tmp_path):
    with pytest.warns(DuofoldWarning, match="colour profile"):
        image = read_picture(save(tmp_path / "a.png", flat(P3_RED), icc_profile=b"not a profile"))
    assert image.getpixel((0, 0)) == P3_RED


@pytest.mark.parametrize("channels", [1, 3])
@pytest.mark.parametrize("suffix", [".png", ".tiff"])
def test_sixteen_bits_are_scaled(tmp_path, channels, suffix):
    levels = np.arange(256).reshape(16, 16, 1)
    cv2.imwrite(str(path := tmp_path / f"deep{suffix}"), (levels * 257).repeat(channels, 2).astype(np.uint16))
    assert error(read_picture(path), levels) == 0


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP", "TIFF", "HEIF", "AVIF"])
@pytest.mark.parametrize("orientation", range(1, 9))
def test_orientation_is_applied_once(tmp_path, kind, orientation):
    stored = Image.fromarray(quadrants())
    stored.getexif()[0x0112] = orientation
    expected = ImageOps.exif_transpose(stored)
    image = read_picture(save(tmp_path / "a", quadrants(), format=kind, quality=95, exif=stored.getexif().tobytes()))
    assert image.size == ((64, 96) if orientation > 4 else (96, 64))
    assert error(corners(image), corners(expected)) <= 4


@pytest.mark.parametrize(
    ("mode", "colour", "options", "expected"),
    [
        ("RGBA", (200, 100, 50, 128), {}, (100, 50, 25)),
        ("LA", (200, 128), {}, (100, 100, 100)),
        ("P", (200, 100, 50), {}, (200, 100, 50)),
        ("P", (200, 100, 50), {"transparency": 0}, (0, 0, 0)),
        ("RGB", (200, 100, 50), {"transparency": (200, 100, 50)}, (0, 0, 0)),
        ("I;16", 40000, {"transparency": 40000}, (0, 0, 0)),
        ("1", 1, {}, (255, 255, 255)),
        ("CMYK", (0, 255, 255, 0), {"format": "TIFF"}, (255, 0, 0)),
    ],
)
def test_every_mode_is_flattened_on_black(tmp_path, mode, colour, options, expected):
    Image.new(mode, (4, 4), colour).save(tmp_path / "a.png", **options)
    assert read_picture(tmp_path / "a.png").getpixel((1, 1)) == expected


def test_xcode_png(tmp_path):
    deflate = zlib.compressobj(wbits=-15)
    rows = deflate.compress(bytes([0, 30, 20, 10, 255, 25, 50, 100, 128])) + deflate.flush()
    chunks = (b"CgBI", b"\x50\0\x20\x06"), png_header(2, 1, kind=6), (b"IDAT", rows[:3]), (b"IDAT", rows[3:])
    (path := tmp_path / "icon.png").write_bytes(png_file(*chunks, (b"IEND", b"")))
    assert is_picture(path)
    assert error(decode_picture(path), [[[10, 20, 30, 255], [200, 100, 50, 128]]]) <= 1


@pytest.mark.parametrize("side", [10_001, 60_000])
def test_too_many_pixels_are_refused_from_the_header(tmp_path, side):
    (path := tmp_path / "huge.png").write_bytes(png_file(png_header(side, side), (b"IDAT", b""), (b"IEND", b"")))
    with pytest.raises(DuofoldError, match="100 megapixels"):
        read_picture(path)


@pytest.mark.parametrize("kind", FORMATS)
@pytest.mark.parametrize("share", [0.02, 0.6])
def test_a_truncated_picture_is_refused(tmp_path, kind, share):
    noise = np.random.default_rng(0).integers(0, 256, (64, 64, 3), np.uint8)
    data = (path := save(tmp_path / "cut", noise, format=kind)).read_bytes()
    path.write_bytes(data[: round(share * len(data))])
    with pytest.raises(DuofoldError, match="truncated"):
        read_picture(path)


def test_a_photo_with_tiles_missing_is_refused(tmp_path):
    noise = np.random.default_rng(0).integers(0, 256, (256, 256, 3), np.uint8)
    data = (path := save(tmp_path / "a.heic", noise, tile_size=64)).read_bytes()
    assert b"grid" in data
    assert read_picture(path).size == (256, 256)
    path.write_bytes(data[: len(data) // 2])
    with pytest.raises(DuofoldError, match="part of the picture is missing"):
        read_picture(path)


@pytest.mark.parametrize("kind", FORMATS)
def test_a_damaged_picture_is_read_or_refused(tmp_path, kind):
    clean = (path := save(tmp_path / "a", quadrants(16, 16), format=kind)).read_bytes()

    @settings(derandomize=True, deadline=None, max_examples=40)
    @given(st.dictionaries(st.integers(0, len(clean) - 1), st.integers(0, 255), min_size=1, max_size=4))
    def check(changes):
        path.write_bytes(bytes(changes.get(place, byte) for place, byte in enumerate(clean)))
        try:
            with warnings.catch_warnings(category=DuofoldWarning, action="ignore"):
                assert read_picture(path).mode == "RGB"
        except DuofoldError as refusal:
            assert str(path) in str(refusal)

    check()
