"""Figures, written out in hanzi the way they are said."""

import re

from sisheng.errors import PromptError
from sisheng.events import Region
from sisheng.mandarin import lexicon
from sisheng.mandarin.tables import listed
from sisheng.mandarin.text import HANZI, quoted

_DIGITS = "零一二三四五六七八九"
_LONGEST_CARDINAL = 12
_CURRENCIES = {"¥": "元", "$": "美元", "€": "欧元", "£": "英镑", "nt$": "元", "us$": "美元"}
_LENGTHS = {"km": "公里", "cm": "厘米", "mm": "毫米", "m": "米"}
_UNITS = {
    **_LENGTHS,
    **{f"{sign}2": f"平方{name}" for sign, name in _LENGTHS.items()},
    **{f"{sign}3": f"立方{name}" for sign, name in _LENGTHS.items()},
    **{"kg": "公斤", "mg": "毫克", "g": "克", "ml": "毫升", "l": "升", "°c": "度", "°": "度"},
    **{"km/h": "公里每小时", "m/s": "米每秒", "°f": "华氏度"},
}
_POWERS = {"2": "的平方", "3": "的立方"}
_FRACTIONS = {"%": "百分之", "‰": "千分之"}
_OPERATORS = {"+": "加", "-": "减", "×": "乘", "*": "乘", "÷": "除以", "=": "等于", "±": "正负"}
_OPERATORS |= {"=\u0338": "不等于", "≈": "约等于", ">": "大于", "<": "小于"}
_OPERATORS |= {"≥": "大于等于", "≤": "小于等于"}
_OPERATOR = "|".join(sorted(map(re.escape, _OPERATORS), key=len, reverse=True))
SYNONYMS = {"两": "二", "二": "两", "幺": "一", "日": "号", "元": "块"}
"""Words that a figure is as rightly said with, where `has_synonym` says so."""

# What 2 counts is 两; what it names or orders (2月, 2楼, 2年级) is 二.
_COUNTED = re.compile(
    "[个個位只隻本张張条條件块塊毛角元点點天年周週岁歲次遍趟杯瓶碗盘盤份双雙对對种種辆輛台臺家间間"
    "口把支枝根片颗顆粒棵朵头頭匹座所场場节節门門首篇封句段部套包盒箱袋度斤米克吨噸升里秒倍人名项項"
    "样樣边邊下回声聲步顿頓晚夜页頁架艘栋棟幅笔筆群批串滴枚道款类類百千万萬亿億碟壶壺罐桶顶頂]"
    "|小[时時]|分|公[里斤分尺]|[厘毫]米|毫[升克]|星期|[礼禮]拜|美[元金]|[欧歐]元|英[镑鎊里]|平方"
)
_ORDERED = re.compile("年[级級]|分之|次方")
_ORDINAL_BEFORE = re.compile("(?:第|星期|[周週初]|[礼禮]拜) ?$")
_CODE_BEFORE = re.compile(
    "(?:[电電][话話]|手[机機]|[号號密编編证證][码碼]|[房学學账帳编編卡单單尾机機][号號]|房[间間]|[邮郵][编編]"
    "|[拨撥]打?|航班|分[机機]|[热熱][线線])[是为為: ]{0,3}$"
)
_CODE_AFTER = re.compile("[号號]?房|室|路(?!上)|次(?:列[车車]|航班)|航班")
_FAMOUS = listed("110 114 119 120 122 211 863 911 985 996 10086 12306 12315 12345")
_HELP_BEFORE = re.compile("[打叫]了?个? ?_|警|急救|救[护護]")
_DATE_BEFORE = re.compile("(?:今天|明天|昨天|日期|生日|截止|[从從到在])[是为為: ]{0,2}$")
_ODD_PARTS = frozenset(range(13, 32)) - {15, 16, 20, 24, 30}
_YEAR_AFTER = re.compile(
    "年的?(?:出?生|[毕畢][业業]|入[学學]|[结結]婚|[春夏秋冬]|[初底末]|[时時]候|那)"
)
_YEARS_SPAN_AFTER = re.compile("年(?:[前后後来來间間多代级級]|之|以|的?[历歷时時寿壽])")
_ERA = re.compile("(?:元前?|[西公]元|民[国國]|[前共历歷龄齡])$")
# The 80s generation, and a short year before its month.
_GENERATION = re.compile("[5-9][05][后後]|[0-9]{2}年[0-9]{1,2}月")
_YEARS_LONG_BEFORE = re.compile("(?:[了有近约約达達过過]|[长長]达) ?$")
_YEARS_LONG_AFTER = re.compile("年(?:的?[历歷]史|之久|多)")

