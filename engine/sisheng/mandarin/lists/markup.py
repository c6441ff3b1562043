"""Flashcards' text without its formatting."""

import html
import re

_SOUND = re.compile(r"\[sound:([^\]]+)\]")
_CLOZE = re.compile(r"\{\{c[0-9]+::((?:(?!::|\}\}|\{\{).)*)(?:::[^{}]*)?\}\}", re.DOTALL)
_UNSEEN = re.compile(r"<(style|script|rt|rp)\b[^<>]*>[^<]*</\1>|<!--[^>]*-->", re.IGNORECASE)
_BREAK = re.compile(r"</?(?:br|div|p|li|tr|td|hr)\b[^<>]*>|\ueab1", re.IGNORECASE)
_TAG = re.compile(r"</?[a-z][a-z0-9]*(?:\s[^<>]*)?/?>", re.IGNORECASE)
# Pleco formats with private characters, and a colour takes the two after its own.
_PLECO = re.compile("\ueac1..|[\uea00-\ueaff]", re.DOTALL)


def plain(cell: str) -> str:
    """On one line, without HTML, Anki's sounds and cloze marks, or Pleco's codes."""
    for _ in range(2):  # a cloze may hold another
        cell = _CLOZE.sub(r"\1", cell)
    cell = _BREAK.sub(" ", _UNSEEN.sub("", _SOUND.sub("", cell)))
    return " ".join(html.unescape(_PLECO.sub("", _TAG.sub("", cell))).split())


def sound_names(cell: str) -> list[str]:
    return [html.unescape(name) for name in _SOUND.findall(cell)]
