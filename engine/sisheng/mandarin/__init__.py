"""Prompts: from what a person typed to syllables and their right tones."""

from sisheng.mandarin.lists import Item, read_list
from sisheng.mandarin.prompt import Reading, describe, parse_prompt, warm_up
from sisheng.mandarin.scan import MAX_CHARACTERS, MAX_SYLLABLES

__all__ = [
    "MAX_CHARACTERS",
    "MAX_SYLLABLES",
    "Item",
    "Reading",
    "describe",
    "parse_prompt",
    "read_list",
    "warm_up",
]
