"""Keeps other sites out of the studio. Any page in the user's browser can send requests to a loopback port."""

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

HEADERS = {
    # Nothing here calls eval; tools that drive a browser poll through it.
    "Content-Security-Policy": "default-src 'self'; script-src 'self' 'unsafe-eval'; img-src 'self' blob: data:; "
    "media-src 'self' blob:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cross-Origin-Opener-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}


class Guard:
    """The Host check defeats DNS rebinding; the Origin and Sec-Fetch-Site checks, requests from other pages."""

    def __init__(self, app: ASGIApp, port: int) -> None:
        self._app = app
        ports = [f":{port}", ""] if port == 80 else [f":{port}"]
        self._hosts = {name + ending for name in ("127.0.0.1", "localhost") for ending in ports}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_guarded(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(HEADERS)
            await send(message)

        refusal = JSONResponse({"error": "only the studio's own page may use it"}, 403)
        await (self._app if self._admits(scope) else refusal)(scope, receive, send_guarded)

    def _admits(self, scope: Scope) -> bool:
        headers = Headers(scope=scope)
        host = headers.get("host", "").lower()
        if host not in self._hosts or headers.get("origin", f"http://{host}") != f"http://{host}":
            return False
        follows_a_link = (scope["method"], scope["path"], headers.get("sec-fetch-dest")) == ("GET", "/", "document")
        return follows_a_link or headers.get("sec-fetch-site", "none") in ("none", "same-origin")
