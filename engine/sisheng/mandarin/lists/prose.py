"""A line with no columns: sentences, or a word with its pinyin or meaning beside it."""

import re

from sisheng.mandarin import lexicon
from sisheng.mandarin.lists.items import HAS_HANZI, is_reading, spelt
from sisheng.mandarin.text import HANZI

_MARKER = re.compile(r"^(?:[-*•·]\s+|[①-⑳]\s*|[(（]?[0-9]{1,4}(?:[)、）]|[.．](?![0-9]))\s*)")
_DASH = re.compile(r"\s[-–—=|→]+\s")
_LATIN = "A-Za-zÀ-ɏͰ-ӿ"
_GAP = r"[\s,;:，；：=–—-]*"
_GLOSS_AFTER = re.compile(
    f"(?P<mandarin>.*[{HANZI}](?:[(（\\[][^()（）\\[\\]]*[0-9Ā-ǜà-ú{HANZI}-][^()（）\\[\\]]*[)）\\]]|[\\]）)】])?[。！？!?.”…]*)"
    f"(?P<gap>{_GAP})(?P<gloss>[(（\\[]?[{_LATIN}ㄅ-ㄩ][^{HANZI}。，！？]*)"
)
_GLOSS_BEFORE = re.compile(
    f"(?P<gloss>[{_LATIN}][^{HANZI}]*?)(?P<gap>{_GAP})(?P<mandarin>[{HANZI}].*)"
)
_SENTENCE = re.compile('[^。！？!?]+[。！？!?]*[”’」』）)"]*')
_LONGEST_GLOSSED = 500


def cells_of(line: str) -> list[str]:
    line = _MARKER.sub("", line)
    if len(line) > _LONGEST_GLOSSED:
        return [line]
    parts = _DASH.split(line)
    if all(HAS_HANZI.search(part) or part[:1].isdigit() for part in parts):
        parts = [line]  # a dash in a sentence, or a sum
    return [cell for part in parts for cell in _split(part.strip())]


def _split(part: str) -> list[str]:
    if not HAS_HANZI.search(part):
        first, *rest = re.split("[,;:]", part, maxsplit=1)
        return [first, rest[0].strip()] if rest and spelt(first) and not spelt(rest[0]) else [part]
    found = _GLOSS_AFTER.fullmatch(part) or _GLOSS_BEFORE.fullmatch(part)
    if not found:
        return [part]
    mandarin, gap, gloss = found["mandarin"], found["gap"], found["gloss"].strip()
    reading, meaning = leading_reading(gloss, mandarin)
    if reading:
        return [mandarin, reading, meaning]
    return [mandarin, _unbracketed(gloss)] if _is_meaning(mandarin, gap, gloss) else [part]


def leading_reading(gloss: str, mandarin: str) -> tuple[str, str]:
    """The pinyin that opens a gloss such as "zhǎng to grow", if any does, and the rest."""
    words, size = gloss.split(), len(HAS_HANZI.findall(mandarin))
    for count in range(min(len(words), size), 0, -1):
        reading = " ".join(words[:count]).strip("()（）[],;:-")
        if len(spelt(reading)) <= size and is_reading(reading, mandarin):
            return reading, " ".join(words[count:]).lstrip(",;:-–— ")
    return "", gloss


def _unbracketed(gloss: str) -> str:
    return found[1] if (found := re.fullmatch(r"[(（\[]([^()]*)[)）\]]", gloss)) else gloss


def _is_meaning(mandarin: str, gap: str, gloss: str) -> bool:
    """苹果 apple has a meaning beside it, and 我叫 Tom a foreign word in it."""
    if re.search("[\u0100-\u01dc]|[a-z][1-5]", gloss) and spelt(gloss):
        return False  # it goes on in pinyin
    if gloss[0] in "(（[" or re.search("[:：=;–—-]", gap) or (gap and mandarin[-1] in ")）]】"):
        return not re.fullmatch("[A-D]", gloss)
    words = gloss.split()
    if len(words) > 1 and not all(word[0].isupper() for word in words):
        return True
    last = re.sub("^[A-Z]+", "", mandarin.split()[-1])
    is_word = bool(lexicon.entries(last) or lexicon.entries(last, traditional=True))
    if gloss[1:] != gloss[1:].lower() or (len(gloss) == 1 and gloss != "I"):
        return False  # OK, iPhone, T
    return (is_word and bool(gap or len(mandarin) > 1)) or (bool(gap) and mandarin[-1] in "。！？")


def sentences(text: str) -> list[str]:
    found = [part.strip() for part in _SENTENCE.findall(text) if re.search(r"[^\W_]", part)]
    # In pinyin, or with a name alone after a stop, it is safer whole.
    return found if found and all(HAS_HANZI.search(part) for part in found) else [text]
