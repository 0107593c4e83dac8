"""One small interface to Chromium, WebKit and Firefox, for the tests that must pass in all three.

Playwright cannot drive a distribution's WebKit or Firefox, so each engine has a driver of its own: Playwright, Selenium
and Marionette. The last two speak the W3C WebDriver protocol, and need an X display for WebGL.
"""

import os
import shutil
import subprocess
import time
from abc import ABC, abstractmethod
from base64 import b64decode
from contextlib import ExitStack, contextmanager
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from PIL import Image
from waiting import DEADLINE_S

PROGRAMS = {"webkit": ("WebKitWebDriver", "Xvfb"), "firefox": ("firefox-esr", "Xvfb")}
WINDOW = (1280, 900)

# WebDriver's code points for the keys that are not text.
_KEYS = {"Tab": "\ue004", "Enter": "\ue006", "Shift": "\ue008", "Control": "\ue009", "Escape": "\ue00c", "Space": " "}
_KEYS |= {"End": "\ue010", "Home": "\ue011", "Backspace": "\ue003", "Delete": "\ue017"}
_KEYS |= {"ArrowLeft": "\ue012", "ArrowUp": "\ue013", "ArrowRight": "\ue014", "ArrowDown": "\ue015"}


class Tab(ABC):
    """A browser tab. In scripts, `$(a, b)` is the first `a`, or the first `b` in its shadow tree."""

    @abstractmethod
    def goto(self, url): ...

    @abstractmethod
    def drag(self, *points):
        """Presses the mouse at the first (x, y), moves it through the rest, waits so as not to flick, and lets go."""

    @abstractmethod
    def press(self, keys):
        """A key as `KeyboardEvent.key` names it, or "Space"; or several together, as in "Shift+Home"."""

    @abstractmethod
    def choose_files(self, selector, *paths):
        """Gives files to an `<input type="file">`."""

    @abstractmethod
    def _evaluate(self, function, argument): ...

    @abstractmethod
    def _png(self): ...

    def run(self, code, given=None):
        """What the body of an async function returns. It can read `given`."""
        find = "(a, b) => (b ? document.querySelector(a).shadowRoot.querySelector(b) : document.querySelector(a))"
        return self._evaluate(f"async (given) => {{ const $ = {find}; {code} }}", given)

    def until(self, expression, given=None):
        """Waits for `expression` to be true, and returns it."""
        deadline = time.monotonic() + DEADLINE_S
        while not (value := self.run(f"return {expression}", given)):
            assert time.monotonic() < deadline, f"never true: {expression}"
            time.sleep(0.05)
        return value

    def box(self, *selectors):
        """The left, top, width and height of an element, in the window."""
        return self.run(
            "const b = $(...given).getBoundingClientRect(); return [b.x, b.y, b.width, b.height]", selectors
        )

    def click(self, *selectors):
        self.until("$(...given)?.getClientRects().length", selectors)
        self.run("$(...given).scrollIntoView({ block: 'nearest' })", selectors)
        x, y, width, height = self.box(*selectors)
        self.drag((x + width / 2, y + height / 2))

    def type(self, text):
        for letter in text:
            self.press(letter)

    def screenshot(self, *selectors):
        """The window, or one element's part of it, as RGB."""
        self.run("for (let i = 0; i < 2; i++) await new Promise(requestAnimationFrame)")  # until changes are painted
        pixels = np.asarray(Image.open(BytesIO(self._png())).convert("RGB"))
        x, y, width, height = map(round, self.box(*selectors)) if selectors else (0, 0, *pixels.shape[1::-1])
        return pixels[y : y + height, x : x + width]


def _together(keys):
    return keys.split("+") if len(keys) > 1 else [keys]


class PlaywrightTab(Tab):
    def __init__(self, page):
        self._page = page

    def goto(self, url):
        self._page.goto(url)

    def drag(self, *points):
        mouse = self._page.mouse
        mouse.move(*points[0])
        mouse.down()
        for point in points[1:]:
            mouse.move(*point)
        self._page.wait_for_timeout(120 * (len(points) > 1))
        mouse.up()

    def press(self, keys):
        self._page.keyboard.press(keys)

    def choose_files(self, selector, *paths):
        self._page.set_input_files(selector, paths)

    def _evaluate(self, function, argument):
        return self._page.evaluate(function, argument)

    def _png(self):
        return self._page.screenshot()


