"""Each way to declare a colour space, against the same colour converted by the matrices of CSS Color 4."""

import struct
import zlib

import av
import cv2
import numpy as np
import pillow_heif
import pytest
from media.inputs.muxing import with_sample_box
from media.specimens import error, flat, png_file, png_header, record, save
from PIL import ExifTags, Image, PngImagePlugin

from duofold import DuofoldWarning
from duofold.media.inputs.colour import BT709, DISPLAY_P3
from duofold.media.inputs.fitting import WHOLE
from duofold.media.inputs.footage import open_footage
from duofold.media.inputs.icc import matrix_profile
from duofold.media.inputs.pictures import read_picture

STORED, FROM_P3, FROM_ADOBE_RGB, FROM_LINEAR = (200, 110, 90), (214, 104, 83), (225, 110, 88), (229, 175, 160)
P3_PROFILE = matrix_profile(DISPLAY_P3)


def shown(path):
    footage = open_footage(path)
    try:
        return footage.scale(footage.at(footage.duration_s)[0], WHOLE, (8, 8))[4, 4, :3]
    finally:
        footage.close()


def chromaticities(numbers):
    return struct.pack(">8I", *(round(number * 100_000) for number in numbers))


@pytest.mark.parametrize("animated", [False, True])
@pytest.mark.parametrize(
    ("chunks", "expected"),
    [
        ({b"iCCP": b"P3\0\0" + zlib.compress(P3_PROFILE)}, FROM_P3),
        ({b"cICP": bytes([12, 13, 0, 1])}, FROM_P3),
        ({b"cICP": bytes([1, 8, 0, 1])}, FROM_LINEAR),
        ({b"cICP": bytes([1, 13, 0, 1]), b"iCCP": b"P3\0\0" + zlib.compress(P3_PROFILE)}, STORED),
        ({b"cHRM": chromaticities(DISPLAY_P3), b"gAMA": struct.pack(">I", 45_455)}, FROM_P3),
        ({b"cHRM": chromaticities(BT709), b"gAMA": struct.pack(">I", 100_000)}, FROM_LINEAR),
        ({b"cHRM": chromaticities(BT709), b"gAMA": struct.pack(">I", 45_455)}, STORED),
        ({b"cHRM": chromaticities(DISPLAY_P3), b"sRGB": b"\0"}, STORED),
        ({b"cHRM": bytes(32), b"gAMA": bytes(4)}, STORED),
    ],
)
def test_a_png_still_or_animated(tmp_path, chunks, expected, animated):
    rest = [Image.fromarray(flat(STORED))] if animated else []
    data = save(tmp_path / "a.png", flat((9, 9, 9) if animated else STORED), append_images=rest).read_bytes()
    (tmp_path / "a.png").write_bytes(data[:33] + png_file(*chunks.items())[8:] + data[33:])
    assert error(shown(tmp_path / "a.png"), expected) <= 1


def test_a_gamma_with_no_primaries_is_named(tmp_path):
    (chunks := PngImagePlugin.PngInfo()).add(b"gAMA", struct.pack(">I", 100_000))
    with pytest.warns(DuofoldWarning, match="gamma of 1 but no primaries"):
        assert error(shown(save(tmp_path / "a.png", flat(STORED), pnginfo=chunks)), STORED) == 0


def test_a_cameras_adobe_rgb(tmp_path):
    exif = Image.Exif()
    exif[ExifTags.IFD.Exif] = {ExifTags.Base.ColorSpace: 0xFFFF, ExifTags.IFD.Interop: {1: "R03"}}
    assert error(shown(save(tmp_path / "a.jpg", flat(STORED), quality=100, exif=exif)), FROM_ADOBE_RGB) <= 2


def test_a_profile_in_a_bmp(tmp_path):
    pixel = bytes([*STORED[::-1], 0])
    header = struct.pack("<IiiHH40x4s52xII4x", 124, 1, 1, 1, 24, b"DEBM", 128, len(P3_PROFILE))
    (path := tmp_path / "a.bmp").write_bytes(struct.pack("<2sI4xI", b"BM", 0, 138) + header + pixel + P3_PROFILE)
    assert error(shown(path), FROM_P3) <= 1


