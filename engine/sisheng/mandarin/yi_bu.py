"""The tone changes of 一 and 不."""

import re

from sisheng.mandarin.tables import listed
from sisheng.mandarin.unit import NEUTRAL, Gap, Link, Unit

_REACH = 4
# Each pattern is searched in a few characters around 一, which is written _.
_DIGIT = "[零幺一二三四五六七八九]"
_KEEPS_TONE_1 = re.compile(
    "(?:第|星期|礼拜|初|零)_"  # ordinals and weekdays
    "|十_|[百千万]_$"  # a number's last digit
    f"|{_DIGIT}_(?![百千万亿])(?:$|{_DIGIT}|[年路号室])|_{_DIGIT}{{2}}|_[零幺一二三四六七八]|_[五九](?![一十])"
    f"|{_DIGIT}点{_DIGIT}*_(?![十刻])|_点{_DIGIT}+(?![十分刻点]|{_DIGIT})(?<!点一)"  # decimals
    "|_月|月_[日号]|_号|_年级|_楼|_等奖|_季度|_战(?![成而])|_把手|_中$"
    "|分之_"
)
# An ordinal or a count, and the text does not say which: 一班 is "class one" or "one shift".
_EITHER = re.compile(
    "百_十|_点(?:[钟半整多]|[零一二三四五]?十|零|[一三]刻)|[午晨上里]_点|_[班级层期审线世环队组区院册季流类等哥姐]"
    "|_[加减乘除比对至到是来]|[加减乘比]_|_路(?:车|公)|_日(?![游千三之])|_单元"
)
_BEFORE_TONE_4 = 2
# Words that pinyin cannot tell from 一 or 不 and another syllable.
_OTHER_WORDS = listed("yiyuan yisheng yifu yixue yiliao yiwu yikao yiran yijiu yizhao bufen buluo")
_RESULTS = frozenset("了起到见懂完动住着下上开出来去过及得掉惯清定成通透够")


def apply(units: list[Unit]) -> None:
    """Change the tones in one phrase, whose erhua syllables are joined already."""
    text = "".join(unit.simplified[:1] or "…" for unit in units)
    for index, unit in enumerate(units[:-1]):
        sound = unit.base, unit.tone
        before, after = units[index - 1] if index else None, units[index + 1]
        if sound in (("yi", 1), ("yi", NEUTRAL)) and unit.simplified in ("一", ""):
            around = (
                f"{text[max(0, index - _REACH) : index]}_{text[index + 1 : index + 1 + _REACH]}"
            )
            _change_yi(before, unit, after, around)
        elif sound in (("bu", 4), ("bu", NEUTRAL)) and unit.simplified in ("不", ""):
            _change_bu(before, unit, after)


def _is_falling(unit: Unit) -> bool:
    """Tone 4, also where it has weakened, as 个 does."""
    return 4 in unit.accepted or unit.tone == 4 or (unit.base, unit.tone) == ("ge", NEUTRAL)


def _repeats(before: Unit | None, after: Unit) -> bool:
    return bool(before and (before.simplified, before.base) == (after.simplified, after.base))


def _change_yi(before: Unit | None, unit: Unit, after: Unit, around: str) -> None:
    changed = _BEFORE_TONE_4 if _is_falling(after) else 4
    if unit.spelt:
        if unit.tone != NEUTRAL:
            is_ordinal = bool(before and (before.base, before.tone) in (("di", 4), ("shi", 2)))
            ends_word = bool(before and before.link < Link.PHRASE and unit.link == Link.PHRASE)
            is_unlikely = (
                is_ordinal or ends_word or "yi" + after.base in (*_OTHER_WORDS, "yier", "yiyue")
            )
            unit.allow(changed, "yi", usual=not (is_unlikely or unit.simplified))
            if _repeats(before, after):
                unit.allow(NEUTRAL, "yi")
        return
    if unit.tone == NEUTRAL:
        unit.accepted = {NEUTRAL}
        unit.allow(changed, "yi")
    elif _repeats(before, after) and before and before.tag.startswith("v"):
        unit.change(changed, "yi")
        unit.allow(NEUTRAL, "yi", usual=True)
    elif _KEEPS_TONE_1.search(around) or (
        unit.place and unit.link >= Link.WORD and _closes_word(unit)
    ):
        return
    elif _EITHER.search(around) or unit.gap == Gap.QUOTE:
        unit.allow(
            changed, "yi", usual=not re.search("_[班级层期审线世环队组区院册季加减乘除]", around)
        )
    else:
        unit.change(changed, "yi")
        if (
            unit.word in ("一下", "一下儿", "一点", "一点儿", "一些")
            and before
            and before.tag[:1] in "va"
        ):
            unit.allow(NEUTRAL, "yi")


def _closes_word(unit: Unit) -> bool:
    """统一 and 之一 end in 一; in 这一 and 每一 it still counts what follows."""
    return unit.word[unit.place - 1] not in "这那哪每某另同上下前后头有"


def _change_bu(before: Unit | None, unit: Unit, after: Unit) -> None:
    falls = after.tone == 4 or (after.tone == NEUTRAL and _is_falling(after))
    # 一 is tone 1 to the syllable before it, but a speaker hears its changed tone.
    if unit.tone == NEUTRAL:
        if not unit.spelt:
            unit.accepted = {NEUTRAL}
            unit.allow(_BEFORE_TONE_4 if falls else 4, "bu" if falls else "neutral")
        return
    if falls and unit.spelt:
        unit.allow(_BEFORE_TONE_4, "bu", usual="bu" + after.base not in _OTHER_WORDS)
    elif falls and unit.place and unit.place == len(unit.word) - 1 and unit.word == "要不":
        unit.allow(_BEFORE_TONE_4, "bu")
    elif falls:
        unit.change(_BEFORE_TONE_4, "bu")
    if before is None:
        return
    if _repeats(before, after):
        unit.allow(NEUTRAL, "neutral", usual=not unit.spelt)
    elif unit.simplified:
        is_verb = before.tag.startswith("v") and before.simplified not in "是有说想"
        if after.simplified[:1] in _RESULTS and (is_verb or unit.place == 1) and not unit.spelt:
            unit.allow(NEUTRAL, "neutral")
    elif (before.link < Link.PHRASE > unit.link and after.base in ("qi", "duo", "liao")) or (
        before.base,
        after.base,
    ) == ("dui", "qi"):
        unit.allow(NEUTRAL, "neutral")
