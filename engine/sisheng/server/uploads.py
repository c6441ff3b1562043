"""Requests that bring a file. It is held in memory, and read in a helper process."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response

from sisheng.server import upload_jobs
from sisheng.server.refusals import RefusalError, server_full
from sisheng.server.service import Service

MAX_LIST_BYTES = 100 * 2**20
MAX_HELD_BYTES = 300 * 2**20
SHORT_BYTES = 2**20
UPLOAD_S = 60


class Uploads:
    def __init__(self, service: Service) -> None:
        self._service, self._held_bytes = service, 0

    async def check(self, request: Request) -> Response:
        service = self._service
        async with self._body(request, service.limits.upload_bytes) as upload:
            await asyncio.shield(service.loading)
            helper = (
                service.helpers.check if len(upload.body) <= SHORT_BYTES else service.helpers.long
            )
            answer = await helper.run(upload_jobs.check, upload, service.settings)
        service.metrics.add("uploads_total")
        return Response(answer, media_type="application/json")

    async def word_list(self, request: Request) -> Response:
        async with self._body(request, MAX_LIST_BYTES) as upload:
            answer = await self._service.helpers.long.run(upload_jobs.word_list, upload)
        return Response(answer, media_type="application/json")

    async def qr_code(self, request: Request) -> Response:
        async with self._body(request, SHORT_BYTES) as upload:
            answer = await self._service.helpers.text.run(upload_jobs.qr_code, upload)
        return Response(answer, media_type="application/json")

    @asynccontextmanager
    async def _body(self, request: Request, most: int) -> AsyncIterator[upload_jobs.Upload]:
        too_big = RefusalError("upload_too_big", f"An upload may have {most / 2**20:g} MB at most.")
        if int(request.headers.get("Content-Length", 0)) > most:
            raise too_big
        body = bytearray()
        try:
            with self._service.visitor():
                async with asyncio.timeout(UPLOAD_S):
                    async for part in request.stream():
                        body += part
                        self._held_bytes += len(part)
                        if len(body) > most:
                            raise too_big
                        if self._held_bytes > max(MAX_HELD_BYTES, most):
                            raise server_full()
                kind = request.headers.get("Content-Type", "")
                yield upload_jobs.Upload(body, kind, dict(request.query_params))
        except TimeoutError, ClientDisconnect:
            raise RefusalError("upload_too_slow", f"An upload may take {UPLOAD_S} s.") from None
        finally:
            self._held_bytes -= len(body)
