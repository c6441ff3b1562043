"""The sounds that the encoder tells apart: silence, initials, and each half of each final."""

import re
from functools import cache

INITIALS = ("", *"b p m f d t n l g k h j q x zh ch sh r z c s y w".split())  # noqa: SIM905
# "ii" and "ir" are the buzzed vowels of zi and zhi.
FINALS = tuple(
    "a ai an ang ao e ei en eng er i ia ian iang iao ie ii in ing iong ir iu ong ou "  # noqa: SIM905
    "u ua uai uan uang ui un uo v van ve vn".split()
)

SILENCE = 0
FIRST_INITIAL = 1
FIRST_OPENING = FIRST_INITIAL + len(INITIALS)
FIRST_CLOSING = FIRST_OPENING + len(FINALS)
UNITS = FIRST_CLOSING + len(FINALS)

ANY_SYLLABLE = (UNITS, UNITS + 1, UNITS + 2)
"""Stand-ins for any initial, any first half and any second half."""

_SPELLINGS = (
    (r"^([jqxy])u", r"\1v"),
    (r"^([ln])ue", r"\1ve"),
    (r"^(zh|ch|sh|r)i$", r"\1ir"),
    (r"^([zcs])i$", r"\1ii"),
    (r"^y(?=[aeo])", "yi"),
    (r"^w(?=[aeo])", "wu"),
    (r"^([bpmf]?)o$", r"\1uo"),
    (r"iou$", "iu"),
    (r"ue([in])$", r"u\1"),
    (r"ueng$", "ong"),
)


@cache
def units_of(pinyin: str) -> tuple[int, int, int]:
    """The three units of a toneless syllable. Erhua gives its base, and "ng" or "hm" any."""
    if pinyin != "er":
        pinyin = pinyin.removesuffix("r")
    for pattern, replacement in _SPELLINGS:
        pinyin = re.sub(pattern, replacement, pinyin)
    initial = max((name for name in INITIALS if pinyin.startswith(name)), key=len)
    if pinyin[len(initial) :] not in FINALS:
        return ANY_SYLLABLE
    final = FINALS.index(pinyin[len(initial) :])
    return FIRST_INITIAL + INITIALS.index(initial), FIRST_OPENING + final, FIRST_CLOSING + final
