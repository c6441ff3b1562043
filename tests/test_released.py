"""Programs that follow the docs keep working: today's docs, and those of the first release."""

import re
import subprocess
import sys

import pytest
import soundfile

from tests.recordings import say
from tests.server.process import Server
from tests.server.talk import PATIENCE_S, PROMPT, ROOT, SAID, pcm, program
from tests.server.test_javascript_client import drive_client


@pytest.mark.parametrize("release", ["first", "this"])
def test_every_python_example_runs(release, request, tmp_path):
    root = request.getfixturevalue("first_release") if release == "first" else ROOT
    pages = [page.read_text("utf-8") for page in [root / "README.md", *root.glob("docs/*.md")]]
    examples = [code for page in pages for code in re.findall(r"```python\n(.*?)```", page, re.S)]
    assert len(examples) >= 8
    for name, said in {"said": SAID, "nihao": "ni2 hao4", "mandarin": SAID}.items():
        soundfile.write(tmp_path / f"{name}.wav", say(said), 16000)
    runner = "\n".join(f"exec({code!r}, {{'samples': samples}})" for code in examples)
    given = "import soundfile; samples = soundfile.read('nihao.wav', dtype='float32')[0]\n"
    with Server() as server:
        command = [sys.executable, "-c", given + runner, server.url, "said.wav", PROMPT]
        printed = subprocess.check_output(command, cwd=tmp_path, encoding="utf-8")
    assert "[(2, 'correct'), (4, 'wrong')]" in printed
    assert printed.count("0 4 correct\n1 2 correct\n2 3 correct\n3 1 correct\n") == 2


def test_the_first_javascript_client_works(first_release, tmp_path):
    with Server() as server:
        example = [program("node"), first_release / "examples/feedback.mjs", server.url, PROMPT]
        assert (
            subprocess.check_output(example, input=pcm(), timeout=PATIENCE_S).count(b"correct") == 4
        )
    drive_client(first_release, tmp_path)
