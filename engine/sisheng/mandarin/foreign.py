"""Words in Latin letters that are not pinyin, as in 我叫Anna or T恤. They are said, not graded."""

import re

from sisheng.errors import PromptError
from sisheng.mandarin import pinyin
from sisheng.mandarin.text import HANZI, Source
from sisheng.mandarin.unit import NO_TONE, Gap, Unit

_WORD = re.compile("(?:[a-zßæøłđ][\u0300-\u036f]*|[0-9]|['.&+-](?=[a-z]))+\\+*")
# No European name has these, so a word that does was meant as pinyin.
_TONED = re.compile("[\u0304\u030cˉˊˇˋ]")


def foreign_end(source: Source, start: int, before: Unit | None) -> int:
    """Where the foreign word at `start` ends, or 0 if it is pinyin or may be meant as pinyin."""
    found = _WORD.match(source.plain, start)
    assert found
    word, written = found[0], source.written(*found.span())
    try:
        units, end = pinyin.read_word(source, start, spaced_tones=False)
    except PromptError:
        units, end = [], 0
    if any(unit.tone != NO_TONE for unit in units) or _TONED.search(word):
        return 0
    is_pinyin, has_capital = end >= found.end(), written != written.lower()
    if re.search("[0-9\u0300-\u036f]", word) and not has_capital and not is_pinyin:
        return 0  # hoa3
    if re.fullmatch("[A-Z][a-z]+[0-5]", written):
        return 0  # Hoa3
    if _beside_hanzi(source, start, found.end()):
        # A toneless syllable in lower case, or in brackets, is a reading of what stands there.
        bracketed = source.plain[start - 1 : start] in ("(", "[", "【", "〔", "{")
        meant = is_pinyin and (bracketed or (len(units) == 1 and not has_capital))
    else:
        # Among pinyin, only a capital in mid-sentence tells a name from a slip of the finger.
        opens = before is None or before.gap == Gap.PAUSE
        is_name = written[1:] != written[1:].lower() and not is_pinyin
        meant = not is_name and (opens or not has_capital or (is_pinyin and len(units) == 1))
    return 0 if meant else found.end()


def _beside_hanzi(source: Source, start: int, end: int) -> bool:
    return bool(re.search(f"[{HANZI}]", source.plain[max(start - 40, 0) : end + 40]))
