"""Which cell of a row is to be said, which is its reading, and which its meaning."""

import re
from collections import defaultdict

from sisheng.mandarin.lists import prose
from sisheng.mandarin.lists.headings import (
    MEANING,
    READING,
    TRADITIONAL,
    WRITTEN,
    is_lone_heading,
    is_title,
    roles_of,
)
from sisheng.mandarin.lists.items import HAS_HANZI, Card, is_reading, spells, spelt
from sisheng.mandarin.lists.markup import plain
from sisheng.mandarin.scripts import same_word
from sisheng.sheets import Line

_HEADINGS_WITHIN = 6
_MANDARIN = re.compile(r"[\u2e80-\ud7ff\U00020000-\U000323af\u0100-\u030cà-ù]|(?i:[a-z])[1-5]|\?\?")
_NO_MEANING = re.compile(
    r"[\W\d]*|(?:hsk|lesson|unit|level|l|ch) ?[-_]?[0-9]+|\S+::.*"
    r"|(?:(?:n|v|vo|adj|adv|pron|prep|conj|num|m|mw|part|int)\b[./, ]*)+"
    "|noun|verb|adjective|adverb",
    re.IGNORECASE,
)


def cards(lines: list[Line], notes: bool = False) -> list[Card]:
    """With `notes` each line is one flashcard, so none is a heading or holds several sentences."""
    lines = [Line(number, list(map(plain, cells))) for number, cells in lines]
    roles: dict[int, int] = {}
    if not notes:
        lines, roles = _below_headings(lines)
    variety = _variety(lines)
    found = []
    for number, cells in lines:
        filled = [cell for cell in cells if cell]
        if not (notes or filled):
            continue
        if len(filled) == 1 and not (notes and not HAS_HANZI.search(filled[0])):
            found += _cards_of_line(number, filled[0], notes)
        else:
            found.append(_card(number, cells, roles, variety))
    return found


def _below_headings(lines: list[Line]) -> tuple[list[Line], dict[int, int]]:
    """The lines that are for saying, and the column of each role that a heading names."""
    first = next((n for n, line in enumerate(lines[:_HEADINGS_WITHIN]) if roles_of(line.cells)), -1)
    # Only titles stand above headings. 意思 and "meaning", lower down, are a word.
    if any(sum(map(bool, line.cells)) > 1 and _has_word(line) for line in lines[: max(first, 0)]):
        first = -1
    heading = lines[first].cells if first >= 0 else []
    # What stands above the first word, with no Mandarin in it, is a title or other headings.
    below = lines[first + 1 : first + 1 + _HEADINGS_WITHIN]
    first += next((n for n, line in enumerate(below) if _MANDARIN.search("".join(line.cells))), 0)
    kept = []
    for n, line in enumerate(lines[first + 1 :]):
        filled = [cell for cell in line.cells if cell]
        is_alone = len(filled) == 1 and len(lines) > 1
        is_aside = is_alone and (is_title(filled[0]) or (n == 0 and is_lone_heading(filled[0])))
        is_rule = not any(re.search(r"[^\W_]|\?", cell) for cell in filled)
        if not (is_aside or is_rule or line.cells == heading or filled[0].startswith("//")):
            kept.append(line)
    return kept, roles_of(heading)


def _has_word(line: Line) -> bool:
    return any(HAS_HANZI.search(cell) and not is_title(cell) for cell in line.cells)


def _variety(lines: list[Line]) -> dict[int, float]:
    """The share of each column's cells that differ. A deck's or a category's name repeats."""
    columns: dict[int, list[str]] = defaultdict(list)
    for _, cells in lines:
        for n, cell in enumerate(cells):
            columns[n] += [cell] if cell else []
    return {n: len(set(its)) / max(len(its), 1) for n, its in columns.items()}


def _cards_of_line(number: int, line: str, whole: bool) -> list[Card]:
    cells = prose.cells_of(line)
    if len(cells) > 1:
        return [_card(number, cells, {}, {})]
    return [Card(number, one) for one in (cells if whole else prose.sentences(cells[0]))]


def _card(number: int, cells: list[str], roles: dict[int, int], variety: dict[int, float]) -> Card:
    named = {role: cells[n] for role, n in roles.items() if n < len(cells) and cells[n]}
    # Columns that repeat themselves come last.
    ranked = [
        cell for n, cell in sorted(enumerate(cells), key=lambda p: variety.get(p[0], 1) < 0.6)
    ]
    ranked = [cell for cell in ranked if cell]
    written = named.get(WRITTEN, "") if HAS_HANZI.search(named.get(WRITTEN, "")) else ""
    written = written or named.get(TRADITIONAL) or _written(ranked, variety, cells)
    others = [cell for cell in ranked if cell != written]
    own, *beside = prose.cells_of(written) if re.search(r"[ (（]\D", written) else [written]
    if not HAS_HANZI.search(own):
        own, beside = written, []
    others = [*filter(None, beside), *others]
    reading = next(
        (cell for cell in [named.get(READING, ""), *others] if is_reading(cell, own)), ""
    )
    glosses = [
        cell
        for cell in others
        if cell != reading and not (_is_mandarin(cell) or _NO_MEANING.fullmatch(cell))
    ]
    if reading in cells and not glosses:  # it may be explained in Chinese
        glosses = [cell for cell in cells[cells.index(reading) + 1 :] if HAS_HANZI.search(cell)]
        glosses = [cell for cell in glosses if reading and not same_word(own, cell)]
    meaning = named.get(MEANING, "") if MEANING in roles else "".join(glosses[:1])
    if not reading and re.search("[à-ǜ]|[a-z][1-5]", meaning):
        reading, meaning = prose.leading_reading(meaning, own)
    return Card(number, own, reading, "" if meaning == written else meaning)


def _is_mandarin(cell: str) -> bool:
    """A definition may quote some hanzi, but is mostly letters."""
    return 3 * len(HAS_HANZI.findall(cell)) >= max(len(re.findall("[A-Za-z]", cell)), 1)


def _written(ranked: list[str], variety: dict[int, float], cells: list[str]) -> str:
    hanzi = [cell for cell in ranked if HAS_HANZI.search(cell)]
    if len(hanzi) > 1:

        def demerits(cell: str) -> tuple[object, ...]:
            is_spelt = any(spells(other, cell) for other in ranked)
            is_label = "::" in cell or is_title(cell) or bool(re.search(r"\[(?:\.\.\.|…)\]", cell))
            return (
                not is_spelt,
                is_label,
                not _is_mandarin(cell),
                -round(3 * variety.get(cells.index(cell), 1)),
            )

        return min(hanzi, key=demerits)
    toned = (cell for cell in ranked if any(tone for _, tone in spelt(cell)))
    return hanzi[0] if hanzi else next(toned, next((c for c in ranked if not c.isdigit()), ""))
