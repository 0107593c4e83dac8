"""duofold replaces or removes only what the user named, or what it wrote itself."""

import os
import shutil
import stat
from concurrent.futures import ThreadPoolExecutor
from io import StringIO

import pytest

import duofold
from duofold import DuofoldError
from duofold.media.outputs.targets import DerivedFile, Folder, NamedFile, NewFile

SMALL = {"size": (64, 48), "duration": 0.1, "hold": 0}
NAMES = r"index\.html|\d\.png"


def fill(folder, **files):
    with Folder(folder, NAMES).staged() as temporary:
        for name, text in files.items():
            (temporary / name).write_text(text)


def write(target, text):
    with target.staged() as temporary:
        temporary.write_text(text)
    return target.path


def contents(folder):
    return {path.name: path.read_text() for path in folder.glob("[!.]*")}


def test_a_folder_is_written_again_after_it_has_been_copied(tmp_path):
    fill(tmp_path / "a/b", **{"1.png": "one", "2.png": "two"})
    (tmp_path / "a/b/notes.txt").write_text("mine")
    copy = shutil.copytree(tmp_path / "a/b", tmp_path / "copy", copy_function=shutil.copyfile)
    fill(copy, **{"1.png": "new"})
    assert contents(copy) == {"1.png": "new", "notes.txt": "mine"}


@pytest.mark.parametrize("change", ["added", "edited", "renamed", "linked", "folder"])
def test_a_file_that_the_user_has_touched_is_no_longer_ours(tmp_path, change):
    fill(tmp_path, **{"1.png": "one", "index.html": "page"})
    ours, theirs = tmp_path / "1.png", tmp_path / ("1.png" if change == "edited" else "2.png")
    if change == "renamed":
        ours.rename(theirs)
    elif change == "linked":
        theirs.symlink_to(ours)
    elif change == "folder":
        theirs.mkdir()
    else:
        before = ours.stat()
        theirs.write_text("own")  # the same length and time
        os.utime(theirs, ns=(before.st_atime_ns, before.st_mtime_ns))
    for make in (lambda: Folder(tmp_path, NAMES), lambda: DerivedFile(theirs)):
        with pytest.raises(DuofoldError, match=theirs.name):
            make()


def test_a_file_that_appears_during_the_work_is_kept(tmp_path):
    target = DerivedFile(tmp_path / "home.mp4")
    target.path.write_text("mine")
    with pytest.raises(DuofoldError, match="would be lost"):
        write(target, "film")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]


def test_runs_at_once_take_different_names_and_all_stay_ours(tmp_path):
    targets = [NewFile(tmp_path / "film.mp4") for _ in range(8)]
    derived = [tmp_path / f"batch/{number}.mp4" for number in range(8)]
    with ThreadPoolExecutor(8) as pool:
        paths = list(pool.map(write, targets, "abcdefgh"))
        for text in ("first", "again"):
            list(pool.map(write, map(DerivedFile, derived), [text] * 8))
    assert [path.read_text() for path in paths] == list("abcdefgh")
    assert {path.read_text() for path in derived} == {"again"}


@pytest.mark.skipif(os.name != "posix", reason="needs POSIX modes")
def test_a_replaced_file_keeps_its_permissions(tmp_path):
    writers = {
        "named": lambda: write(NamedFile(tmp_path / "named"), "a"),
        "derived": lambda: write(DerivedFile(tmp_path / "derived"), "a"),
        "1.png": lambda: fill(tmp_path, **{"1.png": "a"}),
    }
    for name, writer in writers.items():
        writer()
        (tmp_path / name).chmod(0o604)
        writer()
        assert stat.S_IMODE((tmp_path / name).stat().st_mode) == 0o604


def test_missing_folders_are_made_only_for_a_finished_output(tmp_path):
    with pytest.raises(KeyboardInterrupt), NamedFile(tmp_path / "a/b/film").staged():
        raise KeyboardInterrupt
    assert not list(tmp_path.iterdir())
    assert write(NamedFile(tmp_path / "a/b/film"), "film").read_text() == "film"


@pytest.mark.parametrize(
    "name", ["", " ", "-", ".mp4", "films/.webm", ".HTML", 3, StringIO()], ids=lambda name: repr(name)[:12]
)
def test_a_name_that_is_a_slip_is_refused(tmp_path, monkeypatch, name):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(DuofoldError):
        duofold.render(None, name, **SMALL)
    assert not list(tmp_path.iterdir())


def test_a_still_does_not_clear_another_programs_frames(tmp_path, white_picture):
    (tmp_path / "frame-0042.png").write_text("mine")
    with pytest.raises(DuofoldError, match=r"frame-0042\.png"):
        duofold.render(white_picture, tmp_path, fold=40, progress=pytest.fail, **SMALL)
    assert contents(tmp_path) == {"frame-0042.png": "mine"}


def test_a_batch_runs_again_but_keeps_the_users_recording(tmp_path, white_picture):
    pictures = [shutil.copy(white_picture, tmp_path / name) for name in ("away.png", "home.png")]
    for _ in range(2):
        assert len(duofold.render(pictures, tmp_path, **SMALL).films) == 2
    (tmp_path / "home.mp4").write_text("mine")
    with pytest.raises(DuofoldError, match=r"home\.mp4"):
        duofold.render(pictures, tmp_path, progress=pytest.fail, **SMALL)
    assert (tmp_path / "home.mp4").read_text() == "mine"


@pytest.mark.slow
def test_a_shortened_film_leaves_none_of_its_own_old_stills(tmp_path):
    def stills(count, *names, **more):
        options = {"shots": [{"fold": 90}] * count, "variants": {name: {} for name in names}, "size": (64, 48)}
        duofold.render(None, tmp_path, format="png", **options, **more)
        return sorted(file.stem for file in tmp_path.glob("*.png"))

    stills(5, "en", "ja")
    (tmp_path / "en-3.png").write_text("retouched")
    left = stills(1, "en", background=tmp_path / "en-4.png")
    assert left == ["en-1", "en-3", "en-4", *(f"ja-{number}" for number in range(1, 6))]
    assert stills(2, "en", "ja") == ["en-1", "en-2", "en-3", "ja-1", "ja-2"]
