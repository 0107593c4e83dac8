"""The studio's server, through its own requests."""

import json
import shlex
import signal
import subprocess
import sys
import time
import zipfile
from io import BytesIO
from pathlib import Path

import httpx
import numpy as np
import pytest
from PIL import Image

import duofold
from duofold import DuofoldError, Scene
from duofold.media.scene_file import parse_scene
from duofold.web.studio import uploads
from duofold.web.studio.document import FORMATS
from duofold.web.studio.server import Studio

TINY = {"size": "96x54", "motion": "natural", "fps": 5}


@pytest.fixture
def studio():
    with Studio() as running:
        yield running


@pytest.fixture
def client(studio):
    with httpx.Client(base_url=studio.url, trust_env=False, timeout=60) as opened:
        yield opened


def upload(client, path, name=None):
    return client.post("/api/uploads", params={"name": name or path.name}, content=path.read_bytes()).json()


def finished(client, job, until=lambda job: job["state"] != "running"):
    deadline = time.monotonic() + 120
    while not until(job):
        assert time.monotonic() < deadline, job
        time.sleep(0.02)
        job = client.get(f"/api/exports/{job['id']}").json()
    return job


def export(client, **request):
    job = finished(client, client.post("/api/exports", json=request).json())
    assert job["state"] == "done", job
    return job["name"], client.get(f"/api/exports/{job['id']}/file").content


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "elsewhere.test"},
        {"Host": "127.0.0.1:1"},
        {"Origin": "http://elsewhere.test"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site"},
        {"Sec-Fetch-Site": "same-site", "Sec-Fetch-Dest": "iframe"},
    ],
)
def test_other_sites_are_refused(client, headers):
    for method, path in (("GET", "/"), ("GET", "/api/start"), ("POST", "/api/exports")):
        assert client.request(method, path, headers=headers).status_code == 403


