"""Words in other scripts, or in Latin letters and not pinyin: 我叫Anna, T恤. None is graded."""

import re

from sisheng.errors import PromptError
from sisheng.mandarin import pinyin
from sisheng.mandarin.text import HANZI, Source
from sisheng.mandarin.unit import NO_TONE, Gap, Unit

_WORD = re.compile("(?![0-9'.&+-])(?:[a-zßæøłđ][\u0300-\u036f]*|[0-9]|['.&+-](?=[a-z]))+\\+*")
# Hiragana shows that the characters are Japanese. The rest are zhuyin and tone marks.
_NOT_A_NAME = re.compile("[ぁ-ゟ\u3100-\u312f\u02b0-\u02ff]")
# No European name has these, so a word that does was meant as pinyin.
_TONED = re.compile("[\u0304\u030cˉˊˇˋ]")


def foreign_end(source: Source, start: int, end: int, before: list[Unit]) -> int:
    """Where the foreign word at `start` ends, or 0 if it is pinyin or may be meant as pinyin.

    The token there ends at `end`, and `before` holds the unit before it, if any.
    """
    if not (found := _WORD.match(source.plain, start)):
        letters = source.plain[start:end]
        return end if letters.isalpha() and not _NOT_A_NAME.search(letters) else 0
    word, written = found[0], source.written(*found.span())
    has_capital = written != written.lower()
    if _TONED.search(word) or (re.search("[0-9\u0300-\u036f]", word) and not has_capital):
        return 0  # hǒa, hoa3
    try:
        units, end = pinyin.read_word(source, start, spaced_tones=False)
    except PromptError:
        units, end = [], 0
    if any(unit.tone != NO_TONE for unit in units):
        return 0
    is_pinyin = end >= found.end()
    if re.fullmatch("[A-Z][a-z]+[0-5]", written):
        return 0  # Hoa3
    if _beside_hanzi(source, start, found.end()):
        # A toneless syllable in lower case, or in brackets, is a reading of what stands there.
        bracketed = source.plain[start - 1 : start] in ("(", "[", "【", "〔", "{")
        meant = is_pinyin and (bracketed or (len(units) == 1 and not has_capital))
    else:
        # Among pinyin, only a capital in mid-sentence tells a name from a slip of the finger.
        opens = not before or before[0].gap == Gap.PAUSE
        is_name = written[1:] != written[1:].lower() and not is_pinyin
        meant = not is_name and (opens or not has_capital or (is_pinyin and len(units) == 1))
    return 0 if meant else found.end()


def _beside_hanzi(source: Source, start: int, end: int) -> bool:
    return bool(re.search(f"[{HANZI}]", source.plain[max(start - 40, 0) : end + 40]))
