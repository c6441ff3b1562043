"""The ASGI app: each address, and who may use it."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import Any

from starlette.applications import Starlette
from starlette.middleware.cors import CORSMiddleware
from starlette.requests import HTTPConnection, Request
from starlette.responses import JSONResponse, PlainTextResponse, Response
from starlette.routing import Route, WebSocketRoute
from starlette.types import Lifespan, Receive, Scope, Send

from sisheng import __version__
from sisheng.errors import COMPILING
from sisheng.protocol import STREAM_PATH
from sisheng.server import jobs
from sisheng.server.access import Access
from sisheng.server.conversation import Conversation
from sisheng.server.metrics import Metrics, MetricsTable
from sisheng.server.natives import Natives
from sisheng.server.openapi import description
from sisheng.server.refusals import (
    HTTP_STATUS,
    RefusalError,
    as_refusal,
    server_full,
    shutting_down,
)
from sisheng.server.service import Service
from sisheng.server.settings import Settings
from sisheng.server.site import Clips, app_file
from sisheng.server.uploads import Uploads

HEADERS = {
    "Content-Security-Policy": "default-src 'self'; media-src 'self' blob:; object-src 'none'; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    "Cache-Control": "private, no-cache",
}
MAX_SAYING = 64
REFUSAL_HEADERS = {401: {"WWW-Authenticate": "Bearer"}, 503: {"Retry-After": "5"}}


def create_app(
    settings: Settings | None = None,
    metrics: Metrics | None = None,
    lifespan: Lifespan | None = None,
    *,
    any_host: bool = True,
) -> Starlette:
    """The practice app and the protocol. The engine loads at the first request.

    With `any_host` it answers by whatever names the server that mounts it does.
    """
    settings = settings or Settings()
    door = _Door(Access(settings, any_host), Service(settings, metrics or MetricsTable(1).claim()))
    clips, uploads, natives = Clips(settings.clips), Uploads(door.service), Natives(door.service)
    routes = [
        WebSocketRoute(STREAM_PATH, door),
        door.route(STREAM_PATH, door.room),
        door.route("/v1/words/{level}", door.words),
        door.route("/v1/clips", clips.answer),
        door.route("/v1/clips/{name}", clips.answer),
        door.route("/v1/say", door.say),
        door.route("/v1/recordings", natives.describe),
        door.route("/v1/recordings", natives.download, method="POST"),
        door.route("/v1/recordings/{name}", natives.one),
        door.route("/v1/check", uploads.check, method="POST"),
        door.route("/v1/check", _post_only, needs_token=False),
        door.route("/v1/list", uploads.word_list, method="POST"),
        door.route("/v1/qr", uploads.qr_code, method="POST"),
        door.route("/v1/about", door.about),
        door.route("/v1/openapi.json", door.openapi, needs_token=False),
        door.route("/metrics", door.metrics),
        door.route("/healthz", door.health, needs_token=False),
        door.route("/{name:path}", app_file, needs_token=False),
    ]
    app = Starlette(routes=routes, lifespan=lifespan, exception_handlers={405: door.bad_method})
    app.add_middleware(CORSMiddleware, door.access.origins, ["GET", "POST"], ["Authorization"])
    app.state.service = door.service
    return app


async def _post_only(_: Request) -> Response:
    """The app's files would else answer, with 404."""
    raise RefusalError("bad_method", "Use POST here, with a recording.")


class _Door:
    def __init__(self, access: Access, service: Service) -> None:
        self.service, self.access = service, access
        self._words: dict[str, bytes] = {}
        self._saying = 0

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
        self.service.metrics.add("connections")
        self.service.metrics.add("connections_total")
        try:
            with self.service.visitor(conversation.check_stop):
                await send({"type": "websocket.accept", "subprotocol": chosen})
                return await conversation.run(receive, send)
        finally:
            self.service.metrics.add("connections", -1)

    def route(
        self,
        path: str,
        answer: Callable[[Request], Awaitable[Response]],
        needs_token: bool = True,
        method: str = "GET",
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

        return Route(path, endpoint, methods=[method])

    def _refusal(self, cause: Exception) -> Response:
        error = as_refusal(cause)
        status = HTTP_STATUS.get(error.code, 500)
        self.service.metrics.add("denied_total", error.code in ("forbidden", "unauthorized"))
        self.service.metrics.add("unavailable_total", status == 503)
        body = {"code": error.code, "message": str(error)}
        return JSONResponse(body, status, REFUSAL_HEADERS.get(status))

    async def bad_method(self, _: Request, error: Any) -> Response:
        response = self._refusal(RefusalError("bad_method", f"Use {error.headers['Allow']} here."))
        response.headers.update(error.headers)
        return response

    async def health(self, _: Request) -> Response:
        if self.service.compiling:
            raise RefusalError("compiling", COMPILING)
        await asyncio.shield(self.service.loading)
        return PlainTextResponse("ok\n")

    async def room(self, _: Request) -> Response:
        self.service.check_room()
        return PlainTextResponse("A WebSocket may connect here.\n")

    async def metrics(self, request: Request) -> Response:
        self.access.check_host(request.headers)
        return Response(self.service.metrics.text(), media_type="text/plain; version=0.0.4")

    async def words(self, request: Request) -> Response:
        if (level := request.path_params["level"]) not in list("1234567"):
            raise RefusalError("not_found", "The levels are 1 to 7.")
        if level not in self._words:
            with self.service.visitor():
                self._words[level] = await self.service.helpers.text.run(jobs.words, int(level))
        return Response(self._words[level], media_type="application/json")

    async def say(self, request: Request) -> Response:
        query = dict(request.query_params)
        if self._saying >= MAX_SAYING:
            raise server_full()
        self._saying += 1
        try:
            with self.service.visitor():
                helper = self.service.helpers.speaking(query.get("prompt", ""))
                return Response(await helper.run(jobs.speech_file, query), media_type="audio/wav")
        finally:
            self._saying -= 1

    async def about(self, _: Request) -> Response:
        return JSONResponse({"version": __version__, "address": self.service.settings.shared_url})

    async def openapi(self, request: Request) -> Response:
        return JSONResponse(description(request.scope.get("root_path", "")))