@pytest.mark.parametrize("animated", [False, True])
def test_a_profile_in_a_gif(tmp_path, animated):
    rest = [Image.fromarray(flat(STORED))] if animated else []
    data = save(path := tmp_path / "a.gif", flat((9, 9, 9) if animated else STORED), append_images=rest).read_bytes()
    blocks = (P3_PROFILE[at : at + 255] for at in range(0, len(P3_PROFILE), 255))
    extension = b"!\xff\x0bICCRGBG1012" + b"".join(bytes([len(block)]) + block for block in blocks) + b"\0"
    after_palette = 13 + 3 * (2 << (data[10] & 7))
    path.write_bytes(data[:after_palette] + extension + data[after_palette:])
    assert error(shown(path), FROM_P3) <= 1


def test_a_profile_in_a_video(tmp_path):
    path = with_sample_box(record(tmp_path / "a.mov", [flat(STORED)]), b"colr", b"prof" + P3_PROFILE)
    assert error(shown(path), FROM_P3) <= 2


@pytest.mark.parametrize(
    ("tags", "expected"),
    [({"color_primaries": 12}, FROM_P3), ({"color_trc": 8}, FROM_LINEAR), ({"color_primaries": 6}, STORED)],
)
@pytest.mark.parametrize(
    ("name", "encoding"),
    [
        ("a.mp4", {}),
        ("a.webm", {"codec": "libvpx-vp9", "pix_fmt": "yuva420p", "options": {"lossless": "1"}}),
        ("a.mov", {"codec": "prores_ks", "pix_fmt": "yuva444p10le", "options": {"profile": "4"}}),
    ],
)
def test_a_videos_code_points(tmp_path, name, encoding, tags, expected):
    if name == "a.mov" and "color_trc" in tags:
        pytest.skip("ProRes has no linear transfer")
    assert error(shown(record(tmp_path / name, [flat(STORED)] * 2, tags=tags, **encoding)), expected) <= 2


def pq_png(path, signal):
    rows = b"".join(b"\0" + row.astype(">u2").tobytes() for row in signal)
    chunks = png_header(*signal.shape[1::-1], depth=16), (b"cICP", bytes([9, 16, 0, 1]))
    path.write_bytes(png_file(*chunks, (b"IDAT", zlib.compress(rows)), (b"IEND", b"")))


def pq_png_by_profile(path, signal):
    data = cv2.imencode(".png", signal)[1].tobytes()
    profile = P3_PROFILE + b"cicp\0\0\0\0" + bytes([9, 16, 0, 1])
    path.write_bytes(data[:33] + png_file((b"iCCP", b"PQ\0\0" + zlib.compress(profile)))[8:] + data[33:])


def pq_heic(path, signal):
    tags = {"color_primaries": 9, "transfer_characteristics": 16, "matrix_coefficients": 9, "full_range_flag": 1}
    pillow_heif.from_bytes("RGB;16", signal.shape[1::-1], signal.tobytes()).save(path, quality=-1, **tags)


def pq_avif(path, signal):
    frame = av.VideoFrame.from_ndarray(signal, "rgb48le").reformat(format="yuv420p10le", dst_colorspace="BT2020")
    with av.open(str(path), "w", "avif") as container:
        stream = container.add_stream("libsvtav1", 1, {"crf": "1"}, width=frame.width, height=64, pix_fmt="yuv420p10le")
        for name, value in {
            "color_primaries": 9,
            "color_trc": 16,
            "colorspace": 9,
            "color_range": frame.color_range,
        }.items():
            setattr(stream.codec_context, name, value)
        container.mux(stream.encode(frame) + stream.encode(None))


@pytest.mark.parametrize("write", [pq_png, pq_png_by_profile, pq_heic, pq_avif])
def test_an_hdr_still_is_tone_mapped_at_full_depth(tmp_path, write):
    ramp = np.linspace(0, 0.54, 1024)  # up to the knee, below which light is unchanged
    write(path := tmp_path / "ramp", np.tile(np.rint(65535 * ramp).astype(np.uint16)[:, None], (64, 1, 3)))
    root = ramp ** (1 / 78.84375)
    light = 10_000 / 203 * ((root - 0.8359375).clip(0) / (18.8515625 - 18.6875 * root)) ** (1 / 0.1593017578125)
    row = np.asarray(read_picture(path))[32, :, 1]
    assert error(row, 255 * np.where(light <= 0.0031308, 12.92 * light, 1.055 * light ** (1 / 2.4) - 0.055)) <= 2
    assert len(set(row)) > 200  # 8 bits would leave under 140