_AMOUNT = r"(?:[0-9]{1,3}(?:,[0-9]{3}|，0[0-9]{2})+(?![0-9])|[0-9]+)(?:\.[0-9]+)?"
_CURRENCY = "|".join(map(re.escape, _CURRENCIES))
# 5G is more often a network than five grams, and as a foreign word it may be said either way.
_UNIT = r"(?!(?<=(?<![0-9.])[3-6])g)(?:" + "|".join(sorted(_UNITS, key=len, reverse=True)) + ")"
_SIGN = (
    f"(?:(?<![0-9a-z%-])-(?=[0-9.]{{1,9}} ?(?:°|度|%))|(?<![0-9a-z%{HANZI}-])-"
    "|(?<=[是为為于於到至得加减減乘以比和有约約达達])-|[+±√≈≥≤])"
)
START = f"(?:{_CURRENCY}) ?[0-9]|{_SIGN}?[0-9]"
_SIGNS = {"-": "负", "+": "正", "√": "根号"}

_DATE = re.compile(
    r"([12][0-9]{3})([-/.])(1[0-2]|0?[1-9])\2(3[01]|[12][0-9]|0?[1-9])(?![0-9])[日号號]?"
)
_MONTH = re.compile(
    r"((?:19|20)[0-9]{2})(?:/([1-9])|[-/](1[0-2]|0[1-9]))(?![0-9/]|[年赛賽学學财財])"
)
_TIME = re.compile(r"(2[0-4]|[01]?[0-9]):([0-5][0-9])(?::([0-5][0-9]))?(?![0-9])分?")
_PHONE = re.compile(
    r"(?:\+[0-9]{2,3}[ -]?)?(?:1[3-9][0-9][ -]?[0-9]{4}[ -]?[0-9]{4}"
    r"|0[0-9]{1,3}[ -][0-9]{3,4}[ -]?[0-9]{3,4}|[0-9]{3,4}-[0-9]{3,4}-[0-9]{3,4})(?![0-9])"
)
_YEAR = re.compile(r"[12][0-9]{3}(?= ?(?:[-~–—到至][0-9]{4} ?)?(?:年|[届屆]|[学學]年|[赛賽]季))")
_FRACTION = re.compile(r"([0-9]{1,4})/([0-9]{1,4})(?![0-9/])")
_QUANTITY = re.compile(
    f"(?P<sign>[-+±√≈≥≤])?(?:(?P<currency>{_CURRENCY}) ?)?(?P<amount>{_AMOUNT})"
    f"(?: ?(?P<fraction>[%‰])| ?(?P<unit>{_UNIT})(?![a-z\u0300-\u036f])|(?P<scale>[万萬亿億]))?"
    r"(?:\^(?P<power>-?[0-9]{1,4}))?"
)
_SUM = re.compile(r"(?: ?[-+×*÷] ?[0-9.]{1,12}){1,9} ?=")
_JOINER = re.compile(f" ?({_OPERATOR}|[~〜–—:]|x(?= ?[0-9.]+(?![a-z]))) ?(?=-?[0-9]|[$¥][0-9])")


