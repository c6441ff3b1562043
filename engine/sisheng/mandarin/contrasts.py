"""The syllables that learners say in one another's place, and the sound in which they differ."""

from functools import cache
from typing import NamedTuple

from sisheng.events import Group, Part
from sisheng.mandarin.spelling import SYLLABLES
from sisheng.units import (
    ANY_SYLLABLE,
    FINALS,
    FIRST_CLOSING,
    FIRST_INITIAL,
    FIRST_OPENING,
    INITIALS,
    UNITS,
    units_of,
)

_INITIAL_PAIRS: dict[Group, str] = {
    "aspiration": "b/p d/t g/k j/q z/c zh/ch",
    "sibilants": "zh/z ch/c sh/s zh/j ch/q sh/x z/j c/q s/x",
    "r_l_n": "r/l l/n r/n",
}
_FINAL_PAIRS: dict[Group, str] = {
    "nasals": "an/ang en/eng in/ing ian/iang uan/uang",
    "u_umlaut": "v/u v/i ve/ie vn/in van/ian",
    "vowels": "ii/e ir/e",
}
# What j, q and x make of a final: zhang becomes jiang, and zhu ju.
_PALATAL = {"ir": "i", "ii": "i", "a": "ia", "an": "ian", "ang": "iang", "ao": "iao", "e": "ie"}
_PALATAL |= {"en": "in", "eng": "ing", "ou": "iu", "ong": "iong", "u": "v", "uan": "van"}
_PALATAL |= {"un": "vn", "uo": "ve"}
_TAIWAN_MERGERS = {"r>l", "eng>en", "en>eng", "ing>in", "in>ing"}
_BUZZED = dict.fromkeys(["z", "c", "s"], "ii") | dict.fromkeys(["zh", "ch", "sh", "r"], "ir")


class Rival(NamedTuple):
    """Another toneless syllable. `expected` and `heard` are sounds, as `units.py` names them."""

    group: Group
    part: Part
    expected: str
    heard: str
    initial: str
    final: str

    @property
    def units(self) -> tuple[int, int]:
        return FIRST_INITIAL + INITIALS.index(self.initial), FIRST_OPENING + FINALS.index(
            self.final
        )

    @property
    def is_flattened(self) -> bool:
        """Whether it has z, c or s for zh, ch or sh."""
        return self.expected == self.heard + "h"

    @property
    def is_taiwanese(self) -> bool:
        return self.is_flattened or f"{self.expected}>{self.heard}" in _TAIWAN_MERGERS

    @property
    def pinyin(self) -> str:
        initial, final = self.initial, {"ii": "i", "ir": "i"}.get(self.final, self.final)
        if initial in ("j", "q", "x", "y"):
            final = final.replace("v", "u")
        if final[:2] in {"y": ("ia", "ie", "io"), "w": ("ua", "uo")}.get(initial, ()):
            final = final[1:]
        return initial + final


def _others(pairs: dict[Group, str], sound: str) -> list[tuple[Group, str]]:
    return [
        (group, both[both[0] == sound])
        for group, listed in pairs.items()
        for both in (pair.split("/") for pair in listed.split())
        if sound in both
    ]


def _after(initial: str, was: str, final: str) -> str | None:
    """The final as it is said after `initial` in place of `was`; None if it cannot be."""
    if initial in ("j", "q", "x") and was not in ("j", "q", "x"):
        return _PALATAL.get(final)
    if was in ("j", "q", "x") and initial not in ("j", "q", "x"):
        final = next(plain for plain, palatal in _PALATAL.items() if palatal == final)
    if final in ("ii", "ir"):
        return _BUZZED.get(initial)
    return None if initial == "r" and final[0] in "iv" else final


def _takes(initial: str, final: str) -> bool:
    if final[0] == "v":
        return initial in ("j", "q", "x", "y") or (initial in ("l", "n") and final in ("v", "ve"))
    if final in ("ii", "ir"):
        return _BUZZED.get(initial) == final
    return final != "u" or initial not in ("j", "q", "x")


@cache
def rivals_of(pinyin: str) -> tuple[Rival, ...]:
    """Those one confusable sound away. Some, such as tin, are no Mandarin syllable."""
    units = units_of(pinyin)
    if units == ANY_SYLLABLE or pinyin.endswith("r"):  # erhua hides the end of a final
        return ()
    initial, final = INITIALS[units[0] - FIRST_INITIAL], FINALS[units[1] - FIRST_OPENING]
    rivals = [
        Rival(group, "initial", initial, other, other, its_final)
        for group, other in _others(_INITIAL_PAIRS, initial)
        if (its_final := _after(other, initial, final))
    ]
    for group, other in _others(_FINAL_PAIRS, final):
        glide = {("y", "u"): "w", ("w", "v"): "y"}.get((initial, other), initial)
        if _takes(glide, other):
            rivals.append(Rival(group, "final", final, other, glide, other))
    return tuple(rivals)


def kindred_units() -> list[set[int]]:
    """For each unit, those that stand in its place in a rival of some syllable."""
    kindred: list[set[int]] = [set() for _ in range(UNITS)]
    for pinyin in SYLLABLES:
        for rival in rivals_of(pinyin):
            initial, final = rival.units
            others = initial, final, final + FIRST_CLOSING - FIRST_OPENING
            for unit, other in zip(units_of(pinyin), others, strict=True):
                kindred[unit] |= {other} - {unit}
    return kindred
