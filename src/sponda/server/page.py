"""The chat page: its static files, and the headers that confine it to its own server."""

import hashlib
from pathlib import Path

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

_FOLDER = Path(__file__).with_name("static")
# Stated here because Windows may register `.js` as plain text, which no browser runs as a module.
_TYPES = {
    ".css": "text/css",
    ".html": "text/html",
    ".js": "text/javascript",
    ".json": "application/json",
    ".svg": "image/svg+xml",
}
_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
    "require-trusted-types-for 'script'; trusted-types 'none'"
)
_HEADERS = {
    "Content-Security-Policy": _POLICY,
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-cache",
}


def routes() -> list[Route]:
    """`/`, and one route under `/static/` for each file, so that no request names a path on disk."""
    files = sorted(file for file in _FOLDER.iterdir() if file.suffix in _TYPES)
    return [_route("/" if file.name == "index.html" else f"/static/{file.name}", file) for file in files]


def _route(path: str, file: Path) -> Route:
    body = file.read_bytes()
    headers = _HEADERS | {"ETag": f'"{hashlib.sha256(body).hexdigest()[:16]}"'}

    async def send(request: Request) -> Response:
        if request.headers.get("If-None-Match") == headers["ETag"]:
            return Response(status_code=304, headers=headers)
        return Response(body, media_type=_TYPES[file.suffix], headers=headers)

    return Route(path, send)