def read_figure(text: str, start: int, region: Region) -> tuple[str, int]:
    """The hanzi for the figure at a match of START, and its end in `text`."""
    words, end = _figure(text, start, "一" if region == "taiwan" else "幺")
    if joiner := _JOINER.match(text, end):
        return words + _joining_word(joiner[1], bool(_SUM.match(text, end))), joiner.end()
    return words, end


def _figure(text: str, start: int, one: str) -> tuple[str, int]:
    """`one` is the word for 1 in a telephone or room number."""
    if match := _DATE.match(text, start):
        year, _, month, day = match.groups()
        words = f"{_digits(year)}年{_cardinal(int(month))}月{_cardinal(int(day))}"
        return words + ("日" if match[0][-1].isdigit() else match[0][-1]), match.end()
    if match := _MONTH.match(text, start):
        return f"{_digits(match[1])}年{_cardinal(int(match[2] or match[3]))}月", match.end()
    if match := _TIME.match(text, start):
        return _time(*(int(part or 0) for part in match.groups())), match.end()
    if match := _PHONE.match(text, start):
        return _digits(match[0]).replace("一", one), match.end()
    before = text[max(0, start - 8) : start]
    if match := _FRACTION.match(text, start):
        above, below = int(match[1]), int(match[2])
        if above <= 12 and below <= 31 and (_DATE_BEFORE.search(before) or below in _ODD_PARTS):
            raise _ambiguous(match[0], "a date or a fraction")
        return f"{_cardinal(below)}分之{_cardinal(above)}", match.end()
    match = _YEAR.match(text, start)
    if match and not _counts_years(match[0], before, text[match.end() : match.end() + 4]):
        return _digits(match[0]), match.end()
    match = _QUANTITY.match(text, start)
    assert match
    after = text[match.end() : match.end() + 8].lstrip()
    return _quantity(match, before, after, one), match.end()


def has_synonym(words: str, place: int, written: str) -> bool:
    """Whether SYNONYMS applies to this place in the words for a figure."""
    word, after = words[place], words[place + 1 : place + 2]
    if word in "两二":
        return after in ("百", "千", "万", "亿") and words[place - 1 : place] != "十"
    return word in SYNONYMS and word not in written


def _ambiguous(figure: str, ways: str) -> PromptError:
    return PromptError(f"{quoted(figure)} could be read as {ways}: write it in hanzi.")


def _counts_years(figure: str, before: str, after: str) -> bool:
    """2008年 is a date, but 有2000年的历史 is a length of time."""
    is_round = figure.endswith("00")
    return is_round and bool(
        _YEARS_LONG_BEFORE.search(before) or _YEARS_LONG_AFTER.match(after) or figure == "1000"
    )


def _joining_word(sign: str, in_sum: bool) -> str:
    if sign in (":", "x"):
        return "比" if sign == ":" else "乘"
    return _OPERATORS[sign] if sign in _OPERATORS and (in_sum or sign != "-") else "到"


def _time(hour: int, minute: int, second: int) -> str:
    words = ("两" if hour == 2 else _cardinal(hour)) + "点"
    if minute or second:
        words += "零" * (0 < minute < 10) + _cardinal(minute) + "分"
    return words + (_cardinal(second) + "秒" if second else "")


