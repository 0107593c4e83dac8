"""Speed baseline: three.js in headless Chromium, raw frames piped into x264.

Needs Chromium and npm on PATH, and: pip install av numpy scipy playwright
Usage: python export.py IMAGE OUT.mp4 [--size 1920x1080] [--frames 271] [--webcodecs]

--webcodecs encodes inside the browser: faster, about twice the bytes, and OUT is a bare H.264 stream.
"""

import argparse
import json
import shutil
import subprocess
import tempfile
import threading
import time
from collections.abc import Callable
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import av
import numpy as np
from playwright.sync_api import sync_playwright
from scipy.interpolate import PchipInterpolator

HERE = Path(__file__).parent
PANEL_WIDTH = 82.3
CHROMIUM_FLAGS = [
    "--enable-unsafe-swiftshader",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-quic",
]


def three_folder() -> Path:
    """Install three.js into a cache folder on first use."""
    cache = Path(tempfile.gettempdir()) / "three-baseline"
    if not (cache / "node_modules/three").exists():
        cache.mkdir(exist_ok=True)
        shutil.copyfile(HERE / "package.json", cache / "package.json")
        subprocess.run(["npm", "install", "--silent"], cwd=cache, check=True)
    return cache / "node_modules"


def render(image: Path, scene: dict, poses: list[dict], sink: Callable, *, webcodecs: bool = False) -> None:
    """Draw each pose in the browser and hand `sink` its RGBA pixels or, with `webcodecs`, the whole stream."""
    modules = three_folder()
    fixed = {"/": (HERE / "scene.html", "text/html"), "/image": (image, "image/png")}

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            path, kind = fixed.get(self.path, (modules / self.path[1:], "text/javascript"))
            if ".." in self.path or not path.is_file():
                self.send_error(404)
                return
            self.send_response(200)
            self.send_header("Content-Type", kind)
            self.end_headers()
            self.wfile.write(path.read_bytes())

        def do_POST(self) -> None:
            data = self.rfile.read(int(self.headers["Content-Length"]))
            sink(data if webcodecs else np.frombuffer(data, np.uint8).reshape(scene["height"], -1, 4)[::-1].copy())
            self.send_response(204)
            self.end_headers()

        def log_message(self, *_: object) -> None:
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server, sync_playwright() as playwright:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=CHROMIUM_FLAGS)
        page = browser.new_page(viewport={"width": 64, "height": 64})
        page.goto(f"http://127.0.0.1:{server.server_port}/")
        page.wait_for_function("'setup' in window")
        page.evaluate("scene => setup(scene)", scene)
        if webcodecs:
            page.evaluate("poses => encodeAll(poses)", poses)
        else:
            for pose in poses:
                page.evaluate("p => { pose(p); return capture(); }", pose)
        browser.close()
        server.shutdown()


def opening(frames: int) -> list[dict]:
    """A nine-second opening with the camera kept over the device's middle."""
    degrees = PchipInterpolator([0, 1, 3.95, 7, 9], [180, 172, 90, 15, 0])(np.linspace(0, 9, frames))
    poses = []
    for theta in np.radians(degrees).tolist():
        x = PANEL_WIDTH * np.sin(theta / 2) ** 2 / 2
        poses.append({"theta": theta, "position": [x, 0, 300], "target": [x, 0, 0]})
    return poses


def export_x264(image: Path, scene: dict, poses: list[dict], output: Path) -> None:
    with av.open(str(output), "w") as video:
        options = {"preset": "veryfast", "crf": "18", "threads": "auto", "thread_type": "frame"}
        stream = video.add_stream(
            "libx264", 30, options, width=scene["width"], height=scene["height"], pix_fmt="yuv420p"
        )

        def encode(pixels: np.ndarray) -> None:
            video.mux(stream.encode(av.VideoFrame.from_ndarray(pixels, format="rgba")))

        render(image, scene, poses, encode)
        video.mux(stream.encode())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("image", type=Path)
    parser.add_argument("output", type=Path)
    parser.add_argument("--size", default="1920x1080")
    parser.add_argument("--frames", type=int, default=271)
    parser.add_argument("--webcodecs", action="store_true")
    args = parser.parse_args()
    width, height = map(int, args.size.split("x"))
    scene = {"width": width, "height": height, "fov": 32.33, "background": "#f2f2f5", "metal": "#c9c5bd"}
    three_folder()
    start = time.perf_counter()
    if args.webcodecs:
        render(args.image, scene, opening(args.frames), args.output.write_bytes, webcodecs=True)
    else:
        export_x264(args.image, scene, opening(args.frames), args.output)
    print(json.dumps({"frames": args.frames, "seconds": round(time.perf_counter() - start, 2)}))


if __name__ == "__main__":
    main()