class WebDriverTab(Tab):
    """`driver` is Selenium's or Marionette's, and the rest are the methods in which they differ."""

    def __init__(self, driver, *, goto, execute, perform, screenshot):
        self._driver, self._goto, self._execute = driver, goto, execute
        self._perform, self._screenshot = perform, screenshot

    def goto(self, url):
        self._goto(url)

    def drag(self, *points):
        first, *rest = ({"type": "pointerMove", "x": round(x), "y": round(y), "duration": 0} for x, y in points)
        down, up = ({"type": name, "button": 0} for name in ("pointerDown", "pointerUp"))
        steps = [first, down, *rest, {"type": "pause", "duration": 120 * bool(rest)}, up]
        self._perform([{"type": "pointer", "id": "mouse", "parameters": {"pointerType": "mouse"}, "actions": steps}])

    def press(self, keys):
        values = [_KEYS.get(key, key) for key in _together(keys)]
        steps = [{"type": "keyDown", "value": value} for value in values]
        steps += [{"type": "keyUp", "value": value} for value in reversed(values)]
        self._perform([{"type": "key", "id": "keyboard", "actions": steps}])

    def choose_files(self, selector, *paths):
        self._driver.find_element("css selector", selector).send_keys("\n".join(map(str, paths)))

    def _evaluate(self, function, argument):
        script = f"""const [given, done] = arguments;
            ({function})(given).then((value) => done({{ value }}), (error) => done({{ thrown: String(error) }}));"""
        result = self._execute(script, argument)
        assert "thrown" not in result, result["thrown"]
        return result.get("value")

    def _png(self):
        return b64decode(self._screenshot())


@contextmanager
def _desktop():
    """The environment of a new X display, with an empty home folder."""
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "{}x{}x24".format(*WINDOW), "-nolisten", "tcp"]
    with (
        TemporaryDirectory(ignore_cleanup_errors=True) as home,
        subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server,
    ):
        try:
            yield os.environ | {"DISPLAY": f":{server.stdout.readline().strip()}", "HOME": home}
        finally:
            server.terminate()


@contextmanager
def webkit():
    """WebKitGTK, which stands in for Safari."""
    from selenium.webdriver import WebKitGTK, WebKitGTKOptions, WebKitGTKService

    with _desktop() as environment:
        service = WebKitGTKService(shutil.which("WebKitWebDriver"), env=environment, log_output=subprocess.DEVNULL)
        with WebKitGTK(options=WebKitGTKOptions(), service=service) as driver:
            driver.set_script_timeout(DEADLINE_S)
            driver.set_window_size(*WINDOW)
            yield WebDriverTab(
                driver,
                goto=driver.get,
                execute=driver.execute_async_script,
                perform=lambda actions: driver.execute("actions", {"actions": actions}),
                screenshot=driver.get_screenshot_as_base64,
            )


@contextmanager
def firefox():
    from marionette_driver.marionette import Marionette

    with _desktop() as environment, ExitStack() as started:
        profile = Path(environment["HOME"])
        # With port 0 it takes a free one, and writes its number into the profile.
        (profile / "user.js").write_text('user_pref("marionette.port", 0); user_pref("webgl.force-enabled", true);')
        command = ["firefox-esr", "--marionette", "--no-remote", "--profile", profile]
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        started.callback(started.enter_context(subprocess.Popen(command, env=environment, **quiet)).terminate)
        port, deadline = profile / "MarionetteActivePort", time.monotonic() + DEADLINE_S
        while not (port.exists() and port.read_text()):
            assert time.monotonic() < deadline, "Firefox did not start"
            time.sleep(0.1)
        driver = Marionette(port=int(port.read_text()))
        driver.start_session({"timeouts": {"script": DEADLINE_S * 1000}})
        started.callback(driver.delete_session)
        driver.set_window_rect(0, 0, width=WINDOW[0], height=WINDOW[1])
        yield WebDriverTab(
            driver,
            goto=driver.navigate,
            execute=lambda script, argument: driver.execute_async_script(script, [argument], sandbox=None),
            perform=lambda actions: driver._send_message("WebDriver:PerformActions", {"actions": actions}),
            screenshot=lambda: driver.screenshot(full=False),
        )
