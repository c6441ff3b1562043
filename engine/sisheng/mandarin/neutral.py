"""Which syllables must be neutral, and which may be."""

import re
from itertools import pairwise

from sisheng.events import Region
from sisheng.mandarin import lexicon, taiwan
from sisheng.mandarin.lexicon import Sounds
from sisheng.mandarin.polyphones import usual
from sisheng.mandarin.segment import DOUBLED, Word, pieces_of, tag_of
from sisheng.mandarin.tables import listed
from sisheng.mandarin.unit import ERHUA, NEUTRAL, Link, Unit

_PARTICLES = frozenset("的地得了着么们吗呢吧啊呀啦嘛呗哇哪喽咯哟啰")
_SUFFIXES = frozenset("子头巴")
_ALWAYS = listed(
    "妈妈 爸爸 哥哥 姐姐 弟弟 妹妹 爷爷 奶奶 太太 谢谢 姥姥 叔叔 舅舅 姑姑 婶婶 伯伯 公公 婆婆"
)
# The dictionary's other neutral tones are optional: many natives give the full tone.
_ALWAYS_ON_MAINLAND = listed(
    "朋友 男朋友 女朋友 小朋友 老朋友 交朋友 东西 喜欢 意思 有意思 没意思 不好意思 衣服 漂亮 便宜 "
    "时候 有时候 小时候 先生 名字 豆腐 耳朵 眼睛 姑娘 月亮 钥匙 舒服 暖和 凉快 热闹 厉害 麻烦 "
    "明白 告诉 认识 休息 客气 不客气 大夫 丈夫 师傅 商量 收拾 打扮 打听 咳嗽 屁股 胳膊 脑袋 萝卜 "
    "蘑菇 葡萄 窗户 故事 行李 力气 脾气 糊涂 马虎 规矩 头发 衣裳 庄稼 喇叭 哆嗦 疙瘩 和尚 骆驼 "
    "狐狸 星星 娃娃 宝宝 猩猩 事情 晚上 早上 亲戚 粮食 招呼 折腾 结实 老实 别扭 唠叨 吓唬 忽悠 "
    "窟窿 扫帚 芝麻 核桃 苍蝇 伺候 笑话 在乎 不在乎 家伙 生意 玻璃"
)
_OPTIONAL_SUFFIX = listed("妻子 孙子 小子 老子 粒子 卵子 分子 男子 女子")
# The dictionary gives a full tone, and everyday speech often does not. The weak syllable is last.
_OFTEN_WEAK = listed(
    "知道 因为 已经 愿意 可是 但是 就是 或是 总是 小心 打算 机会 聪明 干净 值得 觉得 懂得 显得 "
    "免得 省得 使得 工人 客人 主人 男人 敌人 老婆 老鼠 父亲 母亲 看见 听见 遇见 碰见 这里 那里 "
    "哪里 家里 这边 那边 哪边 西瓜 黄瓜 南瓜 成分 身份 气氛 活动 态度 别致 新鲜 学问 毛病 风筝 "
    "刺激 道士 味道 耽误 喉咙 荷包 伶俐 牢骚 周到 折磨 试探 提拔 体谅 体面 手艺 均匀 拉拢 佩服 "
    "烟囱 玫瑰 扁担 本钱 残疾 底细 费用 风水 福分 固执 忌讳 娇嫩 俏皮 媳妇 意见 算盘 甘蔗 篱笆 "
    "栅栏 打扫 小朋友 成绩"
)
_FULL_PLACES = listed(
    "旁边 对面 以上 以下 之上 之下 如下 表面 方面 地面 正面 侧面 海边 河边 路边 身边"
)
_DIRECTION = re.compile("[上下进出回过起开]?[来去]|[上下开住]")
_POTENTIAL = re.compile(
    "[^获取赢难值不舍心自所]得(?:[见到懂着起及了住动下上出来去过开清完惯通掉成]|[上下出进起过][来去])"
)
# Words in which 过 is no mark of experience, and those in which it may be either.
_FULL_GUO = listed("不过 难过 太过 经过 通过 超过 罪过 悔过 改过 记过 胜过 透过 度过 渡过 好过")
_CROSSING = listed(
    "穿过 走过 路过 错过 越过 跨过 放过 翻过 飞过 绕过 躲过 逃过 闪过 跳过 滑过 掠过"
)
_AUXILIARIES = frozenset("想要会能以是有欢请得算定望备该意")
_VERB_SENSE = re.compile(r"(?:[^/]*/)?(?:\([^)]*\) )?to ")
# Doubled, these are adverbs or adjectives, and keep their tone.
_NOT_TRIED = frozenset(
    "常往渐偷悄刚仅恰处种个好慢明默纷频连统通滚闪天人年月家点步层深重满早远多久白活死长"
)


