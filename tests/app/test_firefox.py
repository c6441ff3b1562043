"""Speaking to the app in Firefox, through a real capture device."""

import os

from sisheng.audio.virtual_microphone import RATE_HZ, VirtualMicrophone
from tests.app.firefox import firefox
from tests.app.learner import WATCH_PLAYBACK
from tests.recordings import say
from tests.server.talk import program

VERDICTS = "[...document.querySelectorAll('.cell')].map((cell) => cell.dataset.verdict ?? null)"


def test_speaking_gives_live_verdicts_and_a_correction(app_server, tmp_path):
    program("pulseaudio")
    with (
        VirtualMicrophone() as microphone,
        firefox(tmp_path, os.environ | microphone.environment) as page,
    ):
        page.open(f"{app_server.url}#practice")
        page.wait_until(f"{VERDICTS}.length === 2")
        page.evaluate(f"(() => {{ {WATCH_PLAYBACK} }})()")
        page.evaluate("document.getElementById('speak').click()")
        page.wait_until("document.body.dataset.phase === 'listening'")
        microphone.play(say("ni2", RATE_HZ, lead=1, tail=0.3))
        page.wait_until(f"{VERDICTS}[0] === 'correct'")
        assert page.evaluate(VERDICTS) == ["correct", None]
        microphone.play(say("hao4", RATE_HZ, lead=0))
        page.wait_until("document.body.dataset.phase === 'idle'")
        assert page.evaluate(VERDICTS) == ["correct", "wrong"]
        assert page.evaluate("document.querySelector('.contour').getAttribute('d')")
        page.evaluate("document.getElementById('play-corrected').click()")
        page.wait_until("played.length && played[0].over")
        assert (page.errors, page.evaluate("document.getElementById('notice').innerText")) == (
            [],
            "",
        )
