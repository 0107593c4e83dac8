"""`studio`: the studio's server, on the loopback address alone."""

import os
import socket
import threading
import webbrowser
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, suppress
from pathlib import Path
from typing import Self

import uvicorn

from duofold.errors import DuofoldError
from duofold.web.studio import notices
from duofold.web.studio.editor import Editor
from duofold.web.studio.guard import Guard
from duofold.web.studio.preview import Preview
from duofold.web.studio.routes import Routes
from duofold.web.studio.workspace import Workspace, default_folder

PathLike = str | os.PathLike[str]
LOOPBACK = "127.0.0.1"


class Studio:
    """Serves at `url` until it is closed. The arguments are those of `studio`."""

    def __init__(
        self,
        picture: PathLike | None = None,
        *,
        port: int = 0,
        folder: PathLike | None = None,
        device: PathLike | None = None,
    ) -> None:
        with ExitStack() as opened:
            listener = opened.enter_context(_listen(port))
            port = listener.getsockname()[1]
            self.url = f"http://{LOOPBACK}:{port}/"
            self.folder = default_folder() if folder is None else Path(folder).absolute()

            opened.enter_context(notices.routed())
            workspace = opened.enter_context(closing(Workspace(self.folder)))
            workspace.begin(picture, {} if device is None else {"device": os.fspath(device)})
            preview = opened.enter_context(closing(Preview()))
            previewer = opened.enter_context(ThreadPoolExecutor(1, "duofold-preview"))
            editor = Editor(workspace.history, workspace.uploads, preview)
            app = Guard(Routes(workspace, editor, previewer, preview.videos).app(), port)
            config = uvicorn.Config(
                app, log_config=None, log_level="error", lifespan="off", ws="none", timeout_graceful_shutdown=2
            )
            self._server = uvicorn.Server(config)
            self._thread = threading.Thread(target=self._server.run, args=([listener],), name="duofold-studio")
            self._thread.start()
            opened.callback(self._stop)
            self._opened = opened.pop_all()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._opened.close()

    def wait(self) -> None:
        """Until Ctrl-C."""
        with suppress(KeyboardInterrupt):
            while self._thread.is_alive():
                threading.Event().wait(0.5)  # on Windows, only a wait with a timeout can be interrupted

    def _stop(self) -> None:
        self._server.should_exit = True
        self._thread.join()


def studio(
    picture: PathLike | None = None,
    *,
    port: int = 0,
    folder: PathLike | None = None,
    device: PathLike | None = None,
    browser: bool = True,
    announce: Callable[[str], None] = print,
) -> None:
    """Run the studio until Ctrl-C. `announce` is given its address, and with `browser` its page is opened.

    Port 0 is any free one. The work is kept in `folder`, or else in the user's data folder.
    """
    with Studio(picture, port=port, folder=folder, device=device) as running:
        announce(running.url)
        if browser:  # a browser in the terminal would not return
            threading.Thread(target=webbrowser.open, args=(running.url,), daemon=True).start()
        running.wait()


def _listen(port: int) -> socket.socket:
    if not 0 <= port <= 65535:
        raise DuofoldError(f"there is no port {port}; give one from 1024 to 65535, or leave out --port")
    try:
        listener = socket.create_server((LOOPBACK, port))
    except OSError as error:
        reason = os.strerror(error.errno or 0).lower()
        raise DuofoldError(f"cannot listen on port {port}: {reason}; choose another, or leave out --port") from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # else each small answer waits for an ACK
    return listener
