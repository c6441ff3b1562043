"""What a helper process does with an upload. Answers leave it encoded, ready to send."""

import io
import logging
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import msgspec
from python_multipart.multipart import FormParser, parse_options_header

from sisheng.arrays import Array
from sisheng.engine import Engine
from sisheng.errors import AudioError, InputError
from sisheng.mandarin import parse_prompt, read_list
from sisheng.protocol import CheckOptions
from sisheng.server.settings import Settings

MAX_RECORDING_S = 900


class Upload(NamedTuple):
    body: bytearray
    content_type: str
    query: dict[str, str]


def check(upload: Upload, settings: Settings) -> bytes:
    from sisheng.audio.files import stream_audio

    data, options = _unpacked(upload)
    prompt = None if options.prompt is None else parse_prompt(options.prompt, options.region)
    blocks, rate_hz = stream_audio(data)
    result = _engine(settings.models, settings.second_hearing).check(
        _at_most(blocks, rate_hz, min(MAX_RECORDING_S, settings.limits.attempt_s)),
        prompt,
        sample_rate=rate_hz,
        voice=options.voice and _voice(options.voice),
        strictness=options.strictness,
        region=options.region,
    )
    return msgspec.json.encode(result)


def word_list(upload: Upload) -> bytes:
    data, options = _unpacked(upload)
    return msgspec.json.encode(read_list(data, options.region))


def qr_code(upload: Upload) -> bytes:
    """The rows of modules of the code for a link."""
    import segno

    try:
        code = segno.make_qr(bytes(upload.body), error="l")
    except segno.DataOverflowError as error:
        raise InputError("The link is too long for a QR code.") from error
    return msgspec.json.encode([list(row) for row in code.matrix])


@cache
def _engine(models: Path | None, second_hearing: bool) -> Engine:
    return Engine(models, second_hearing=second_hearing)


def _at_most(blocks: Iterator[Array], rate_hz: int, most_s: float) -> Iterator[Array]:
    count = 0
    for block in blocks:
        if (count := count + len(block)) > most_s * rate_hz:
            raise AudioError(f"An uploaded recording may last {most_s:g} seconds at most.")
        yield block


def _voice(text: str) -> Any:
    try:
        return msgspec.json.decode(text)
    except ValueError as error:
        raise InputError("The voice must be the JSON that an earlier result gave.") from error


def _unpacked(upload: Upload) -> tuple[bytes, CheckOptions]:
    """The file, and the options in the query and the form."""
    kind, parameters = parse_options_header(upload.content_type)
    data, fields = bytes(upload.body), dict[str, str]()
    if kind.lower() == b"multipart/form-data":
        data, fields = _form(data, parameters.get(b"boundary"))
    elif kind == b"application/json":
        raise InputError("Send the file itself as the body, or as a form upload, and not JSON.")
    try:
        return data, msgspec.convert(upload.query | fields, CheckOptions, strict=False)
    except msgspec.ValidationError as error:
        raise InputError(f"The options are not valid: {str(error)[:160]}.") from error


def _form(body: bytes, boundary: bytes | None) -> tuple[bytes, dict[str, str]]:
    fields: list[Any] = []
    files: list[Any] = []
    # The parser logs what it raises, and any client could fill the log.
    logging.getLogger("python_multipart").setLevel(logging.CRITICAL)
    try:
        # By default a large part would go to disk.
        in_memory = {"MAX_MEMORY_FILE_SIZE": len(body)}
        kind = "multipart/form-data"
        parser = FormParser(kind, fields.append, files.append, boundary=boundary, config=in_memory)
        parser.write(body)
        parser.finalize()
        texts = {one.field_name.decode(): (one.value or b"").decode() for one in fields}
    except ValueError as error:
        raise InputError("The form cannot be read: its fields must be UTF-8 text.") from error
    if len(files) != 1:
        raise InputError(f"The form must hold one file, not {len(files)}.")
    content: io.BytesIO = files[0].file_object
    return content.getvalue(), texts
