"""Who may speak to the app: only a page of its own, at its secret address."""

from hmac import compare_digest

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import PlainTextResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from starlette.websockets import WebSocketClose

from mhbench.data import limits
from mhbench.words import in_both

FORM_BYTES = 10_000
"""What an upload's form may add to its file."""
POLICY = (
    "default-src 'self' data: blob: 'unsafe-inline' 'unsafe-eval'; connect-src 'self' ws://{host}; "
    "frame-ancestors 'self'; form-action 'none'"
)


class Guard:
    """The token is a part of every path. A cookie would also go to other ports of this machine."""

    def __init__(self, app: ASGIApp, port: int, token: str) -> None:
        self._app, self._token = app, token.encode()
        self._hosts = {f"{name}:{port}" for name in ("127.0.0.1", "localhost")}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await self._app(scope, receive, send)
        headers = Headers(scope=scope)

        async def with_policy(message: Message) -> None:
            if message["type"] == "http.response.start":
                own = MutableHeaders(scope=message)
                own.setdefault("Content-Security-Policy", POLICY.format(host=headers["host"]))
                own.update({"Referrer-Policy": "same-origin", "X-Content-Type-Options": "nosniff"})
            await send(message)

        if not (refusal := self._refusal(scope["path"], headers)):
            return await self._app(scope, receive, with_policy)
        answer = refusal if scope["type"] == "http" else WebSocketClose(1008)
        return await answer(scope, receive, send)

    def _refusal(self, path: str, headers: Headers) -> Response | None:
        host, token = headers.get("host"), path[1:].partition("/")[0].encode(errors="replace")
        is_own = host in self._hosts and headers.get("origin") in (None, f"http://{host}")
        if not (is_own and compare_digest(token, self._token)):
            return in_both_languages("app.wrong_address", 403)
        if "transfer-encoding" in headers:
            return in_both_languages("app.no_size", 411)
        if int(headers.get("content-length", 0)) > limits.FILE_BYTES + FORM_BYTES:
            return in_both_languages("app.over_limit", 413)
        return None


def in_both_languages(key: str, status: int) -> Response:
    """For an address that has no language."""
    return PlainTextResponse("\n".join(in_both(key).values()), status)