def _quantity(match: re.Match[str], before: str, after: str, one: str) -> str:
    amount = match["amount"]
    suffix = (match["scale"] or "") + _UNITS.get(match["unit"], "")
    if match["currency"] and not after.startswith(("元", "块", "塊", "美元")):
        suffix += _CURRENCIES[match["currency"]]
    if amount == match[0] and amount.isdigit():
        if amount[0] == "0" and len(amount) == 2 and after.startswith(tuple("月日号號点點")):
            return _cardinal(int(amount))
        if _GENERATION.match(amount + after) or _is_short_year(amount, before, after):
            return _digits(amount)
        if len(amount) > 2 and _is_code(amount, before, after):
            return _digits(amount).replace("一", one)
        if _is_name_or_count(amount, before, after):
            raise _ambiguous(amount, "digits or as a number")
    whole, _, decimals = re.sub("[,，]", "", amount).partition(".")
    if match["currency"] or after.startswith(("元", "块", "塊")):
        decimals = decimals.rstrip("0")
    if len(whole) > _LONGEST_CARDINAL or (whole[0] == "0" and len(whole) > 1):
        words = _digits(whole)
    elif whole == "2" and not decimals and not match["fraction"]:
        words = "两" if _counts(before, suffix + after) else "二"
    else:
        words = _cardinal(int(whole))
        words = words.replace("两", "二") if _ORDINAL_BEFORE.search(before) else words
    words += "点" + _digits(decimals) if decimals else ""
    words = _FRACTIONS.get(match["fraction"], "") + words + suffix
    if power := match["power"]:
        words += _POWERS.get(
            power, f"的{'负' if '-' in power else ''}{_cardinal(abs(int(power)))}次方"
        )
    if match["sign"] == "-" and (suffix + after).startswith("度"):
        return "零下" + words
    return (_OPERATORS | _SIGNS).get(match["sign"], "") + words


def _is_short_year(digits: str, before: str, after: str) -> bool:
    """他98年出生 is a date, and 等了98年 a length of time."""
    if len(digits) != 2 or not after.startswith("年") or _ORDINAL_BEFORE.search(before):
        return False
    if _YEARS_LONG_BEFORE.search(before) or _YEARS_SPAN_AFTER.match(after) or _ERA.search(before):
        return False
    if _YEAR_AFTER.match(after) or digits[0] == "0":
        return True
    if digits >= "70" and digits[1] not in "05":
        raise _ambiguous(digits + "年", "a date or a number of years")
    return False


def _is_name_or_count(digits: str, before: str, after: str) -> bool:
    """A count has a measure word, so 360公司 may be a name. A round figure is seldom one."""
    if len(digits) not in (3, 4) or digits[-1] == "0" or _ORDINAL_BEFORE.search(before):
        return False
    noun, tag = lexicon.tagged(after or " ")[0]
    return len(noun) > 1 and tag == "n" and not _COUNTED.match(after)


def _is_code(digits: str, before: str, after: str) -> bool:
    """Whether the digits name a telephone, a room or a route, and so are read one by one."""
    is_famous = digits in _FAMOUS and not (_COUNTED.match(after) or _ORDINAL_BEFORE.search(before))
    is_famous &= digits[-1] != "0" or bool(_HELP_BEFORE.search(before + "_" + after))
    is_bare_string = len(digits) > 6 and not digits.endswith("00") and not _COUNTED.match(after)
    return (
        is_famous or is_bare_string or bool(_CODE_BEFORE.search(before) or _CODE_AFTER.match(after))
    )


def _counts(before: str, after: str) -> bool:
    # In "2-3个" the measure word follows the range.
    after = re.sub("^[-~〜–—到至或][0-9]+", "", after)
    is_ordinal = _ORDINAL_BEFORE.search(before) or _ORDERED.match(after)
    return bool(_COUNTED.match(after)) and not is_ordinal


def _digits(figure: str) -> str:
    return "".join(_DIGITS[int(digit)] for digit in figure if digit.isdigit())


def _cardinal(number: int, leading: bool = True) -> str:
    """12 is 十二, but 112 is 一百一十二; 2,200 is 两千二百."""
    if number < 10:
        return _DIGITS[number]
    size, name = next(
        scale
        for scale in ((10**8, "亿"), (10**4, "万"), (1000, "千"), (100, "百"), (10, "十"))
        if number >= scale[0]
    )
    count, rest = divmod(number, size)
    if count == 2 and (size >= 1000 or (size == 100 and leading)):
        head = "两"
    else:
        head = "" if count == 1 and size == 10 and leading else _cardinal(count, leading)
    tail = "零" * (rest < size // 10) + _cardinal(rest, leading=False) if rest else ""
    return head + name + tail
