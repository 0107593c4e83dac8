"""What the studio's server admits, reads and refuses."""

import json
import signal
import subprocess
import sys

import httpx
import pytest
from waiting import DEADLINE_S
from web.studio_client import TINY, Refused, image, pixels

import duofold
from duofold import DuofoldError
from duofold.web.studio import uploads
from duofold.web.studio.controls import CONTROLS
from duofold.web.studio.server import Studio


def kept(client):
    return [path for path in (client.studio.folder / "uploads").rglob("*") if path.is_file()]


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
    for method, path in (("GET", "/"), ("GET", "/api/start"), ("POST", "/api/documents")):
        assert client.http.request(method, path, headers=headers).status_code == 403


def test_its_own_page_and_a_link_to_it_are_admitted(client):
    port = httpx.URL(client.studio.url).port
    own = {"Host": f"localhost:{port}", "Origin": f"http://localhost:{port}", "Sec-Fetch-Site": "same-origin"}
    assert client.http.get("/api/start", headers=own).status_code == 200
    linked = client.http.get("/", headers={"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "document"})
    assert linked.status_code == 200
    assert "frame-ancestors 'none'" in linked.headers["content-security-policy"]


def test_it_serves_only_its_own_files(client, white_picture):
    paths = ["/routes.py", "/..%2froutes.py", "/%2e%2e/routes.py", f"/{white_picture}", "/api/exports/x/file"]
    assert {client.http.get(path).status_code for path in paths} == {404}
    assert client.http.get("/api/uploads/%2e%2e/thumbnail").status_code == 400


@pytest.mark.parametrize("option", [name for name, control in CONTROLS.items() if "file" in control.takes])
def test_a_path_is_awaited_and_never_opened(client, tmp_path, option):
    path = tmp_path / {"font": "a.ttf", "device": "a.toml"}.get(option, "a.png")
    path.write_bytes(b"were this opened, it would be refused")
    assert client.send(options={option: str(path)})["missing"] == [path.as_posix()]
    with pytest.raises(Refused, match="still needs"):
        client.start_export()
    assert client.drop(("a scene.toml", f"{option} = {json.dumps(str(path))}"))["missing"] == [path.as_posix()]


def test_uploads_have_a_limit_and_a_refused_one_leaves_nothing(client, monkeypatch):
    monkeypatch.setattr(uploads, "LARGEST_UPLOAD", 1000)
    for body in (b"x" * 1001, iter([b"x" * 600] * 2)):  # with its length declared, and without
        assert client.http.post("/api/uploads?name=big.png", content=body).status_code == 413
    for body, reason in ((b"", "notes.png is empty"), (b"some words", "notes.png ")):
        with pytest.raises(Refused, match=reason) as refusal:
            client.drop(("notes.png", body))
        assert str(client.studio.folder) not in str(refusal.value)
    assert kept(client) == []


@pytest.mark.slow
@pytest.mark.parametrize(
    "name",
    ["../../up.png", "..", "C:\\shots\\a\r\nb.png", "é" * 300, "画面 9.41\u202fAM.PNG", "~", "{a}.png", "CON.png"],
)
def test_a_name_is_only_text(client, name):
    (file,) = client.drop((name, image((142, 100), "red")))["files"].values()
    assert not set(file["name"]) & set("/\\\r\n")
    assert len(kept(client)) == 3  # the file, its record and its thumbnail
    client.set(**TINY)
    assert pixels(client.export(format="png", still={"fold": 0})[1])[32, 78].tolist() == pytest.approx(
        [255, 0, 0], abs=3
    )


@pytest.mark.parametrize("body", [b"\xff", b"[]", b'{"options": 3, "format": 3}', b'{"shot": -1, "format": "avi"}'])
def test_a_bad_request_gets_a_reason(client, body):
    for route in ("", "/exports", "/command"):
        with pytest.raises(Refused, match="malformed"):
            client.ask("POST", f"documents/{client.id}{route}", content=body)


def test_a_folder_with_other_files_is_not_taken_over(tmp_path):
    (tmp_path / "uploads").mkdir()
    with pytest.raises(DuofoldError, match="holds other files"):
        Studio(folder=tmp_path)


@pytest.mark.slow
def test_the_command_serves_until_it_is_stopped(white_picture, tmp_path):
    command = [sys.executable, "-m", "duofold", "studio", white_picture, "--no-browser", "--json", "--folder", tmp_path]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        try:
            url = httpx.URL(json.loads(process.stdout.readline())["url"])
            assert url.host == "127.0.0.1"
            assert httpx.get(url.join("/api/documents"), trust_env=False).json()[0]["name"] == "white.png"
            with pytest.raises(DuofoldError, match=f"cannot listen on port {url.port}"):
                Studio(port=url.port, folder=tmp_path)
        finally:
            process.send_signal(signal.SIGTERM)
        assert (process.communicate(timeout=DEADLINE_S)[1], process.returncode) == (b"", 0)
    with pytest.raises(DuofoldError, match="does not exist"):
        duofold.studio(tmp_path / "none.png", folder=tmp_path, browser=False)
