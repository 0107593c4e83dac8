"""The studio's server as its page uses it."""

import json
import shlex
import subprocess
import sys
import time
import tomllib
import zipfile
from contextlib import contextmanager
from io import BytesIO
from unittest import mock

import av
import httpx
import numpy as np
from PIL import Image
from waiting import DEADLINE_S

from duofold.web.studio import editor, preview
from duofold.web.studio.server import Studio

TINY = {"size": "128x64", "motion": "natural", "fps": 5}


class Refused(Exception):
    pass


class Client:
    """One tab. `state` is the last answer about its document."""

    def __init__(self, http, studio):
        self.http, self.studio = http, studio
        self.id, self.state = self.ask("GET", "start").json()["document"], {}

    def ask(self, method, path, **request):
        answer = self.http.request(method, f"/api/{path}", **request)
        if answer.is_error:
            raise Refused(answer.json()["error"])
        return answer

    def send(self, **request):
        have = list(self.state.get("bundle", {}).get("parts", ()))
        request = {"have": have, "variant": self.state.get("variant")} | request
        self.state = self.ask("POST", f"documents/{self.id}", json=request).json()
        self.id = self.state["id"]
        return self.state

    def set(self, shot=None, **options):
        return self.send(options=options, shot=shot)["table"]

    def shots(self, action, index, **more):
        return self.send(shots={"action": action, "index": index} | more)["table"]["shots"]

    def drop(self, *files, option=None, shot=None):
        """Each file is its name and its bytes."""
        uploads = [self.ask("POST", "uploads", params={"name": name}, content=data).json() for name, data in files]
        dropped = [{"upload": upload["id"], "name": name} for upload, (name, _) in zip(uploads, files, strict=True)]
        return self.send(drop={"files": dropped, "option": option}, shot=shot)

    def saved(self, **params):
        return self.ask("GET", f"documents/{self.id}/scene", params=params).content

    def saved_table(self):
        return tomllib.loads(self.saved().decode())

    def exports(self):
        return self.ask("GET", f"documents/{self.id}").json()["exports"]

    def start_export(self, **request):
        request = {"variant": self.state.get("variant")} | request
        return self.ask("POST", f"documents/{self.id}/exports", json=request).json()["id"]

    def wait_for(self, id, reached=lambda export: export["state"] != "running"):
        deadline = time.monotonic() + DEADLINE_S
        while not reached(export := next(one for one in self.exports() if one["id"] == id)):
            assert time.monotonic() < deadline, export
            time.sleep(0.02)
        return export

    def export(self, **request):
        """The file's name and bytes."""
        export = self.wait_for(self.start_export(**request))
        assert export["state"] == "done", export
        return export["name"], self.ask("GET", f"exports/{export['id']}/file").content

    def run_command(self, folder, **request):
        """Does as the page tells its user to after Copy command. Returns the command and what it wrote."""
        request = {"variant": self.state.get("variant")} | request
        answer = self.ask("POST", f"documents/{self.id}/command", json=request).json()
        if name := answer["scene"]:
            (folder / name).write_bytes(self.saved(command=json.dumps(request)))
            if name.endswith(".zip"):
                zipfile.ZipFile(folder / name).extractall(folder)
        words = shlex.split(answer["command"])
        subprocess.run([sys.executable, "-m", *words], cwd=folder, check=True, timeout=DEADLINE_S)
        return answer["command"], folder / words[-1]


@contextmanager
def serving(folder, picture=None, **options):
    """With a small preview, which nobody looks at, and answers that leave out its arrays and images."""
    with (
        mock.patch.object(preview, "PREVIEW_SIZE", (160, 90)),
        mock.patch.object(editor, "pack", lambda answer: json.dumps(answer, default=lambda _: None).encode()),
        Studio(picture, folder=folder, **options) as studio,
        httpx.Client(base_url=studio.url, trust_env=False, timeout=DEADLINE_S) as http,
    ):
        yield Client(http, studio)


def image(size, *colours):
    """A PNG of one colour, or a GIF that shows each of several for 6 s."""
    file, (first, *rest) = BytesIO(), [Image.new("RGB", size, colour) for colour in colours]
    first.save(file, "GIF" if rest else "PNG", append_images=rest, duration=6000)
    return file.getvalue()


def pixels(data):
    return np.asarray(Image.open(BytesIO(data)).convert("RGB"))


def video_frames(data):
    with av.open(BytesIO(data)) as video:
        return np.array([frame.to_ndarray(format="rgb24") for frame in video.decode(video=0)])


def members(data):
    archive = zipfile.ZipFile(BytesIO(data))
    return {name: archive.read(name) for name in archive.namelist()}
