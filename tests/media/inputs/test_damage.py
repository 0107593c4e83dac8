import threading

import av
import numpy as np
import pytest
from media.inputs.muxing import Tone, mix, with_sound
from media.specimens import number_of, numbered, quadrants, record, save
from PIL import Image
from waiting import DEADLINE_S

from duofold import DuofoldError
from duofold.media.inputs.footage import open_footage
from duofold.media.inputs.recording import Playhead, Recording

NOISE = list(np.random.default_rng(0).integers(0, 256, (30, 32, 48, 3), np.uint8))
LONG_GOP = {"crf": "30", "g": "300", "sc_threshold": "0"}


def count_frames(path):
    with Recording(path) as recording:
        return sum(1 for _ in recording.frames())


def zero(path, share=0.5, length=2048):
    """Damage the packets, and not an index that follows them."""
    with av.open(str(path)) as container:
        at = int(share * max(packet.pos or 0 for packet in container.demux()))
    data = bytearray(path.read_bytes())
    data[at : at + length] = bytes(length)
    path.write_bytes(data)


@pytest.mark.parametrize("share", [0.35, 0.5, 0.65])
@pytest.mark.parametrize(
    ("name", "encoding"),
    [
        *((f"a.{suffix}", {"options": LONG_GOP}) for suffix in ("mp4", "mkv", "ts", "m2ts", "flv", "avi", "nut")),
        ("a.mp4", {"options": LONG_GOP, "muxing": {"movflags": "frag_every_frame+empty_moov"}}),
        ("a.webm", {"codec": "libvpx-vp9", "options": {"deadline": "realtime", "crf": "40", "b": "0"}}),
        ("a.mov", {"codec": "prores_ks", "pix_fmt": "yuv422p10le", "options": {"profile": "0"}}),
    ],
)
def test_damage_in_the_middle_is_refused(tmp_path, name, encoding, share):
    path = record(tmp_path / name, NOISE, **encoding)
    assert count_frames(path) == 30
    zero(path, share)
    with pytest.raises(DuofoldError, match="damaged"):
        count_frames(path)
    assert av.logging.get_level() is None


@pytest.mark.parametrize("suffix", [".gif", ".png"])
def test_damage_in_an_animation_is_refused(tmp_path, suffix):
    head, *rest = map(Image.fromarray, NOISE[:8])
    head.save(path := tmp_path / f"a{suffix}", save_all=True, append_images=rest)
    zero(path)
    with pytest.raises(DuofoldError, match="damaged"):
        count_frames(path)


@pytest.mark.parametrize("share", [0.35, 0.5, 0.65])
def test_an_asf_file_that_lost_a_packet_is_refused(tmp_path, share):
    path = record(tmp_path / "a.wmv", NOISE, options={"crf": "10", "g": "1"})
    assert count_frames(path) == 30
    zero(path, share, 4096)
    with pytest.raises(DuofoldError, match="frames are missing"):
        count_frames(path)


def test_a_transport_stream_that_lost_whole_packets_is_refused(tmp_path):
    data = (path := record(tmp_path / "a.ts", NOISE, options=LONG_GOP)).read_bytes()
    middle = len(data) // 376 * 188
    path.write_bytes(data[:middle] + data[middle + 9 * 188 :])
    with pytest.raises(DuofoldError, match="damaged"):
        count_frames(path)


def test_a_transport_stream_may_start_and_stop_anywhere(tmp_path):
    options = {"x264-params": "open-gop=1:keyint=5:b-adapt=0:scenecut=0"}
    data = (path := record(tmp_path / "a.ts", NOISE, options=options)).read_bytes()
    path.write_bytes(data[len(data) // 4 + 7 : -len(data) // 10])
    assert 10 < count_frames(path) < 22


def test_damage_to_the_sound_is_refused(tmp_path):
    zero(path := with_sound(tmp_path / "a.m4a", Tone(codec="aac", to_s=2)))
    with pytest.raises(DuofoldError, match="sound breaks off"):
        mix(path, seconds=2)


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda data: b"[Warning] Multiple displays were found.\nDefaulting to the first.\n" + data, "text before"),
        (lambda data: data.replace(b"\n", b"\r\n"), "line endings"),
        (lambda data: b"\xff\xfe" + data.decode("cp437").encode("utf-16-le"), "PowerShell"),
    ],
)
def test_a_capture_that_a_shell_spoiled_says_how(tmp_path, spoil, cause):
    path = save(tmp_path / "a.png", quadrants())
    path.write_bytes(spoil(path.read_bytes()))
    with pytest.raises(DuofoldError, match=cause):
        open_footage(path)


def test_closing_waits_for_a_thread_that_is_decoding(tmp_path, monkeypatch):
    recording = Recording(record(tmp_path / "a.mp4", numbered(5)))
    decoding, closing, frames = threading.Event(), threading.Event(), []
    decode = recording._decode

    def paused(*arguments):
        decoding.set()
        assert closing.wait(DEADLINE_S)
        yield from decode(*arguments)

    monkeypatch.setattr(recording, "_decode", paused)
    reader = recording.frames()
    thread = threading.Thread(target=lambda: frames.append(next(reader)[1]))
    thread.start()
    assert decoding.wait(DEADLINE_S)
    threading.Timer(0.05, closing.set).start()
    recording.close()
    thread.join(DEADLINE_S)
    assert number_of(recording.to_rgb(frames[0])) == 0
    assert next(reader, None) is None
    assert number_of(recording.to_rgb(Playhead(recording).at(0.3))) == 3
