"""The lines of a list that are not for saying: its columns' names, titles and categories."""

import re
import unicodedata

from sisheng.mandarin.tables import listed

WRITTEN, TRADITIONAL, READING, MEANING, OTHER = range(5)
# The first role with one of a heading's words is its role: "Chinese meaning" is a meaning.
_ROLES = {
    OTHER: listed(
        "example examples category categories deck tag tags level lesson unit chapter pos type "
        "speech note notes comment comments id no number audio sound hsk frequency date 例句 例子 "
        "分类 类别 课 课次 单元 等级 级别 词性 詞性 序号 序號 编号 編號 备注 備註"
    ),
    READING: listed(
        "pinyin reading pronunciation zhuyin bopomofo 拼音 汉语拼音 读音 讀音 注音 发音"
    ),
    MEANING: listed(
        "meaning meanings english definition definitions translation gloss back french german "
        "spanish 意思 英文 英语 英語 "
        "释义 釋義 翻译 翻譯 含义 解释 词义 英文意思 英文释义 英文翻译"
    ),
    TRADITIONAL: listed("traditional trad 繁体 繁體 繁体字 繁體字"),
    WRITTEN: listed(
        "hanzi chinese mandarin simplified simp word words character characters vocabulary vocab "
        "term phrase sentence expression front text prompt 汉字 漢字 中文 汉语 词 词语 "
        "詞語 生词 生詞 单词 單詞 词汇 詞彙 简体 簡體 简体字 句子 短语"
    ),
}
_TITLE = re.compile(
    r"//|#|```"
    r"|(?:lesson|unit|chapter|week|part|section|day|level|list|hsk|leçon|lektion) ?[0-9ivx]+\b"
    r"|第 ?[0-9一二三四五六七八九十]+ ?(?:课|課|单元|單元|章|周|週)(?:$|[ :、.]|生[词詞])"
    r"|(?:生[词詞]|[词詞][语語汇彙]|[单單][词詞])表$|(?:生[词詞]|[词詞][语語汇彙]|[课課]文|[^一-鿿]+):$"
    r"|(?:vocabulary|vocab|new words|word list)$|[-=*_~|: ]+$"
)


def _role(cell: str) -> int | None:
    words = re.findall(r"[^\W_\d]+", unicodedata.normalize("NFKC", cell).casefold())
    if not words or len(words) > 4:
        return OTHER if cell in ("", "#") else None
    return next((role for role, names in _ROLES.items() if names.intersection(words)), None)


def roles_of(cells: list[str]) -> dict[int, int]:
    """Each role's column, if these are headings. 中文 and Chinese are a word and its gloss."""
    roles = [_role(cell) for cell in cells]
    named = [role for role in roles if role not in (None, OTHER)]
    strangers = [cell for cell, role in zip(cells, roles, strict=True) if role is None]
    if len(set(named)) + (OTHER in roles and any(cells[roles.index(OTHER)])) < 2:
        return {}
    if not {WRITTEN, TRADITIONAL, READING} & set(named) or len(strangers) >= len(named):
        return {}
    # A row with pinyin in it is a word: 汉字, hànzì, "Chinese characters".
    if any(
        re.search("[\u0300-\u030c]|[a-z][1-5]", unicodedata.normalize("NFD", s)) for s in strangers
    ):
        return {}
    return {role: roles.index(role) for role in named if role is not None}


def is_title(cell: str) -> bool:
    return bool(_TITLE.match(unicodedata.normalize("NFKC", cell).casefold()))


def is_lone_heading(cell: str) -> bool:
    """Whether a list of one column could be headed so."""
    return _role(cell) in (WRITTEN, READING) and cell.isascii()
