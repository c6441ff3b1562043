"""Which syllables must be neutral, and which may be."""

import re
from itertools import pairwise

from sisheng.events import Region
from sisheng.mandarin import lexicon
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
    "知道 因为 已经 愿意 可是 但是 就是 或是 总是 于是 只是 还是 若是 算是 下午 小心 打算 葡萄 "
    "机会 聪明 干净 值得 觉得 懂得 显得 免得 省得 使得 难得 工人 客人 主人 男人 敌人 老婆 老鼠 "
    "老虎 父亲 母亲 看见 听见 遇见 碰见 这里 那里 哪里 家里 这边 那边 哪边 旁边 这些 那些 哪些 "
    "一些 有些 西瓜 黄瓜 南瓜 成分 身份 气氛 活动 感情 态度 待会 分析 建筑 合适 别致 新鲜 心情 "
    "学问 见面礼 毛病 钥匙 风筝 刺激 点心 道士 抽屉 饺子 味道 安静 大概 耽误 花费 白天 今天 明天 "
    "昨天 后天 前天 春天 夏天 秋天 冬天 去年 喉咙 荷包 伶俐 牢骚 周到 资格 折磨 照应 支撑 忘记 "
    "试探 提拔 体谅 体面 手艺 熟悉 均匀 控制 拉拢 看望 佩服 情绪 请求 势头 腻味 烟囱 衣裳 逻辑 "
    "玫瑰 扁担 本钱 残疾 得罪 底细 费用 分别 风水 福分 富余 固执 关照 规矩 忌讳 娇嫩 俏皮 先生 "
    "小姐 媳妇 护照夹 力量 容易 要紧 意见 意义 意识 主意 注意到 琢磨 尺寸 算盘 甘蔗 胡同 篱笆 "
    "栅栏"
)
_DIRECTION = re.compile("[上下进出回过起开]?[来去]|[上下开住]")
_PLACE_ENDINGS = frozenset("上里下边面")


def allow_in_word(unit: Unit, region: Region) -> None:
    """Add the full tone to a neutral syllable that may keep it, and the other way round."""
    character, is_last = unit.simplified, unit.place == len(unit.word) - 1
    if unit.base == ERHUA or len(unit.word) == 1:
        return
    if unit.tone != NEUTRAL:
        is_place = character in _PLACE_ENDINGS and unit.tag in ("f", "s", "t", "r")
        is_direction = character in "来去" and unit.word[unit.place - 1] in "上下进出回过起"
        if is_last and (unit.word in _OFTEN_WEAK or is_place or is_direction):
            unit.allow(NEUTRAL, "neutral")
        return
    is_fixed = character in _PARTICLES or unit.word in _ALWAYS
    if region == "mainland":
        is_suffix = character in _SUFFIXES and unit.word not in _OPTIONAL_SUFFIX
        is_fixed = is_fixed or is_suffix or (unit.word in _ALWAYS_ON_MAINLAND and character != "不")
    if not is_fixed and (tone := _full_tone(unit)):
        unit.allow(tone, "neutral")


def _full_tone(unit: Unit) -> int | None:
    if unit.traditional == "髮":
        return 4
    known = lexicon.character_sounds(unit.simplified)
    return next((tone for base, tone in known if base == unit.base and tone != NEUTRAL), None)


def allow_in_phrase(units: list[Unit]) -> None:
    """The neutral tones that grammar brings: 三个, 看看, 走进去, 桌子上, 高高兴兴."""
    for before, unit in pairwise(units):
        if unit.spelt or not unit.simplified or unit.tone == NEUTRAL:
            continue
        character, follows_word = unit.simplified, unit.place == 0
        is_verb = before.tag.startswith("v")
        if character == "个" and (unit.word == "个" or not follows_word):
            unit.allow(NEUTRAL, "neutral")
        elif character == before.simplified and before.place == 0 and len(before.word) <= 2:
            _allow_in_repeat(before, unit)
        elif (
            (
                _DIRECTION.fullmatch(unit.word)
                and ((is_verb and follows_word) or (unit.place and NEUTRAL in before.accepted))
            )
            or (
                unit.word in ("上", "里", "下") and before.tag.startswith(("n", "r", "s", "t", "q"))
            )
            or (unit.word in ("一下", "一下儿") and character == "下")
        ):
            unit.allow(NEUTRAL, "neutral")
    for index in range(len(units) - 3):
        first, second, third, fourth = units[index : index + 4]
        is_aabb = first.simplified == second.simplified != third.simplified == fourth.simplified
        if is_aabb and len(first.word) == 4 and first.place == 0 and not second.spelt:
            second.allow(NEUTRAL, "neutral")


def _allow_in_repeat(first: Unit, second: Unit) -> None:
    if first.tag.startswith("v"):
        second.allow(
            NEUTRAL, "neutral", usual=second.word in (first.simplified, first.simplified * 2)
        )
        first.link = Link.FOOT
    elif first.simplified in "好慢早远快满长小轻稳乖" and len(first.word) == 2:
        # 好好 and 慢慢 end high in northern speech.
        second.allow(1, None)
