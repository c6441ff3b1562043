"""Cutting text into rows of cells. Commas and spaces also occur inside a sentence."""

import re
from collections import Counter

from sisheng.errors import InputError
from sisheng.mandarin.lists.headings import roles_of
from sisheng.mandarin.lists.items import HAS_HANZI, spelt
from sisheng.mandarin.scripts import same_word
from sisheng.sheets import MAX_ROWS, Line, delimited

_SEPARATORS = {"tab": "\t", "comma": ",", "semicolon": ";", "pipe": "|", "colon": ":", "space": " "}
_ANKI_HEADER = re.compile(r"#([a-z ]+):(.*)", re.IGNORECASE)
_ANKI_EXTRAS = "guid column", "notetype column", "deck column", "tags column"
_SAMPLE_CHARACTERS = 20_000


def lines(text: str) -> list[Line]:
    """Without Anki's own headers and columns. A line of prose is one cell."""
    rows = re.split("\r\n|[\n\r\x85\u2028\u2029]", text)
    if len(rows) > MAX_ROWS:
        raise InputError(f"The list has more than {MAX_ROWS:,} lines, so divide it.")
    headers = {}
    for n, row in enumerate(rows):
        if found := _ANKI_HEADER.match(row):
            headers[found[1].lower()] = found[2].strip(" ")
        elif row.lower().startswith("sep="):  # Excel's
            headers["separator"] = row[4:]
        else:
            break
        rows[n] = ""
    text = "\n".join(rows)
    named = headers.get("separator", "")
    delimiter = _SEPARATORS.get(named.lower().strip(), named[:1]) or _delimiter(text)
    if not delimiter:
        return [Line(n, [row.strip()]) for n, row in enumerate(rows, 1) if row.strip()]
    found_lines = delimited(text, delimiter)
    extras = {headers.get(name, "").strip() for name in _ANKI_EXTRAS}
    for line in found_lines:
        line.cells[:] = ["" if str(n) in extras else one for n, one in enumerate(line.cells, 1)]
    if names := headers.get("columns"):
        found_lines[:0] = [Line(0, cells)] if roles_of(cells := names.split(delimiter)) else []
    return _rejoined(found_lines) if delimiter == "," and not headers else found_lines


def _delimiter(text: str) -> str:
    """The sign that makes most of the text a table, if one does."""
    sample = text[:_SAMPLE_CHARACTERS]
    if re.search(r"\S *\t", sample):
        return "\t"
    shares = {}
    for delimiter in ",;|":
        rows = [line.cells for line in delimited(sample, delimiter)]
        is_headed = any(map(roles_of, rows[:5]))
        shares[delimiter] = is_headed + sum(map(_is_table_row, rows)) / max(len(rows), 1)
    best = max(shares, key=shares.__getitem__)
    return best if shares[best] > 0.5 else ""


def _is_table_row(cells: list[str]) -> bool:
    """It parts Mandarin from something else, or from nothing, as a spreadsheet's empty cells do."""
    if len(cells) < 2:
        return False
    hanzi = [cell for cell in cells if HAS_HANZI.search(cell)]
    if not hanzi:
        return len({bool(spelt(cell)) for cell in cells}) == 2
    # In "苹果 apple, fruit" and "1,000元" the comma parts no columns.
    is_spaced = any(re.search("[^\0-\u024f] +[a-z]", cell) for cell in hanzi)
    if is_spaced or (cells[0][-1:].isdigit() and re.match("[0-9]{3}[^\0-\u024f]", cells[1])):
        return False
    return len(hanzi) < len(cells) or same_word(*hanzi[:2])


def _rejoined(rows: list[Line]) -> list[Line]:
    """A row with too many cells had a comma inside its sentence, or inside its meaning."""
    if not rows:
        return rows
    usual = Counter(len(row.cells) for row in rows).most_common(1)[0][0] if len(rows) > 1 else 2
    for _, cells in rows:
        for n in reversed(range(1, len(cells))):
            pair = cells[n - 1 : n + 1]
            are_hanzi = [bool(HAS_HANZI.search(cell)) for cell in pair]
            is_sentence = all(are_hanzi) and not same_word(*pair)
            is_meaning = len(rows) > 1 and not any(are_hanzi) and all(map(_is_gloss, pair))
            if len(cells) > usual and (is_sentence or is_meaning):
                cells[n - 1 : n + 1] = [("," if is_sentence else ", ").join(pair)]
    return rows


def _is_gloss(cell: str) -> bool:
    return bool(re.search("[^\\W\\d]", cell)) and not any(tone for _, tone in spelt(cell))
