import shutil
import subprocess
import sys

import pytest
from playwright.sync_api import expect, sync_playwright
from waiting import DEADLINE_S
from web import engines
from web.browsing import CHROMIUM_FLAGS
from web.hosting import Site
from web.studio_client import serving
from web.studio_page import settled

import duofold
from duofold.web.studio.server import Studio

expect.set_options(timeout=1000 * DEADLINE_S)


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as driver:
        started = driver.chromium.launch(executable_path=shutil.which("chromium"), args=CHROMIUM_FLAGS)
        yield started
        started.close()


@pytest.fixture
def new_page(browser):
    """Opens pages. The test fails if one logs an error that it has not taken from `page.errors`."""
    pages = []

    def opened(size=(640, 400), **options):
        page = browser.new_page(viewport={"width": size[0], "height": size[1]}, **options)
        page.set_default_timeout(1000 * DEADLINE_S)
        page.errors = []

        def note(message):
            # Chromium passes on WebGL's errors as warnings.
            if message.type == "error" or "INVALID_" in message.text:
                page.errors.append(message.text)

        page.on("console", note)
        page.on("pageerror", lambda error: page.errors.append(str(error)))
        pages.append(page)
        return page

    yield opened
    for page in pages:
        page.close()
    assert [error for page in pages for error in page.errors] == []


@pytest.fixture(scope="module", params=["chromium", "webkit", "firefox"])
def tab(request):
    """An `engines.Tab` in each engine in turn, which a module's tests share. `-k webkit` picks one."""
    if request.param == "chromium":
        with request.getfixturevalue("browser").new_page() as page:
            page.set_default_timeout(1000 * DEADLINE_S)
            yield engines.PlaywrightTab(page)
        return
    if missing := [name for name in engines.PROGRAMS[request.param] if not shutil.which(name)]:
        pytest.skip(f"needs {' and '.join(missing)}, which `make test` installs on Debian")
    with getattr(engines, request.param)() as started:
        yield started


@pytest.fixture(scope="session")
def player_file(text_picture, tmp_path_factory):
    return duofold.render(text_picture, tmp_path_factory.mktemp("player") / "fold.html", size=(1280, 720)).output


@pytest.fixture(scope="session")
def quick(text_picture, tmp_path_factory):
    """A page whose film is small, and lasts 1.4 s."""
    path = tmp_path_factory.mktemp("site") / "fold.html"
    return duofold.render(text_picture, path, size=(640, 400), motion="natural", hold=0.1).output


@pytest.fixture(scope="session")
def site(quick, white_picture):
    """It holds the script, `quick` as fold.html, and a film of 2 s with a transparent background as other.html."""
    script = subprocess.run([sys.executable, "-m", "duofold.web"], capture_output=True, check=True).stdout
    (quick.parent / "duo-fold.js").write_bytes(script)
    options = {"size": (320, 200), "duration": 2, "hold": 0, "background": "transparent"}
    duofold.render(white_picture, quick.parent / "other.html", **options)
    with Site(quick.parent) as server:
        yield server
        server.resume.set()
        server.shutdown()


@pytest.fixture
def embed(tab, site):
    """Opens a page of `site` in `tab`, where `player` is the first element. The test fails if the page throws."""

    def opened(body, *, ready=True, query="", **head):
        tab.goto(site.page(body, **head) + query)
        tab.until("$('duo-fold') && (window.player = $('duo-fold')) && (!given || player.ready)", ready)
        return tab

    yield opened
    assert tab.run("return faults") == []


@pytest.fixture
def client(tmp_path):
    """Of a studio that keeps its work in a folder of the test's own."""
    with serving(tmp_path / "studio") as opened:
        yield opened


@pytest.fixture
def visit(new_page, white_picture, tmp_path):
    """Opens tabs of one studio, which was started with a white picture."""
    tabs = []

    def opened(size=(1280, 800), **options):
        page = new_page(size, permissions=["clipboard-read", "clipboard-write"], reduced_motion="reduce", **options)
        tabs.append(page)
        page.goto(studio.url)
        return settled(page)

    with Studio(white_picture, folder=tmp_path / "studio") as studio:
        yield opened
        for page in tabs:  # before the server, which they would report missing
            page.close()
