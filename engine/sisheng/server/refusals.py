"""The ways in which the server says no, beside the engine's own errors."""

import logging
from http import HTTPStatus

from websockets.frames import CloseCode

from sisheng.errors import SishengError

logger = logging.getLogger("sisheng.server")


class RefusalError(SishengError):
    """One message is refused, and the connection stays open."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(message)
        self.code = code


class ClosingError(RefusalError):
    """A running attempt is finished, the error is sent, and the connection is closed."""

    def __init__(self, code: str, message: str, close_code: CloseCode) -> None:
        super().__init__(code, message)
        self.close_code = close_code


class HttpError(RefusalError):
    """An HTTP request, which may be a WebSocket handshake, is refused."""

    def __init__(self, code: str, message: str, status: HTTPStatus) -> None:
        super().__init__(code, message)
        self.status = status


def internal_error(cause: BaseException) -> ClosingError:
    """Log a fault of ours, and give the client no detail of it."""
    logger.error("Unexpected error", exc_info=cause)
    return ClosingError(
        "internal", "The server failed, and its log has the cause.", CloseCode.INTERNAL_ERROR
    )
