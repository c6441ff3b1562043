"""Third-tone sandhi: tone 3 rises before another tone 3.

In a chain of third tones the closest pairs change first, so 展览馆 is 2-2-3 and 小老虎 is 3-2-3. In
fast speech every syllable but the last may rise, and a speaker who pauses between two words leaves
the first one low. Each syllable accepts every tone that one of those readings gives it.
"""

from sisheng.mandarin.tables import listed
from sisheng.mandarin.unit import NEUTRAL, Gap, Link, Unit

# A phrase this short is said in one breath.
_ONE_BREATH = 4
# Words of one syllable that lean on the next word, so that nobody pauses after them.
_LEANING = frozenset("我你很也好挺可请想有小老两五九几每哪某把给往比找买打所只早总")
_LEANING_SPELT = listed("wo ni hen ye ting ke qing liang mei suo")
# A neutral syllable here was tone 3, and still raises the one before it.
_WAS_TONE_3 = listed("nali xiaojie laoshu laohu xiangxiang zouzou xiexie xixi zhaozhao dengdeng")


def apply(units: list[Unit]) -> None:
    """Change the tones in one phrase, whose erhua syllables are joined already."""
    pairs = [
        i for i in range(len(units) - 1) if 3 in units[i].accepted and _is_low(*units[i : i + 2])
    ]
    in_chain = set(pairs)
    # Among equals, syllables pair up from the right: 我 很好.
    for index in sorted(
        pairs, key=lambda i: (units[i].link, i if units[i].link < Link.PHRASE else -i)
    ):
        unit, after = units[index : index + 2]
        usual = unit.spoken == 3 and after.spoken != 2 and _is_usually_low(unit, after)
        may_stay = (
            not usual
            or _may_pause(units, index)
            or (
                index + 1 in in_chain
                and (after.link < unit.link or (unit.link > Link.FOOT and _is_loose(unit, after)))
            )
        )
        if may_stay or unit.tone != 3:
            unit.allow(2, "third_tone", usual=usual)
        else:
            unit.change(2, "third_tone")


def _is_low(unit: Unit, after: Unit) -> bool:
    if after.spelt and after.tone == NEUTRAL:
        return unit.base + after.base in _WAS_TONE_3
    return 3 in after.accepted


def _is_usually_low(unit: Unit, after: Unit) -> bool:
    return after.tone == 3 or unit.base + after.base in _WAS_TONE_3


def _is_loose(unit: Unit, after: Unit) -> bool:
    """Whether the next pair may be the one that changes first."""
    return after.link == unit.link and (unit.link == Link.PHRASE or not unit.simplified)


def _may_pause(units: list[Unit], index: int) -> bool:
    unit, after = units[index : index + 2]
    if unit.gap == Gap.QUOTE or unit.link == Link.COMPOUND:
        return True
    if unit.link < Link.PHRASE:
        # 里 in 手里 was tone 3, but speakers differ on whether it still counts.
        return (
            NEUTRAL in after.accepted
            and after.simplified == "里" != unit.simplified
            and unit.simplified != "哪"
        )
    stands_alone = index == 0 or units[index - 1].link == Link.PHRASE
    if len(units) <= _ONE_BREATH:
        return (not stands_alone and after.link < Link.PHRASE) or NEUTRAL in after.accepted
    leans = unit.simplified in _LEANING if unit.simplified else unit.base in _LEANING_SPELT
    return not (stands_alone and leans)
