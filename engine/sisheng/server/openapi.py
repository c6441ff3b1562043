"""The OpenAPI description of the routes that take or give a file."""

from typing import Any

import msgspec

from sisheng import __version__
from sisheng.events import Result
from sisheng.mandarin import Item
from sisheng.protocol import CheckOptions, SayOptions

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
    (result, items, error, *_), schemas = msgspec.json.schema_components(
        [Result, list[Item], HttpError, CheckOptions, SayOptions],
        ref_template="#/components/schemas/{name}",
    )
    options = schemas.pop("CheckOptions")["properties"]

    say_options = schemas.pop("SayOptions")["properties"]

    def operation(name: str, summary: str, query: dict[str, Any], answer: dict[str, Any]) -> Any:
        refusal = {"application/json": {"schema": error}}
        answers = {"200": (summary, answer)} | {n: (text, refusal) for n, text in _REFUSALS.items()}
        return {
            "operationId": name,
            "summary": summary,
            "parameters": [{"name": one, "in": "query", "schema": query[one]} for one in query],
            "responses": {
                status: {"description": text, "content": content}
                for status, (text, content) in answers.items()
            },
        }

    def post(name: str, summary: str, fields: list[str], answer: dict[str, Any]) -> dict[str, Any]:
        query = {field: options[field] for field in fields}
        form = {"type": "object", "properties": {"file": _FILE} | query, "required": ["file"]}
        content = {
            "application/octet-stream": {"schema": _FILE},
            "multipart/form-data": {"schema": form},
        }
        described = operation(name, summary, query, {"application/json": {"schema": answer}})
        return {"post": described | {"requestBody": {"required": True, "content": content}}}

    say = operation("say", "The prompt in a synthetic voice", say_options, {"audio/wav": {}})
    say["parameters"][0]["required"] = True
    return {
        "openapi": "3.1.0",
        "info": {"title": "sisheng", "version": __version__},
        "servers": [{"url": root or "/"}],
        "security": [{"token": []}, {}],
        "paths": {
            "/v1/check": post("check", "The result of a recording", list(options), result),
            "/v1/list": post("readList", "The items of a word list", ["region"], items),
            "/v1/say": {"get": say},
        },
        "components": {
            "schemas": schemas,
            "securitySchemes": {"token": {"type": "http", "scheme": "bearer"}},
        },
    }
