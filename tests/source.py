"""A stand-in on loopback for the two GitHub services that the native recordings come from."""

import hashlib
import io
import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import unquote

import soundfile

from tests.recordings import say

COMMIT = "ff9ed3d0c631195bd2c06f39450f3264c7124040"


def mp3(pinyin):
    file = io.BytesIO()
    soundfile.write(file, say(pinyin, 44100, lead=0.2, tail=0.2), 44100, format="MP3")
    return file.getvalue()


def _blob(name, data):
    sha = hashlib.sha1(b"blob %d\0" % len(data) + data).hexdigest()
    return {"path": name, "mode": "100644", "type": "blob", "sha": sha, "size": len(data)}


class Source(ThreadingHTTPServer):
    """`troubles` maps the end of a path to what befalls it: a status, "cut", "hang" or "junk"."""

    daemon_threads = True

    def __init__(self, words, syllables):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.troubles, self.asked, self.released = {}, [], threading.Event()
        folders = {"hsk": words, "syllabs": syllables}
        trees = {
            COMMIT: [{"path": "64k", "type": "tree", "sha": "64k"}],
            "64k": [{"path": name, "type": "tree", "sha": name} for name in folders],
        }
        self.answers = {}
        for folder, files in folders.items():
            trees[folder] = [_blob(f"cmn-{name}.mp3", data) for name, data in files.items()]
            for name, data in files.items():
                self.answers[f"/hugolpz/audio-cmn/{COMMIT}/64k/{folder}/cmn-{name}.mp3"] = data
        for sha, tree in trees.items():
            listing = json.dumps({"sha": sha, "tree": tree, "truncated": False})
            self.answers[f"/repos/hugolpz/audio-cmn/git/trees/{sha}"] = listing.encode()
        threading.Thread(target=self.serve_forever, args=[0.02], daemon=True).start()

    def __exit__(self, *_):
        self.released.set()
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        path, source = unquote(self.path), self.server
        source.asked.append(path)
        trouble = next((what for end, what in source.troubles.items() if path.endswith(end)), None)
        if trouble == "hang":
            source.released.wait()
            return
        body = b"<html>Sign in</html>" if trouble == "junk" else source.answers[path]
        self.send_response(trouble if isinstance(trouble, int) else 200)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body[: len(body) // 2] if trouble == "cut" else body)

    def log_message(self, *_):
        pass