def within_word(word: Word, readings: list[Sounds]) -> list[Sounds]:
    """The readings, with the weak syllables that a long word's parts and its grammar give it."""
    text, first = word.text, readings[0]
    weak: dict[int, bool] = {}  # by place: whether the neutral tone is also the usual one
    for at in range(len(text) - 1) if len(text) > 2 else ():
        part, own = text[at : at + 2], [base for base, _ in first[at : at + 2]]
        found = usual(part) or [entry.sounds for entry in lexicon.entries(part)]
        tones = {one[1][1] for one in found if [base for base, _ in one] == own}
        is_last = at + 2 == len(text)
        if NEUTRAL in tones and own[1] != ERHUA and (is_last or part in pieces_of(text, 2)):
            weak[at + 1] = is_last or (tones == {NEUTRAL} and part != "东西")
            word.units[at + 1].part = part
    if _POTENTIAL.fullmatch(text) and first[1][0] == "de":
        weak[1] = True  # 听得见
    if len(text) == 2 and text[1] == "过" and text not in _FULL_GUO and is_verb(text[0]):
        weak[1] = text not in _CROSSING
    usual_places = [place for place, is_usual in weak.items() if is_usual]
    kept = [_lightened(reading, usual_places) for reading in readings]
    return list(dict.fromkeys(kept + [_lightened(kept[0], [place]) for place in weak]))


def _lightened(reading: Sounds, places: list[int]) -> Sounds:
    return tuple((base, NEUTRAL if n in places else tone) for n, (base, tone) in enumerate(reading))


def is_verb(character: str) -> bool:
    """Whether it is one by itself, in any everyday use."""
    senses = [entry.senses for entry in lexicon.entries(character) if not entry.is_minor]
    return tag_of(character).startswith("v") or any(_VERB_SENSE.match(each) for each in senses)


def allow_in_word(unit: Unit, region: Region) -> None:
    """Add the full tone to a neutral syllable that may keep it, and the other way round."""
    if unit.base == ERHUA or len(unit.word) == 1:
        return
    if unit.tone != NEUTRAL:
        if _may_weaken_in_word(unit):
            unit.allow(NEUTRAL, "neutral")
        return
    character = unit.simplified
    is_suffix = character in _SUFFIXES and (unit.part or unit.word) not in _OPTIONAL_SUFFIX
    part = unit.part or unit.word
    is_fixed = character in _PARTICLES or part in _ALWAYS
    if region == "mainland":
        is_fixed = is_fixed or is_suffix or part in _ALWAYS_ON_MAINLAND
    full = ("fa", 4) if part == "头发" else lexicon.full_sound(character, unit.base)
    if is_fixed or not full:
        return
    if region == "taiwan":
        full = taiwan.sound(character, full)
        # Taiwan keeps most of the tones that the north has lost.
        if not is_suffix and character not in "不一个" and part != "东西":
            unit.read_as(*full)
            unit.allow(NEUTRAL, "neutral")
    unit.allow(full[1], "neutral")


def _may_weaken_in_word(unit: Unit) -> bool:
    if unit.place == 1 and DOUBLED.fullmatch(unit.word):
        return True
    if unit.place != len(unit.word) - 1:
        return False
    is_place = unit.simplified in "上里下边面" and unit.tag in ("f", "s", "t", "r")
    is_direction = unit.simplified in "来去" and _DIRECTION.fullmatch(unit.word[-2:])
    return bool(
        unit.word in _OFTEN_WEAK
        or (is_place and unit.word not in _FULL_PLACES)
        or is_direction
        or unit.word.endswith("一下")
    )


def allow_in_phrase(units: list[Unit]) -> None:
    """The neutral tones that grammar brings: 三个, 看看, 走进去, 桌子上."""
    for before, unit in pairwise(units):
        if unit.spelt or not unit.simplified or unit.tone == NEUTRAL:
            continue
        if unit.simplified == before.simplified and before.place == 0 and len(before.word) <= 3:
            _allow_in_repeat(before, unit)
        elif _may_weaken_after(before, unit):
            unit.allow(NEUTRAL, "neutral")
    for first, unit in zip(units, units[2:], strict=False):
        is_again = len(unit.word) == 2 and (first.word, first.place) == (unit.word, unit.place)
        if is_again and unit.tag.startswith("v") and not unit.spelt:  # 学习学习
            unit.allow(NEUTRAL, "neutral")


def _may_weaken_after(before: Unit, unit: Unit) -> bool:
    if unit.simplified == "过" and unit.place == 0 and unit.word not in ("过去", "过来"):
        return before.simplified not in _AUXILIARIES and is_verb(before.simplified)
    if unit.simplified == "个":
        return unit.word == "个" or unit.place > 0
    if unit.word in ("上", "里", "下") and before.tag.startswith(("n", "r", "s", "t", "q")):
        return True
    follows_verb = NEUTRAL in before.accepted if unit.place else before.tag.startswith("v")
    # In 我想去 and 他打算来, 去 and 来 are the main verbs.
    is_auxiliary = not unit.place and before.simplified in _AUXILIARIES
    return follows_verb and not is_auxiliary and bool(_DIRECTION.fullmatch(unit.word))


def _allow_in_repeat(first: Unit, second: Unit) -> None:
    character = first.simplified
    is_bare = second.word in (character, character * 2)
    if character not in _NOT_TRIED and is_verb(character):
        # 查查 and 试试看 are such verbs. In 学学校 and 跳跳糖 the pair may be chance or a name.
        known = lexicon.entries(first.word) if len(first.word) > 1 else ()
        is_usual = bool(_VERB_SENSE.match(known[0].senses)) if known else is_bare
        if is_usual and second.base != first.base:
            second.read_as(first.base, first.tone)
        second.allow(NEUTRAL, "neutral", usual=is_usual)
        first.link = Link.FOOT if is_usual else first.link
    elif character in "好慢早远快满长小轻稳" and is_bare:
        # 好好 and 慢慢 end high in northern speech.
        second.allow(1, None)
