"""The native speakers' recordings: whether they are here, fetching them, and each one's file."""

from collections.abc import Iterator

import msgspec
from starlette.requests import Request
from starlette.responses import FileResponse, JSONResponse, Response, StreamingResponse

from sisheng import recordings
from sisheng.addresses import is_loopback
from sisheng.errors import DownloadError
from sisheng.server.refusals import RefusalError
from sisheng.server.service import Service


class Natives:
    def __init__(self, service: Service) -> None:
        self._service = service

    def _is_the_host(self, request: Request) -> bool:
        """Only who sits at the computer may fill its disk. Behind a proxy, everyone seems to."""
        settings, client = self._service.settings, request.client
        is_direct = settings.is_own_command and not settings.allow_origins
        return is_direct and client is not None and is_loopback(client.host)

    async def describe(self, request: Request) -> Response:
        offer = {"credit": recordings.CREDIT, "licence": recordings.LICENCE}
        state = {"complete": recordings.are_complete(), "may_download": self._is_the_host(request)}
        return JSONResponse({**offer, "megabytes": recordings.MEGABYTES, **state})

    async def one(self, request: Request) -> Response:
        path = recordings.find(request.path_params["name"])
        return FileResponse(path, media_type="audio/mpeg") if path else Response(status_code=204)

    async def download(self, request: Request) -> Response:
        if not self._is_the_host(request):
            raise RefusalError("forbidden", "The host gets these with `sisheng recordings get`.")
        return StreamingResponse(self._lines(), media_type="application/x-ndjson")

    def _lines(self) -> Iterator[bytes]:
        """Each percent as it is reached, or else why the download stopped."""
        from sisheng.downloading import download  # Late: most servers never need an HTTP client.

        told = None
        try:
            for here, total in download():
                if self._service.stopping:
                    return
                if told != (told := 100 * here // max(total, 1)):
                    yield b'{"percent":%d}\n' % told
        except (DownloadError, OSError) as error:
            cause = getattr(error, "strerror", None)
            text = f"The recordings cannot be saved: {cause}." if cause else str(error)
            yield msgspec.json.encode({"problem": text}) + b"\n"
