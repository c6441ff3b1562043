"""Pleco's XML export. Its text export is a table like any other."""

from xml.etree import ElementTree

from sisheng.errors import InputError
from sisheng.mandarin.lists.items import Card
from sisheng.mandarin.lists.markup import plain


def cards(text: str) -> list[Card]:
    # Pleco writes no DOCTYPE, and only one can make a small file unfold into a large one.
    try:
        root = None if "<!DOCTYPE" in text else ElementTree.fromstring(text)
    except (ElementTree.ParseError, ValueError) as error:
        raise InputError(f"The XML is damaged or cut short ({error}); export it again.") from error
    if root is None or root.tag != "plecoflash":
        raise InputError("The XML is not an export of Pleco's flashcards.")
    return [_card(number, card) for number, card in enumerate(root.iterfind("cards/card"), 1)]


def _card(number: int, card: ElementTree.Element) -> Card:
    simplified, any_script, reading, meaning = (
        plain(card.findtext(f"entry/{name}") or "")
        for name in ("headword[@charset='sc']", "headword", "pron[@type='hypy']", "defn")
    )
    return Card(number, simplified or any_script, reading, meaning)