def test_its_own_page_and_a_link_to_it_are_admitted(client, studio):
    port = httpx.URL(studio.url).port
    own = {"Host": f"localhost:{port}", "Origin": f"http://localhost:{port}", "Sec-Fetch-Site": "same-origin"}
    assert client.get("/api/start", headers=own).status_code == 200
    linked = client.get("/", headers={"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "document"})
    assert linked.status_code == 200
    assert "frame-ancestors 'none'" in linked.headers["content-security-policy"]


def test_it_reads_and_serves_only_uploads(client, white_picture):
    for path in ("/routes.py", "/..%2froutes.py", "/%2e%2e/routes.py", f"/{white_picture}", "/api/exports/x/file"):
        assert client.get(path).status_code == 404
    for slot in ("picture", "cover", "background"):
        for document in ({"options": {slot: str(white_picture)}}, {"files": {slot: str(white_picture)}}):
            for route in ("preview", "exports", "scene/save"):
                assert "drop" in client.post(f"/api/{route}", json=document).json()["error"]
        loaded = client.post("/api/scene/load", content=f"{slot} = {json.dumps(str(white_picture))}").json()
        assert loaded == {"options": {}, "files": {}, "missing": {slot: "white.png"}}


def test_uploads_have_a_limit_and_a_refused_one_leaves_nothing(client, studio, monkeypatch):
    monkeypatch.setattr(uploads, "LARGEST_UPLOAD", 1000)
    for body in (b"x" * 1001, iter([b"x" * 600] * 2)):  # with its length declared, and without
        assert client.post("/api/uploads?name=big.png", content=body).status_code == 413
    for body, reason in ((b"", "notes.png is empty"), (b"some words", "notes.png ")):
        refusal = client.post("/api/uploads?name=notes.png", content=body)
        assert refusal.status_code == 400
        assert reason in refusal.json()["error"]
        assert str(studio.folder) not in refusal.text
    assert list(studio.folder.iterdir()) == []


@pytest.mark.parametrize("name", ["../../up.png", "..", "C:\\shots\\a\r\nb.png", "é" * 300, "画面 9.41\u202fAM.PNG"])
def test_a_name_is_only_text(client, studio, white_picture, name):
    known = upload(client, white_picture, name)
    assert not set(known["name"]) & set("/\\\r\n")
    assert [path.parent.parent for path in studio.folder.rglob("*") if path.is_file()] == [studio.folder]
    _, data = export(client, options=TINY, files={"picture": known["id"]}, format="png")
    assert Image.open(BytesIO(data)).size == (96, 54)


@pytest.mark.parametrize(
    "body", [b"", b"[]", b'{"options": 3}', b'{"options": {"size": "huge"}}', b'{"files": {"a": "b"}}']
)
def test_a_bad_request_gets_a_reason(client, body):
    for route in ("preview", "exports", "command", "scene/save", "scene/load"):
        answer = client.post(f"/api/{route}", content=body or b"\xff")
        assert (answer.status_code, bool(answer.json()["error"])) == (400, True)


def test_every_format_is_what_render_writes(client, white_picture, tmp_path):
    files = {"picture": upload(client, white_picture)["id"]}
    for format, kind in FORMATS.items():
        name, data = export(client, options=TINY, files=files, format=format)
        assert name == f"white-fold{kind.suffix or '.zip'}"
        direct = duofold.render(white_picture, tmp_path / f"direct{kind.suffix}", **TINY).output
        if format == "frames":
            archive = zipfile.ZipFile(BytesIO(data))
            assert {one: archive.read(one) for one in archive.namelist()} == {
                one.name: one.read_bytes() for one in direct.iterdir()
            }
        elif format == "webm":  # its header holds a random id
            assert len(data) == direct.stat().st_size
        else:
            assert data == direct.read_bytes(), format


def test_an_export_can_be_cancelled_or_refused(client, studio, white_picture):
    files = {"picture": upload(client, white_picture)["id"]}
    job = client.post("/api/exports", json={"options": {"size": "320x180", "duration": 500}, "files": files}).json()
    job = finished(client, job, until=lambda job: job["done"])
    job = finished(client, client.delete(f"/api/exports/{job['id']}").json())
    assert job["state"] == "cancelled"
    assert 0 < job["done"] < job["total"]
    job = finished(client, client.post("/api/exports", json={"options": {"size": "97x54"}, "files": files}).json())
    assert "even width" in job["error"]
    assert [path.name for path in studio.folder.rglob("*") if path.is_file()] == ["white.png"]


def test_the_command_and_the_scene_file_say_the_same(client, text_picture, tmp_path):
    name = "-it's $HOME; a `shot`.png"
    (tmp_path / name).write_bytes(text_picture.read_bytes())
    options = {"size": "160x90", "eye": [-40, 10.5, 300], "shadow": False, "background": "#123..#fff", "time": 1.25}
    options |= {"checkpoints": [{"time": 0, "fold": 150}, {"time": 2, "fold": 20}], "lock_screen": True, "date": "-1 '"}
    document = {"options": options, "files": {"picture": upload(client, text_picture, name)["id"]}}

    saved = client.post("/api/scene/save", json=document).json()
    assert parse_scene(saved["text"], Path()) == Scene.of(picture=name, **options)
    loaded = client.post("/api/scene/load", content=saved["text"]).json()
    assert (loaded["files"], Scene.of(**loaded["options"])) == (document["files"], Scene.of(**options))

    answer = client.post("/api/command", json=document | {"format": "png"}).json()
    (tmp_path / answer["scene"]).write_text(saved["text"])
    subprocess.run([sys.executable, "-m", *shlex.split(answer["command"])], cwd=tmp_path, check=True)
    output, data = export(client, **document, format="png")
    assert np.array_equal(Image.open(tmp_path / output), Image.open(BytesIO(data)))


def test_the_command_serves_until_it_is_stopped(white_picture, tmp_path):
    command = [sys.executable, "-m", "duofold", "studio", str(white_picture), "--no-browser", "--json"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        try:
            url = httpx.URL(json.loads(process.stdout.readline())["url"])
            assert url.host == "127.0.0.1"
            assert httpx.get(url.join("/api/start"), trust_env=False).json()["uploads"][0]["size"] == [1400, 985]
            with pytest.raises(DuofoldError, match=f"cannot listen on port {url.port}"):
                Studio(port=url.port)
        finally:
            process.send_signal(signal.SIGTERM)
        assert (process.communicate(timeout=60)[1], process.returncode) == (b"", 0)
    with pytest.raises(DuofoldError, match="does not exist"):
        duofold.studio(tmp_path / "none.png", browser=False)
