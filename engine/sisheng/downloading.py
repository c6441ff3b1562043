"""Fetching the native recordings, once."""

import hashlib
import os
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import quote

import httpx
import msgspec

from sisheng.errors import DownloadError
from sisheng.recordings import CREDIT, FILE, LICENCE, WHOLE, folder
from sisheng.storage import write_whole

PATIENCE_S = 20.0

_REPOSITORY, _COMMIT = "hugolpz/audio-cmn", "ff9ed3d0c631195bd2c06f39450f3264c7124040"
_FOLDERS = "syllabs", "hsk"
_AT_ONCE = 8
_RETRY_AFTER_S = 0.5, 2.0
_MOST_BYTES = 2**24
_GO_ON = "What has come is kept, and the next try goes on from there."


class _Entry(msgspec.Struct):
    path: str
    sha: str
    size: int = 0


class _Tree(msgspec.Struct):
    tree: list[_Entry]


def download() -> Iterator[tuple[int, int]]:
    """Fetch what is missing. Yields the bytes that are here and the total, as they come."""
    mirror = os.environ.get("SISHENG_RECORDINGS_MIRROR", "").rstrip("/")
    trees = f"{mirror or 'https://api.github.com'}/repos/{_REPOSITORY}/git/trees"
    files = f"{mirror or 'https://raw.githubusercontent.com'}/{_REPOSITORY}/{_COMMIT}/64k"
    home = folder()
    home.mkdir(parents=True, exist_ok=True)
    with httpx.Client(timeout=PATIENCE_S, follow_redirects=True) as client:

        def fetch(name: str, entry: _Entry) -> int:
            write_whole(
                home / entry.path, _get(client, f"{files}/{name}/{quote(entry.path)}", entry)
            )
            return entry.size

        listed = _listing(client, trees)
        missing = [(name, entry) for name, entry in listed if not (home / entry.path).exists()]
        total = sum(entry.size for _, entry in listed)
        yield (here := total - sum(entry.size for _, entry in missing)), total
        pool = ThreadPoolExecutor(_AT_ONCE)
        try:
            for size in pool.map(lambda pair: fetch(*pair), missing):
                yield (here := here + size), total
        finally:
            pool.shutdown(wait=False, cancel_futures=True)
    write_whole(home / WHOLE, f"{CREDIT}, under {LICENCE}.\n".encode())


def _listing(client: httpx.Client, trees: str) -> list[tuple[str, _Entry]]:
    """Folder by folder, since GitHub cuts short a listing of the whole repository."""

    def entries(sha: str) -> dict[str, _Entry]:
        found = msgspec.json.decode(_get(client, f"{trees}/{quote(sha, safe='')}"), type=_Tree)
        return {entry.path: entry for entry in found.tree}

    try:
        folders = entries(entries(_COMMIT)["64k"].sha)
        return [
            (name, entry)
            for name in _FOLDERS
            for entry in entries(folders[name].sha).values()
            if FILE.fullmatch(entry.path)
        ]
    except (msgspec.DecodeError, KeyError) as error:
        raise DownloadError(
            "The list of recordings cannot be read: does this network ask you to sign in?"
        ) from error


def _get(client: httpx.Client, url: str, entry: _Entry | None = None) -> bytes:
    for wait_s in (*_RETRY_AFTER_S, None):
        try:
            body = _body(client, url)
            if not entry or hashlib.sha1(b"blob %d\0" % len(body) + body).hexdigest() == entry.sha:
                return body
            trouble = f"{entry.path} came damaged."
        except httpx.HTTPStatusError as error:
            if (status := error.response.status_code) < 500:
                later = " Try again in an hour." * (status in (403, 429))
                raise DownloadError(
                    f"The source refused, with status {status}.{later} {_GO_ON}"
                ) from error
            trouble = f"The source is in trouble, with status {status}."
        except httpx.ConnectError, httpx.ConnectTimeout, httpx.ProxyError:
            trouble = f"{httpx.URL(url).host} cannot be reached: is this computer online?"
        except httpx.TimeoutException as error:
            raise DownloadError(f"The source stopped answering. {_GO_ON}") from error
        except httpx.HTTPError:
            trouble = "The connection keeps breaking."
        time.sleep(wait_s or 0)
    raise DownloadError(f"{trouble} {_GO_ON}")


def _body(client: httpx.Client, url: str) -> bytes:
    body, deadline = bytearray(), time.monotonic() + 6 * PATIENCE_S
    with client.stream("GET", url) as response:
        for part in response.raise_for_status().iter_bytes():
            body += part
            if time.monotonic() > deadline or len(body) > _MOST_BYTES:
                raise httpx.ReadTimeout("The answer does not end.")
    return bytes(body)
