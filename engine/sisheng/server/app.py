"""The ASGI app: each address, and who may use it."""

import asyncio
from collections.abc import Awaitable, Callable

from starlette.applications import Starlette
from starlette.middleware.cors import CORSMiddleware
from starlette.requests import HTTPConnection, Request
from starlette.responses import JSONResponse, PlainTextResponse, Response
from starlette.routing import Route, WebSocketRoute
from starlette.types import Lifespan, Receive, Scope, Send

from sisheng.errors import COMPILING
from sisheng.protocol import STREAM_PATH
from sisheng.server import jobs
from sisheng.server.access import Access
from sisheng.server.conversation import Conversation
from sisheng.server.metrics import Metrics, MetricsTable
from sisheng.server.refusals import HTTP_STATUS, RefusalError, as_refusal, shutting_down
from sisheng.server.service import Service
from sisheng.server.settings import Settings
from sisheng.server.site import Clips, app_file

HEADERS = {
    "Content-Security-Policy": "default-src 'self'; media-src 'self' blob:; object-src 'none'; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    "Cache-Control": "private, no-cache",
}
REFUSAL_HEADERS = {401: {"WWW-Authenticate": "Bearer"}, 503: {"Retry-After": "5"}}


def create_app(
    settings: Settings | None = None,
    metrics: Metrics | None = None,
    lifespan: Lifespan | None = None,
) -> Starlette:
    """The practice app and the protocol. The engine loads at the first request."""
    settings = settings or Settings()
    door = _Door(settings, Service(settings, metrics or MetricsTable(1).claim()))
    clips = Clips(settings.clips)
    routes = [
        WebSocketRoute(STREAM_PATH, door),
        door.route(STREAM_PATH, door.room),
        door.route("/v1/words/{level}", door.words),
        door.route("/v1/clips", clips.answer),
        door.route("/v1/clips/{name}", clips.answer),
        door.route("/metrics", door.metrics),
        door.route("/healthz", door.health, needs_token=False),
        door.route("/{name:path}", app_file, needs_token=False),
    ]
    app = Starlette(routes=routes, lifespan=lifespan, exception_handlers={405: door.bad_method})
    app.add_middleware(CORSMiddleware, door.access.origins, allow_headers=["Authorization"])
    app.state.service = door.service
    return app


class _Door:
    def __init__(self, settings: Settings, service: Service) -> None:
        self.service, self.access = service, Access(settings)
        self._words: dict[str, bytes] = {}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        """A WebSocket. Its handshake waits for the engine."""
        await receive()
        try:
            self.access.check(HTTPConnection(scope).headers, needs_token=True)
            await asyncio.shield(self.service.loading)
            self.service.check_room()
        except Exception as error:
            return await self._refusal(error)(scope, receive, send)
        # Browsers drop a connection unless one of their offers, perhaps the bare token, is chosen.
        chosen = min(scope.get("subprotocols") or [None], key="sisheng".__ne__)
        conversation = Conversation(self.service)
        with self.service.client(conversation.check_stop):
            await send({"type": "websocket.accept", "subprotocol": chosen})
            return await conversation.run(receive, send)

    def route(
        self, path: str, answer: Callable[[Request], Awaitable[Response]], needs_token: bool = True
    ) -> Route:
        async def endpoint(request: Request) -> Response:
            try:
                self.access.check(request.headers, needs_token)
                if self.service.stopping:
                    raise shutting_down()
                _ = self.service.loading
                response = await answer(request)
            except Exception as error:
                response = self._refusal(error)
            response.headers.update(HEADERS)
            return response

        return Route(path, endpoint)

    def _refusal(self, cause: Exception) -> Response:
        error = as_refusal(cause)
        status = HTTP_STATUS.get(error.code, 500)
        self.service.metrics.add("denied_total", error.code in ("forbidden", "unauthorized"))
        self.service.metrics.add("unavailable_total", status == 503)
        body = {"code": error.code, "message": str(error)}
        return JSONResponse(body, status, REFUSAL_HEADERS.get(status))

    async def bad_method(self, *_: object) -> Response:
        response = self._refusal(RefusalError("bad_method", "Use GET here."))
        response.headers["Allow"] = "GET, HEAD"
        return response

    async def health(self, _: Request) -> Response:
        if self.service.compiling:
            raise RefusalError("compiling", COMPILING)
        await asyncio.shield(self.service.loading)
        return PlainTextResponse("ok\n")

    async def room(self, _: Request) -> Response:
        self.service.check_room()
        return PlainTextResponse("A WebSocket may connect here.\n")

    async def metrics(self, _: Request) -> Response:
        return Response(self.service.metrics.text(), media_type="text/plain; version=0.0.4")

    async def words(self, request: Request) -> Response:
        if (level := request.path_params["level"]) not in list("1234567"):
            raise RefusalError("not_found", "The levels are 1 to 7.")
        if level not in self._words:
            self.service.rest_later()
            self._words[level] = await self.service.helpers.text.run(jobs.words, int(level))
        return Response(self._words[level], media_type="application/json")
