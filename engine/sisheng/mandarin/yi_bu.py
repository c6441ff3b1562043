"""The tone changes of 一 and 不."""

import re

from sisheng.mandarin.tables import listed
from sisheng.mandarin.unit import NEUTRAL, Gap, Unit

_REACH = 4
# These patterns are searched in a few characters around 一, which is written _.
_DIGIT = "[零幺一二三四五六七八九]"
_NUMBER = "[零一二两三四五六七八九十百]"
_COUNTS = re.compile("(?<![第十])_[直起定样共般些下边切块会]|_五一十|一点_点")
_KEEPS_TONE_1 = re.compile(
    "(?:第|星期|礼拜|[上下本每]周|初)_|_(?:号|年级|楼|等奖|季度|把手|中$|战(?![成而]))"  # ordinals
    "|_月|月_日"  # dates
    "|[十零]_(?![百千])|分之_|一对_"  # a number's last digit
    f"|{_DIGIT}_(?:{_DIGIT}|[年路室])|_{_DIGIT}{{2}}|_[零幺一二三四六七八]|_[五九](?!十)"  # digits
    f"|{_DIGIT}点{_DIGIT}*_(?![十刻])"  # decimals
    f"|_点{_DIGIT}+(?![十分刻点滴起定]|{_DIGIT})"
)
# An ordinal or a count, and the text does not say which: 一班 is "class one" or "one shift".
_LIKELY_ORDINAL = re.compile(
    "_(?:[班级期审线世环区院册流哥姐是来]|单元|路(?:车|公)|等(?![就了])|日(?![游千三之]))"
    f"|_(?:[加减乘除比对至到]|除以|乘以){_NUMBER}|[加减乘比]_等|[高大]_[学的新]|百_十"
    "|[三五六七八]_|[^一]_[不无反当知儆顶数][二三十百]|_是[一二]"  # 六一, and 说一不二
)
_LIKELY_COUNT = re.compile(
    "_[层队组季类]|_点(?:[钟半整多]|[二三四五]?十|零|[一三]刻)|[午晨上里]_点"
)
# Ends of words that also stand inside longer ones: 统一战线.
_WORDS_ENDING_IN_YI = listed(
    "统一 唯一 惟一 单一 专一 逐一 之一 合一 划一 均一 万一 独一 五一 八一"
)
# Pinyin that is more often another word than 一 or 不 and a syllable: 医院, 部分.
_OTHER_WORDS = listed(
    "yiyuan yisheng yifu yixue yiliao yiwu yikao yiran yijiu yizhao yier yiyue bufen buluo"
)
_RESULTS = frozenset("了起到见懂完动住着下上开出来去过及得掉惯清定成通透够")


def apply(units: list[Unit]) -> None:
    """Change the tones in one phrase, whose erhua syllables are joined already."""
    text = "".join(unit.simplified[:1] or "…" for unit in units)
    for index, unit in enumerate(units[:-1]):
        before, after = units[index - 1] if index else None, units[index + 1]
        if _is(unit, "一", "yi", 1) and unit.spelt:
            _allow_for_spelt_yi(before, unit, after)
        elif _is(unit, "一", "yi", 1):
            start, end = max(0, index - _REACH), index + 1 + _REACH
            _change_yi(before, unit, after, f"{text[start:index]}_{text[index + 1 : end]}")
        elif _is(unit, "不", "bu", 4):
            _change_bu(before, unit, after)
        else:
            continue
        is_refrain = index > 1 and units[index - 2].base == unit.base  # 一个一个, 不对不对
        if before and _is_between_repeats(before, unit, after) and not is_refrain:
            unit.allow(NEUTRAL, "neutral", usual=not unit.spelt)


def _is(unit: Unit, character: str, base: str, tone: int) -> bool:
    """Pinyin may be the character only in its dictionary tone: "yì" needs no rule."""
    if unit.spelt:
        return unit.simplified in (character, "") and (unit.base, unit.tone) == (base, tone)
    return unit.simplified == character and unit.base == base


