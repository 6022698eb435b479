"""The routes, put together."""

import time
from collections.abc import Callable
from typing import Any

from prometheus_client import CONTENT_TYPE_LATEST, generate_latest
from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.middleware.cors import CORSMiddleware
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from sponda.models.protocol import Model
from sponda.server import page
from sponda.server.access import Access, Guarded
from sponda.server.backends import Backends
from sponda.server.chat import COMPLETIONS, Chat
from sponda.server.intake import Intake
from sponda.server.protocol import ApiError, Described
from sponda.server.proxy import Proxy
from sponda.server.queue import QueuedModel
from sponda.server.replies import error_response, json_response
from sponda.server.responses import RESPONSES
from sponda.server.responses.reading import NOTHING_STORED
from sponda.server.watching import Metrics


def create_app(
    model: Model,
    assistant: Callable[[Model], Described] | None = None,
    *,
    access: Access | None = None,
    slots: int = 1,
    queue: int = 32,
    log_text: bool = False,
    **relay_settings: Any,
) -> Starlette:
    """`assistant` is given the model behind its queue, and returns the backend that runs a toolkit."""
    access, metrics = access or Access(), Metrics()
    queued = QueuedModel(model, metrics, slots=slots, most_waiting=queue)
    described = assistant(queued) if assistant else None
    backends, intake = Backends(Proxy(queued, **relay_settings), described), Intake()
    chat, responses = (
        Chat(dialect, backends.choose, intake, metrics, log_text=log_text) for dialect in (COMPLETIONS, RESPONSES)
    )
    card = {"object": "model", "created": int(time.time()), "owned_by": "sponda"}

    async def models(request: Request) -> Response:
        return json_response({"object": "list", "data": [{"id": name} | card for name in backends.names]})

    async def one_model(request: Request) -> Response:
        return json_response({"id": request.path_params["name"]} | card)

    async def stored(request: Request) -> Response:
        return error_response(ApiError(NOTHING_STORED, status=404, code="not_found"))

    async def about(request: Request) -> Response:
        if described is None:
            return error_response(ApiError("no toolkit is served. Add --toolkit.", status=404, code="not_found"))
        return json_response(described.about())

    async def health(request: Request) -> Response:
        return json_response({"status": "ok"})

    async def figures(request: Request) -> Response:
        return Response(generate_latest(metrics.registry), media_type=CONTENT_TYPE_LATEST)

    routes = [
        Route("/v1/chat/completions", chat, methods=["POST"]),
        Route("/v1/responses", responses, methods=["POST"]),
        Route("/v1/responses/{rest:path}", stored, methods=["GET", "POST", "DELETE"]),
        Route("/v1/conversations{rest:path}", stored, methods=["GET", "POST", "DELETE"]),
        Route("/v1/models", models),
        Route("/v1/models/{name:path}", one_model),
        Route("/v1/assistant", about),
        Route("/health", health),
        Route("/metrics", figures),
        *page.routes(),
    ]
    # Outermost, since a browser's preflight carries no key.
    sharing = Middleware(CORSMiddleware, allow_origins=access.origins, allow_methods=["*"], allow_headers=["*"])
    middleware = [*([sharing] if access.origins else []), Middleware(Guarded, access, metrics)]
    app = Starlette(routes=routes, middleware=middleware, exception_handlers={HTTPException: _no_route})
    app.state.assistant = described
    return app


async def _no_route(request: Request, error: Exception) -> Response:
    assert isinstance(error, HTTPException)
    message = f"{request.method} is not served at this path. Chat is at POST /v1/chat/completions and /v1/responses."
    response = error_response(ApiError(message, status=error.status_code, code="not_found"))
    response.headers.update(error.headers or {})
    return response
