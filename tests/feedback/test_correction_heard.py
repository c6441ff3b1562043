"""The engine's own verdict on corrected audio, and its hints on real recordings."""

import pytest

from sisheng.feedback.correction import correct
from tests.feedback.builders import MAN, WOMAN
from tests.recordings import say


def hear(engine, samples, prompt, rate=16000):
    session = engine.session(sample_rate=rate, prompt=prompt)
    session.feed(samples)
    return session.finish()[-1], session.prompt


@pytest.mark.parametrize("speaker", [MAN, WOMAN])
def test_corrected_words_are_heard_as_the_prompts_tones(engine, speaker):
    right = []
    for said in ("ma1 lao3", "tian1 qi4", "xue2 sheng1", "da4 men2"):
        samples = say(said, speaker=speaker)
        for tones in ("12", "24", "31", "43"):
            meant = " ".join(
                name[:-1] + tone for name, tone in zip(said.split(), tones, strict=True)
            )
            result, prompt = hear(engine, samples, meant)
            correction = correct(samples, 16000, result, prompt)
            again, _ = hear(engine, correction.samples, prompt)
            right += [
                heard.tone == int(tone)
                for heard, tone, changed in zip(
                    again.syllables, tones, correction.changed, strict=True
                )
                if changed
            ]
    assert len(right) >= 20
    assert sum(right) >= 0.85 * len(right)


@pytest.mark.parametrize(
    ("said", "meant", "code"), [("ma4", "ma1", "dont_fall"), ("ma1", "ma4", "fall")]
)
def test_a_real_wrong_tone_gets_the_fitting_hint(engine, said, meant, code):
    (heard,) = hear(engine, say(said), meant)[0].syllables
    assert heard.hint.code == code
