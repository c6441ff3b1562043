"""The OpenAPI description of the routes that take a file."""

from typing import Any

import msgspec

from sisheng import __version__
from sisheng.events import Result
from sisheng.mandarin import Item
from sisheng.protocol import CheckOptions

_FILE = {"type": "string", "contentMediaType": "application/octet-stream", "format": "binary"}
_REFUSALS = {
    "400": "`bad_prompt`, `bad_audio` or `bad_input`",
    "401": "`unauthorized`",
    "403": "`forbidden`",
    "408": "`upload_too_slow`",
    "413": "`upload_too_big`",
    "503": "`full` or `shutting_down`",
}


class HttpError(msgspec.Struct):
    """`code` is stable, and `message` is one sentence for the user."""

    code: str
    message: str


def description(root: str) -> dict[str, Any]:
    """For an app that is mounted at `root`."""
    (result, items, error, _), schemas = msgspec.json.schema_components(
        [Result, list[Item], HttpError, CheckOptions], ref_template="#/components/schemas/{name}"
    )
    options = schemas.pop("CheckOptions")["properties"]

    def post(name: str, summary: str, fields: list[str], answer: dict[str, Any]) -> dict[str, Any]:
        form = {"file": _FILE} | {field: options[field] for field in fields}
        answers = {"200": (summary, answer)} | {n: (text, error) for n, text in _REFUSALS.items()}
        content = {
            "application/octet-stream": {"schema": _FILE},
            "multipart/form-data": {
                "schema": {"type": "object", "properties": form, "required": ["file"]}
            },
        }
        operation = {
            "operationId": name,
            "summary": summary,
            "parameters": [{"name": one, "in": "query", "schema": options[one]} for one in fields],
            "requestBody": {"required": True, "content": content},
            "responses": {
                status: {"description": text, "content": {"application/json": {"schema": schema}}}
                for status, (text, schema) in answers.items()
            },
        }
        return {"post": operation}

    return {
        "openapi": "3.1.0",
        "info": {"title": "sisheng", "version": __version__},
        "servers": [{"url": root or "/"}],
        "security": [{"token": []}, {}],
        "paths": {
            "/v1/check": post("check", "The result of a recording", list(options), result),
            "/v1/list": post("readList", "The items of a word list", ["region"], items),
        },
        "components": {
            "schemas": schemas,
            "securitySchemes": {"token": {"type": "http", "scheme": "bearer"}},
        },
    }
