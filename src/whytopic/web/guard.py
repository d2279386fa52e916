"""ASGI middleware that checks every request and adds the security headers."""

import re

from starlette.datastructures import Headers
from starlette.exceptions import HTTPException
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from whytopic.web import limits
from whytopic.web.access import Access

_UPLOADS = re.compile(r"/api/files(/\w+/model)?")
_POLICY = (
    b"default-src 'self'; img-src 'self' data: blob:; object-src 'none'; base-uri 'none'; "
    b"form-action 'none'; frame-ancestors 'none'"
)
_HEADERS = [
    (b"content-security-policy", _POLICY),
    (b"x-content-type-options", b"nosniff"),
    (b"referrer-policy", b"same-origin"),
    (b"cache-control", b"no-store"),
]


class Guard:
    """Checks the host, the origin, the token and the body's size."""

    def __init__(self, app: ASGIApp, access: Access, upload_bytes: int, pages: list[str]) -> None:
        self.app, self.access, self.upload_bytes, self.pages = app, access, upload_bytes, pages

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self.app(scope, receive, send)

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = [*message["headers"], *_HEADERS]
            await send(message)

        headers = Headers(scope=scope)
        most = self.upload_bytes if _UPLOADS.fullmatch(scope["path"]) else limits.REQUEST_BYTES
        try:
            self._check(scope["path"], headers)
            declared = headers.get("content-length", "")
            _check_size(int(declared) if declared.isdecimal() else 0, most)
        except HTTPException as error:
            refusal = JSONResponse({"error": error.detail}, error.status_code, error.headers)
            return await refusal(scope, receive, send_with_headers)
        return await self.app(scope, _bounded(receive, most), send_with_headers)

    def _check(self, path: str, headers: Headers) -> None:
        host, origin = headers.get("host", ""), headers.get("origin")
        if not self.access.knows_host(host):
            raise HTTPException(
                400, "This server does not go by that name. Start it with --allow-host NAME."
            )
        if origin is not None and not self.access.allows_origin(origin, host):
            raise HTTPException(
                403, "Pages of that origin may not call this server. Start it with --allow-origin."
            )
        # The pages hold no data, and must load in order to ask for the token.
        is_page = path in (*self.pages, "/openapi.json") or path.startswith("/static/")
        authorization = headers.get("authorization", "")
        if not is_page and not self.access.accepts(authorization):
            cause = "That token is wrong" if authorization else "This server needs its token"
            raise HTTPException(
                401,
                f"{cause}. Send the header `Authorization: Bearer TOKEN`.",
                {"WWW-Authenticate": "Bearer"},
            )


def _bounded(receive: Receive, most: int) -> Receive:
    """Limit the size of a chunked body, which declares none."""
    size = 0

    async def counting() -> Message:
        nonlocal size
        message = await receive()
        size += len(message.get("body", b""))
        _check_size(size, most)
        return message

    return counting


def _check_size(size: int, most: int) -> None:
    if size > most:
        raise HTTPException(
            413,
            f"The limit for this request is {most / 1e6:g} MB. Send less at a time; for a larger "
            "file, ask whoever runs this server to raise its upload limit.",
        )
