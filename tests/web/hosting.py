"""A web site on this machine, for tests that embed the player."""

import re
import threading
from contextlib import suppress
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from io import BytesIO
from itertools import count
from pathlib import Path

from waiting import DEADLINE_S

SCRIPT = '<script defer src="duo-fold.js"></script>'
# Keeps what a page did wrong in `faults`, in any engine. It is a file, so that a strict policy lets it run.
WATCH = """window.faults = [];
addEventListener("error", (event) => faults.push(event.message));
addEventListener("unhandledrejection", (event) => faults.push(String(event.reason)));
addEventListener("securitypolicyviolation", (event) => faults.push(`${event.violatedDirective} ${event.blockedURI}`));
"""


class _Handler(SimpleHTTPRequestHandler):
    def end_headers(self):
        self.send_header("Cache-Control", "no-store")
        if self.path.endswith("?strict"):
            self.send_header("Content-Security-Policy", "default-src 'self'")
        super().end_headers()

    def send_head(self):
        asked, path = re.fullmatch(r"bytes=(\d+)-(\d*)", self.headers["Range"] or ""), self.translate_path(self.path)
        if not (asked and self.server.sends_ranges):
            return super().send_head()
        data, first = Path(path).read_bytes(), int(asked[1])
        part = data[first : int(asked[2] or len(data)) + 1]
        self.send_response(206)
        self.send_header("Content-Type", self.guess_type(path))
        self.send_header("Content-Length", str(len(part)))
        self.send_header("Content-Range", f"bytes {first}-{first + len(part) - 1}/{len(data)}")
        self.end_headers()
        return BytesIO(part)

    def copyfile(self, source, outputfile):
        with suppress(ConnectionError):
            if self.path.endswith("?slow"):
                outputfile.write(source.read(150_000))
                self.server.resume.wait(DEADLINE_S)
            super().copyfile(source, outputfile)

    def log_message(self, *_):
        pass


class Site(ThreadingHTTPServer):
    """Serves a folder. `?strict` adds `default-src 'self'`, and `?slow` stalls a file until `resume` is set."""

    sends_ranges = False  # as Python's own server does not

    def __init__(self, folder):
        super().__init__(("127.0.0.1", 0), partial(_Handler, directory=folder))
        self.folder, self.resume, self._numbers = folder, threading.Event(), count()
        (folder / "watch.js").write_text(WATCH)
        (folder / "favicon.ico").touch()
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()

    def page(self, body, head=f"<style>body {{ margin: 0 }}</style>{SCRIPT}"):
        """The address of a new page."""
        name = f"page-{next(self._numbers)}.html"
        start = '<!doctype html><meta charset="utf-8"><meta name="viewport" content="width=device-width">'
        (self.folder / name).write_text(f'{start}<script src="watch.js"></script>{head}<body>{body}', encoding="utf-8")
        return f"http://127.0.0.1:{self.server_port}/{name}"
