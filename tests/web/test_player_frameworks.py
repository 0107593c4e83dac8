"""`<duo-fold>` mounted by React 18, React 19 and Vue, each of which passes props in its own way."""

import subprocess
from pathlib import Path

import pytest

pytestmark = pytest.mark.slow

HERE = Path(__file__).parent
ESBUILD = HERE.parents[1] / "node_modules" / ".bin" / "esbuild"
APPS = {
    "react18": ["react.js", "--alias:react=react18", "--alias:react-dom=react-dom18"],
    "react19": ["react.js"],
    "vue": ["vue.js"],
}
DEFINE = """document.head.append(Object.assign(document.createElement("script"), { src: "duo-fold.js" }));
    await customElements.whenDefined("duo-fold");"""


@pytest.fixture(scope="module", params=APPS)
def app(request, site):
    """The body of a page that runs the framework, and has not loaded the player's script."""
    if not ESBUILD.exists():
        pytest.skip("needs `npm ci`, which `make test` runs")
    command = [ESBUILD, *APPS[request.param], "--bundle", f"--outfile={site.folder / request.param}.js"]
    subprocess.run(command, cwd=HERE / "apps", check=True, capture_output=True)
    return f"""<div id="app" style="width: 320px"></div><p id="story" style="height: 3000px"></p>
        <script src="{request.param}.js"></script>"""


@pytest.mark.parametrize("defined_first", [True, False])
def test_props_come_and_go(tab, site, app, defined_first):
    def show(props, child="false"):
        tab.run(f"await show({{ src: 'fold.html', {props} }}, {child}); window.player = $('duo-fold')")

    def seen():
        return tab.run("return [player.fold, player.paused]")

    tab.goto(site.page(app, head=""))
    tab.run(DEFINE * defined_first)
    show("fold: 60, time: undefined, autoplay: true, loop: false, controls: false, focus: 'off'", "'Loading'")
    tab.run(DEFINE * (not defined_first))
    tab.until("player.ready")
    assert seen() == [60, True]
    assert tab.run("return [player.loop, player.controls, player.textContent]") == [False, False, "Loading"]
    assert tab.run("player.focus(); return document.activeElement === player")

    sharp = tab.run("return player.draw().toDataURL()")
    show("fold: 60, autoplay: true, focus: undefined")
    assert tab.until("player.draw()?.toDataURL()") != sharp
    assert tab.run("return player.textContent") == ""

    show("fold: undefined, autoplay: true, loop: true, controls: true")
    assert not seen()[1]
    assert tab.run("return [player.loop, player.controls]") == [True, True]

    show("scroll: '#story', fold: undefined")
    tab.run("scrollTo(0, 9999)")
    tab.until("player.fold === 0 && player.paused")
    tab.run("scrollTo(0, 0)")
    tab.until("player.fold === 180")

    show("src: 'other.html', scroll: false, autoplay: true, loop: true, fold: NaN")
    tab.until("player.ready && !player.paused && player.duration > 1.5")
    show("src: undefined")
    assert not tab.run("return player.ready")
    assert tab.run("return faults") == []
