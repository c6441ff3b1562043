"""The way in which the server says no, beside the engine's own errors."""

import logging

from sisheng.errors import SishengError

logger = logging.getLogger("sisheng.server")

HTTP_STATUS = {"unauthorized": 401, "forbidden": 403, "too_big": 403, "not_found": 404}
HTTP_STATUS |= {"bad_method": 405, "full": 503, "shutting_down": 503, "compiling": 503}
HTTP_STATUS |= {"bad_prompt": 400, "bad_audio": 400, "bad_input": 400}
HTTP_STATUS |= {"upload_too_slow": 408, "upload_too_big": 413}
CLOSE_CODES = {"shutting_down": 1001, "bad_audio": 1003, "attempt_too_long": 1008, "idle": 1008}
CLOSE_CODES |= {"message_too_big": 1009, "internal": 1011}


class RefusalError(SishengError):
    def __init__(self, code: str, message: str) -> None:
        super().__init__(message)
        self.code = code


def server_full() -> RefusalError:
    return RefusalError("full", "The server is full: try again in a moment.")


def shutting_down() -> RefusalError:
    return RefusalError("shutting_down", "The server is shutting down.")


def as_refusal(error: Exception) -> SishengError:
    """A fault of ours is logged, and the client gets no detail of it."""
    if isinstance(error, SishengError):
        return error
    logger.error("Unexpected error", exc_info=error)
    return RefusalError("internal", "The server failed, and its log has the cause.")
