"""Third-tone sandhi: tone 3 rises before another tone 3.

In a chain of third tones the closest pairs change first, so 展览馆 is 2-2-3 and 小老虎 is 3-2-3. In
fast speech every syllable but the last may rise, and a speaker who pauses between two words leaves
the first one low. Each syllable accepts every tone that one of those readings gives it.
"""

from sisheng.mandarin.tables import listed
from sisheng.mandarin.unit import NEUTRAL, Gap, Link, Unit

# A phrase this short is said without a pause.
_ONE_BREATH = 4
# Words of one syllable that lean on the next word, so that nobody pauses after them.
_LEANING = frozenset("很也挺可请想有两几每哪某把给往比找买打所只总")
_LEANING_SPELT = listed("hen ye ting ke qing liang mei suo")
# These lean too, unless they may finish what came before: 等我 五分钟.
_LEANING_AT_FIRST = frozenset("我你好小老早五九")
# The second syllable was tone 3, and still raises the first when it is neutral.
_WAS_TONE_3 = listed(
    "nali xiaojie laoshu laohu dasao xiangxiang zouzou xiexie xixi zhaozhao dengdeng"
)


def apply(units: list[Unit]) -> None:
    """Change the tones in one phrase, whose erhua syllables are joined already."""
    pairs = [index for index in range(len(units) - 1) if _is_pair(*units[index : index + 2])]
    in_chain = set(pairs)

    def order(index: int) -> tuple[Link, int]:
        # Separate words pair up from the right: 我 很好.
        link = units[index].link
        return link, -index if link == Link.PHRASE else index

    for index in sorted(pairs, key=order):
        unit, after = units[index : index + 2]
        is_raised = after.tone == 3 or unit.base + after.base in _WAS_TONE_3
        usual = unit.spoken == 3 and after.spoken != 2 and is_raised
        next_may_go_first = index + 1 in in_chain and _next_may_go_first(unit, after)
        if usual and not next_may_go_first and not _may_stay_low(units, index):
            unit.change(2, "third_tone")
        else:
            unit.allow(2, "third_tone", usual=usual)


def _is_pair(unit: Unit, after: Unit) -> bool:
    if after.spelt and after.tone == NEUTRAL:
        return unit.tone == 3 and unit.base + after.base in _WAS_TONE_3
    return 3 in unit.accepted and 3 in after.accepted


def _next_may_go_first(unit: Unit, after: Unit) -> bool:
    if after.link != unit.link:
        return after.link < unit.link
    # Pinyin does not show how a word is built.
    return unit.link == Link.PHRASE or not unit.simplified


def _may_stay_low(units: list[Unit], index: int) -> bool:
    unit, after = units[index : index + 2]
    if unit.gap == Gap.QUOTE or unit.link == Link.COMPOUND:
        return True
    # Speakers differ on whether a weakened tone 3 still counts, as in 手里.
    if NEUTRAL in after.accepted and unit.base + after.base not in _WAS_TONE_3:
        return True
    if after.sounds or after.accepted - {2, 3, NEUTRAL}:  # it may be another word
        return True
    if unit.link < Link.PHRASE:
        return False
    stands_alone = index == 0 or units[index - 1].link == Link.PHRASE
    if len(units) <= _ONE_BREATH:
        is_object = 0 < index < len(units) - 2 and unit.simplified in ("我", "你")  # 给你 五块
        return is_object or (not stands_alone and after.link < Link.PHRASE)
    return not (stands_alone and _leans(units, index))


def _leans(units: list[Unit], index: int) -> bool:
    unit = units[index]
    if not unit.simplified:
        return unit.base in _LEANING_SPELT or (index == 0 and unit.base in ("wo", "ni"))
    may_close = index > 0 and not units[index - 1].tag.startswith(("c", "t", "uj", "ul"))
    return unit.simplified in _LEANING or (unit.simplified in _LEANING_AT_FIRST and not may_close)