def _is_between_repeats(before: Unit, unit: Unit, after: Unit) -> bool:
    """看一看, 好不好 and 喜欢不喜欢, but not 二一二."""
    if re.match(_NUMBER, after.simplified) or after.base in ("yi", "bu"):
        return False
    is_same_syllable = (before.simplified, before.base) == (after.simplified, after.base)
    return is_same_syllable or (unit.word == "不" and before.word == after.word != "")


def _falls(unit: Unit) -> bool:
    """Tone 4, also where it has weakened, as 个 does."""
    if unit.tone == NEUTRAL:
        return 4 in unit.accepted or unit.base == "ge"
    return unit.tone == 4


def _yi_before(after: Unit) -> int:
    return 2 if _falls(after) else 4


def _allow_for_spelt_yi(before: Unit | None, unit: Unit, after: Unit) -> None:
    is_ordinal = before and (before.base, before.tone) in (("di", 4), ("shi", 2))
    ends_word = before and before.link < unit.link
    is_unlikely = is_ordinal or ends_word or unit.simplified or "yi" + after.base in _OTHER_WORDS
    unit.allow(_yi_before(after), "yi", usual=not is_unlikely)


def _change_yi(before: Unit | None, unit: Unit, after: Unit, around: str) -> None:
    changed = _yi_before(after)
    is_count = _COUNTS.search(around) and not (unit.place and unit.word.endswith("一"))
    if unit.tone == NEUTRAL:
        unit.accepted = {NEUTRAL}
        unit.allow(changed, "yi")
    elif not is_count and (_KEEPS_TONE_1.search(around) or _ends_word(unit)):
        return
    elif not is_count and (_LIKELY_ORDINAL.search(around) or unit.gap == Gap.QUOTE):
        unit.allow(changed, "yi")
    elif _LIKELY_COUNT.search(around) or unit.tag.startswith("nr"):
        unit.allow(changed, "yi", usual=True)
    else:
        unit.change(changed, "yi")
        # 一会儿 is said both as yíhuìr and as yìhuǐr.
        for tone in after.accepted - {NEUTRAL} if after.tone != NEUTRAL else ():
            unit.allow(2 if tone == 4 else 4, "yi")
        if before and before.tag[:1] in ("v", "a") and after.simplified[:1] in ("下", "点"):
            unit.allow(NEUTRAL, "yi")


def _ends_word(unit: Unit) -> bool:
    if unit.place == 0:
        return False
    ending = unit.word[unit.place - 1 : unit.place + 1]
    # In 这一 and 每一 it still counts what follows.
    is_last = unit.place == len(unit.word) - 1 and ending[0] not in "这那哪每某另同上下前后头有"
    return is_last or ending in _WORDS_ENDING_IN_YI


def _change_bu(before: Unit | None, unit: Unit, after: Unit) -> None:
    if unit.tone == NEUTRAL:
        unit.accepted = {NEUTRAL}
        unit.allow(2 if _falls(after) else 4, "bu" if _falls(after) else "neutral")
        return
    if _falls(after) and (unit.spelt or unit.word == "要不" or unit.gap == Gap.QUOTE):
        unit.allow(2, "bu", usual="bu" + after.base not in _OTHER_WORDS)
    elif _falls(after):
        unit.change(2, "bu")
    if before and _denies_result(before, unit, after):
        unit.allow(NEUTRAL, "neutral")


def _denies_result(before: Unit, unit: Unit, after: Unit) -> bool:
    """不 between a verb and its result is weak: 睡不着, 对不起."""
    if not unit.simplified:
        return before.base + after.base in ("duiqi", "chaduo", "liaoqi", "laiji")
    is_verb = before.tag.startswith("v") and before.simplified not in ("是", "有", "说")
    return after.simplified[:1] in _RESULTS and (is_verb or unit.place == 1) and not unit.spelt
