"""The player beside the three.js baseline in one Chromium, and a studio export beside `duofold.render`."""

import shutil
import statistics
import threading
import time
from contextlib import closing
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import httpx
import numpy as np
from playwright.sync_api import Browser, sync_playwright

import duofold
from benchmarks.baseline import export as baseline
from benchmarks.inputs import main_picture
from benchmarks.timing import ROUNDS, once, row
from duofold.web.studio.server import Studio

BASELINE = Path(__file__).parent / "baseline"
SIZE = (1920, 1080)
FRAMES = 31

# Both pages run this first. Reading one pixel makes the browser finish the frame. The counter adds up the textures that
# are alive, and leaves out both pages' canvases.
PROBE = """
const gl2 = WebGL2RenderingContext.prototype, sizes = new Map();
const texelBytes = { 0x881a: 8, 0x8814: 16, 0x8229: 1 };
const count = (name, binding, texels) => {
  const original = gl2[name];
  gl2[name] = function (...args) {
    sizes.set(this.getParameter(binding), texels(...args) * (texelBytes[args[2]] ?? 4));
    return original.apply(this, args);
  };
};
count("texStorage2D", gl2.TEXTURE_BINDING_2D, (target, levels, format, width, height) => width * height);
count("texStorage3D", gl2.TEXTURE_BINDING_2D_ARRAY, (target, levels, format, w, h, depth) => w * h * depth);
count("texImage2D", gl2.TEXTURE_BINDING_2D, (target, level, format, width, height) => width * height);
const deleteTexture = gl2.deleteTexture;
gl2.deleteTexture = function (texture) { sizes.delete(texture); deleteTexture.call(this, texture); };
window.textureBytes = () => [...sizes.values()].reduce((sum, size) => sum + size, 0);
const { getContext } = HTMLCanvasElement.prototype;
HTMLCanvasElement.prototype.getContext = function (kind, ...rest) {
  const context = getContext.call(this, kind, ...rest);
  if (kind === "webgl2") window.gl = context;
  return context;
};
window.finish = () => (gl.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, new Uint8Array(4)), performance.now());
addEventListener("ready", () => (window.firstFrame = finish()), true);
"""
TIME_FRAMES = """poses => {
  const drawAll = () => poses.forEach((one) => { show(one); finish(); });
  drawAll();
  const started = performance.now();
  drawAll();
  return (performance.now() - started) / poses.length;
}"""


def run(work: Path) -> list[dict]:
    picture = main_picture(work)
    return [*_player_rows(work, picture), _studio_row(work, picture)]


def _player_rows(work: Path, picture: Path) -> list[dict]:
    site = work / "browser-site"
    shutil.copytree(baseline.three_folder(), site, dirs_exist_ok=True)
    shutil.copyfile(BASELINE / "scene.html", site / "baseline.html")
    shutil.copyfile(picture, site / "image")
    duofold.render(picture, site / "fold.html", size=SIZE, look="calibrated")
    poses = baseline.opening(FRAMES)

    class Quiet(SimpleHTTPRequestHandler):
        def log_message(self, *_: object) -> None:
            pass

    ours, theirs = [], []
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Quiet, directory=site)) as server, sync_playwright() as driver:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        home = f"http://127.0.0.1:{server.server_port}"
        for _ in range(ROUNDS):  # a new browser each time, so that no compiled shader is remembered
            for results, measure in ((ours, _measure_player), (theirs, _measure_baseline)):
                browser = driver.chromium.launch(executable_path=shutil.which("chromium"), args=baseline.CHROMIUM_FLAGS)
                with closing(browser):
                    results.append(measure(browser, home, poses))
        server.shutdown()

    (first, frame, memory), (their_first, their_frame, their_memory) = np.median([ours, theirs], axis=1).tolist()
    floor = "three.js baseline, same browser"
    return [
        row("Player: draw a 1080p frame", frame / 1000, floor, their_frame / 1000, "2× faster")
        | {"texture_bytes": round(memory), "floor_texture_bytes": round(their_memory)},
        row(
            f"Player: first frame, with {memory / 1e6:.1f} MB of textures",
            first / 1000,
            f"{floor}, with {their_memory / 1e6:.1f} MB",
            their_first / 1000,
            "5× faster",
        ),
    ]


def _measure_player(browser: Browser, home: str, poses: list[dict]) -> tuple[float, float, float]:
    page = browser.new_page(viewport={"width": SIZE[0], "height": SIZE[1]})
    page.add_init_script(PROBE)
    page.goto(f"{home}/fold.html?fold=90")
    first = page.wait_for_function("window.firstFrame").json_value()
    page.evaluate("""() => {
      const player = document.querySelector("duo-fold");
      window.show = ({ theta }) => { player.fold = theta * 180 / Math.PI; player.draw(); };
    }""")
    return first, page.evaluate(TIME_FRAMES, poses), page.evaluate("textureBytes()")


def _measure_baseline(browser: Browser, home: str, poses: list[dict]) -> tuple[float, float, float]:
    page = browser.new_page(viewport={"width": SIZE[0], "height": SIZE[1]})
    page.add_init_script(PROBE)
    page.goto(f"{home}/baseline.html")
    scene = {"width": SIZE[0], "height": SIZE[1], "fov": 32.33, "background": "#f2f2f5", "metal": "#c9c5bd"}
    upright = min(poses, key=lambda pose: abs(pose["theta"] - np.pi / 2))
    first = page.evaluate(
        "async ([scene, first]) => { await setup(scene); (window.show = pose)(first); return finish(); }",
        [scene, upright],
    )
    return first, page.evaluate(TIME_FRAMES, poses), page.evaluate("textureBytes()")


def _studio_row(work: Path, picture: Path) -> dict:
    with (
        Studio(picture, folder=work / "studio") as studio,
        httpx.Client(base_url=studio.url, timeout=600, trust_env=False) as client,
    ):
        document = f"/api/documents/{client.get('/api/start').json()['document']}"

        def export() -> None:
            job = client.post(f"{document}/exports", json={"format": "mp4"}).raise_for_status().json()
            while job["state"] == "running":
                time.sleep(0.15)  # as often as the page asks
                (job,) = (one for one in client.get(document).json()["exports"] if one["id"] == job["id"])
            client.get(f"/api/exports/{job['id']}/file").raise_for_status()

        pairs = [(once(export), once(lambda: duofold.render(picture, work / "direct.mp4"))) for _ in range(ROUNDS)]
    through_studio, direct = map(statistics.median, zip(*pairs, strict=True))
    return row("Studio: export and download a 1080p MP4", through_studio, "duofold.render", direct, "within 10%")
