"""The syllables of Mandarin, and how pinyin and zhuyin write them.

A *base* is a toneless syllable in pinyin with ü as v, such as "hao" or "lv". Erhua adds "r".
"""

import re
import unicodedata
from functools import cache

from sisheng.mandarin.tables import paired

TONE_MARKS = {1: "\u0304", 2: "\u0301", 3: "\u030c", 4: "\u0300", 5: ""}
ZHUYIN_MARKS = {"ˉ": 1, "ˊ": 2, "ˇ": 3, "ˋ": 4, "˙": 5}

_FINALS_BY_INITIAL = {
    "": "a ai an ang ao e ei en eng er o ou",
    "y": "a an ang ao e i in ing o ong ou u uan ue un ai",
    "w": "a ai an ang ei en eng o u",
    "b": "a ai an ang ao ei en eng i ian iang iao ie in ing o u",
    "p": "a ai an ang ao ei en eng i ian iao ie in ing o ou u",
    "m": "a ai an ang ao e ei en eng i ian iao ie in ing iu o ou u",
    "f": "a an ang ei en eng iao o ou u",
    "d": "a ai an ang ao e ei en eng i ia ian iao ie ing iu ong ou u uan ui un uo",
    "t": "a ai an ang ao e ei eng i ian iao ie ing ong ou u uan ui un uo",
    "n": "a ai an ang ao e ei en eng i ian iang iao ie in ing iu ong ou u uan un uo v ve",
    "l": "a ai an ang ao e ei eng i ia ian iang iao ie in ing iu o ong ou u uan un uo v ve",
    "g k h": "a ai an ang ao e ei en eng ong ou u ua uai uan uang ui un uo",
    "j q x": "i ia ian iang iao ie in ing iong iu u uan ue un",
    "zh": "a ai an ang ao e ei en eng i ong ou u ua uai uan uang ui un uo",
    "ch": "a ai an ang ao e en eng i ong ou u ua uai uan uang ui un uo",
    "sh": "a ai an ang ao e ei en eng i ou u ua uai uan uang ui un uo",
    "r": "an ang ao e en eng i ong ou u ua uan ui un uo",
    "z c": "a ai an ang ao e ei en eng i ong ou u uan ui un uo",
    "s": "a ai an ang ao e en eng i ong ou u uan ui un uo",
}
SYLLABLES = frozenset(
    initial + final
    for initials, finals in _FINALS_BY_INITIAL.items()
    for initial in initials.split(" ")
    for final in finals.split()
)
# Other spellings of the same syllables. The hummed 嗯 is graded as "en".
_RESPELT = {
    **{"lue": "lve", "nue": "nve", "lyu": "lv", "nyu": "nv", "lyue": "lve", "nyue": "nve"},
    **{f"{c}v{rest}": f"{c}u{rest}" for c in "jqxy" for rest in ("", "e", "an", "n")},
}
HUMS = {"n": "en", "ng": "en", "m": "en", "hm": "hen", "hng": "heng"}

_ZHUYIN_INITIALS = paired(
    "b:ㄅ p:ㄆ m:ㄇ f:ㄈ d:ㄉ t:ㄊ n:ㄋ l:ㄌ g:ㄍ k:ㄎ h:ㄏ j:ㄐ q:ㄑ x:ㄒ zh:ㄓ ch:ㄔ sh:ㄕ r:ㄖ "
    "z:ㄗ c:ㄘ s:ㄙ"
)
_ZHUYIN_RIMES = paired(
    "a:ㄚ o:ㄛ e:ㄜ ê:ㄝ ai:ㄞ ei:ㄟ ao:ㄠ ou:ㄡ an:ㄢ en:ㄣ ang:ㄤ eng:ㄥ er:ㄦ"
)
_ZHUYIN_MEDIALS = {"i": "ㄧ", "u": "ㄨ", "v": "ㄩ"}
# Pinyin's abbreviations, written out as medial and rime.
_FULL_FINALS = paired("iu:iou ui:uei un:uen in:ien ing:ieng vn:ven ong:ueng iong:veng ie:iê ve:vê")


def standard(letters: str) -> str | None:
    """The base that lower-case `letters` spell, or None if Mandarin has no such syllable."""
    return letters if letters in SYLLABLES else _RESPELT.get(letters)


def without_erhua(base: str) -> str:
    """The base that an erhua syllable is built on: "na" for "nar"."""
    return base if base == "er" else base.removesuffix("r")


@cache
def marked(base: str, tone: int) -> str:
    """Pinyin with a tone mark: ("hao", 3) gives "hǎo"."""
    letters = base.replace("v", "ü")
    vowel = re.search("[ae]|o(?=u)|[iouü](?![aeiouü])", letters)
    at = vowel.end() if vowel else 1
    return unicodedata.normalize("NFC", letters[:at] + TONE_MARKS[tone] + letters[at:])


@cache
def unmarked(syllable: str) -> tuple[str, int]:
    """The base and tone of one syllable with a tone mark: "lǜ" gives ("lv", 4)."""
    letters = unicodedata.normalize("NFD", syllable)
    tone = next(tone for tone, mark in TONE_MARKS.items() if mark in letters)
    return letters.replace(TONE_MARKS[tone], "").replace("u\u0308", "v"), tone


@cache
def zhuyin(base: str, tone: int) -> str:
    """Zhuyin as Taiwan's schools write it: tone 1 unmarked, the neutral tone's dot in front."""
    plain = without_erhua(base)
    symbols = _zhuyin_symbols(plain)
    symbols = "˙" + symbols if tone == 5 else symbols + ("", "ˊ", "ˇ", "ˋ")[tone - 1]
    return symbols + ("" if plain == base else "ㄦ")


def _zhuyin_symbols(base: str) -> str:
    for pattern, full in (("^yu", "v"), ("^yi?", "i"), ("^wu?", "u"), ("(?<=^[jqx])u", "v")):
        base = re.sub(pattern, full, base)
    final = base.lstrip("bpmfdtnlgkhjqxzcsr")
    initial = base.removesuffix(final)
    final = _FULL_FINALS.get(final, final)
    if final == "i" and initial in ("zh", "ch", "sh", "r", "z", "c", "s"):
        return _ZHUYIN_INITIALS[initial]
    medial = _ZHUYIN_MEDIALS.get(final[0], "")
    rime = final[1:] if medial else final
    return _ZHUYIN_INITIALS.get(initial, "") + medial + _ZHUYIN_RIMES.get(rime, "")


BASE_OF_ZHUYIN = {_zhuyin_symbols(base): base for base in SYLLABLES}
