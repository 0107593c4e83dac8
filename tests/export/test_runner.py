"""A batch gives the same films however many run at once."""

import threading

import pytest
from PIL import Image

import duofold
from duofold.export import runner

SMALL = {"size": (64, 48), "duration": 0.2, "hold": 0}


@pytest.fixture
def pictures(tmp_path):
    paths = [tmp_path / f"{colour}.png" for colour in ("red", "green", "blue", "orange", "white")]
    for path in paths:
        Image.new("RGB", (142, 100), path.stem).save(path)
    return paths


def test_jobs_at_once_write_what_jobs_in_turn_do(tmp_path, monkeypatch, pictures):
    pictures[1].write_text("not a picture")
    written = []
    for cores in (2, 8):
        monkeypatch.setattr(runner, "CORES", cores)
        folder, calls = tmp_path / str(cores), []

        def progress(done, total, calls=calls):
            calls.append((done, threading.current_thread()))

        batch = duofold.render(pictures, folder, format="frames", progress=progress, **SMALL)
        assert [film.output.name for film in batch.films] == ["red", "blue", "orange", "white"]
        assert [failure.picture for failure in batch.failures] == [pictures[1]]
        assert calls[-1][0] == batch.frames == 4 * 7
        assert {thread for _, thread in calls} == {threading.current_thread()}
        written.append({path.relative_to(folder): path.read_bytes() for path in folder.glob("*/*.png")})
    assert written[0] == written[1] and len(written[0]) == 4 * 7


@pytest.mark.slow
def test_stopping_a_batch_stops_every_job_and_leaves_no_part_of_a_film(tmp_path, monkeypatch, pictures):
    def stop(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr(runner, "CORES", 8)
    with pytest.raises(KeyboardInterrupt):
        duofold.render(pictures, tmp_path / "films", progress=stop, **SMALL | {"duration": 100})
    assert set(tmp_path.iterdir()) == set(pictures)
    assert not [thread for thread in threading.enumerate() if thread.name.startswith("duofold-job")]
