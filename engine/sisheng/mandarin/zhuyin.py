"""Reading syllables written in zhuyin (bopomofo)."""

import re

from sisheng.mandarin.pinyin import LIGHT
from sisheng.mandarin.spelling import BASE_OF_ZHUYIN, ZHUYIN_MARKS
from sisheng.mandarin.text import Source, not_mandarin
from sisheng.mandarin.unit import ERHUA, NEUTRAL, Unit

# People type the hanzi 一 or 丨 for ㄧ, and any dot for the neutral tone's.
_DOTS = "˙·•‧・"
_YI = "(?<=[ㄅ-ㄒ])[一丨]|[一丨](?=[ㄚ-ㄥˊˇˋ])"
RUN = f"[{_DOTS}]?(?:[ㄅ-ㄩ]|{_YI})(?:[ㄅ-ㄩ{_DOTS}]| ?[ˉˊˇˋ]|[0-5](?![0-9])|{_YI})*"
_SYLLABLE = re.compile("˙?(?P<symbols>[ㄅ-ㄙ]?[ㄧㄨㄩ]?[ㄚ-ㄥ]?)")
_MARK = re.compile(" ?([ˉˊˇˋ˙0-5])")
_TONES = {**ZHUYIN_MARKS, "0": NEUTRAL, **{str(tone): tone for tone in range(1, 6)}}
_STANDARD = str.maketrans("一丨" + _DOTS, "ㄧㄧ" + "˙" * len(_DOTS))


def read_run(source: Source, start: int, end: int) -> list[Unit]:
    """The syllables of a match of RUN. An unmarked one has tone 1."""
    run = source.plain[start:end].translate(_STANDARD)
    units: list[Unit] = []
    at = 0
    while at < len(run):
        first = at
        base, at = _base_at(run, at)
        if base is None:
            raise not_mandarin(source.written(start, end))
        tone = NEUTRAL if run[first] == "˙" else 1
        mark = _MARK.match(run, at)
        if mark and not (mark[1] == "˙" and _dot_leads(run, mark.end(), base, first == 0)):
            tone, at = _TONES[mark[1]], mark.end()
        span = start + first, start + at
        unit = Unit(*source.span(*span), source.written(*span), spelt=True)
        unit.read_as(*((ERHUA, NEUTRAL) if base == "er" and tone in (1, NEUTRAL) else (base, tone)))
        units.append(unit)
    return units


def _base_at(run: str, at: int) -> tuple[str | None, int]:
    """The longest syllable at `at`, and its end."""
    match = _SYLLABLE.match(run, at)
    assert match
    start, end = match.span("symbols")
    if start == end and run.startswith("ㄦ", start):
        return "er", start + 1
    while end > start and run[start:end] not in BASE_OF_ZHUYIN:
        end -= 1
    return BASE_OF_ZHUYIN.get(run[start:end]), end


def _dot_leads(run: str, after_dot: int, base_before: str, is_first: bool) -> bool:
    """Whether a dot between two syllables is the second one's: books put it in front of a
    syllable, keyboards behind."""
    base, end = _base_at(run, after_dot)
    if base is None or (_MARK.match(run, end) and run[end] != "˙"):
        return False
    return is_first or base_before not in LIGHT or base == base_before
