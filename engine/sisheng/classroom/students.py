"""Whose a file is, by its name: as learning platforms write it, or as people do."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import PurePosixPath
from typing import NamedTuple

Person = tuple[str, str]  # a name, and what tells namesakes apart

_PLATFORMS = (
    re.compile(r"(?P<name>.+?)_(?P<id>\d+)_assignsubmission_[a-z]+_?(?P<rest>.*)"),  # Moodle
    re.compile(r"(?P<name>[^_\s]+)_(?:LATE_)?(?P<id>\d{3,})_\d{3,}_(?P<rest>.*)"),  # Canvas
)
_COPY = re.compile(r"\s*\(\d+\)$")
_NUMBERED = re.compile(r"(?P<before>\d+[\s._-]+)?(?P<name>.+?)(?P<after>[\s._-]*\d+)?")


class Owner(NamedTuple):
    person: Person
    rest: str  # what else the file's name says, which may tell the item


def on_platform(name: PurePosixPath) -> Owner | None:
    for part in (*name.parts[:-1], name.stem):
        for pattern in _PLATFORMS:
            if found := pattern.fullmatch(part):
                rest = found["rest"] if part == name.stem else name.stem
                return Owner((found["name"], found["id"]), rest)
    return None


def owners(names: Sequence[PurePosixPath], items: Sequence[str]) -> list[Owner]:
    """By a platform's pattern, else a folder for each student, else the file's own name."""
    depth = max((len(name.parts) for name in names), default=0)
    # Folders that hold everything, such as the one at the top of a zip, name nobody.
    top = next((n for n in range(depth) if len({name.parts[: n + 1] for name in names}) > 1), depth)
    halves = [_COPY.sub("", name.stem).rpartition(" - ") for name in names]
    lefts, rights = ({half[side] for half in halves if half[1]} for side in (0, 2))
    # Google writes "File - Name", and its copies of a teacher's file are "Name - Title".
    name_first = len(rights) == 1 < len(lefts) or all(
        right in items or right.isdigit() for right in rights
    )
    name_first &= not any(left in items or left.isdigit() for left in lefts)

    def owner(name: PurePosixPath, left: str, dash: str, right: str) -> Owner:
        if len(name.parts) > top + 1 and not (dash and len(items) == 1):
            return Owner((name.parts[top], ""), name.stem)
        if dash:
            return Owner((left, ""), right) if name_first else Owner((right, ""), left)
        said = max((item for item in items if item in right), key=len, default="")
        if unsaid := said and right.replace(said, "").strip(" ._-"):
            return Owner((unsaid, ""), said)
        if len(items) > 1 and (found := _NUMBERED.fullmatch(right)):
            return Owner((found["name"], ""), found["after"] or found["before"] or "")
        return Owner((name.stem, ""), "")

    return [on_platform(one) or owner(one, *half) for one, half in zip(names, halves, strict=True)]


def told_apart(people: Iterable[Person]) -> dict[Person, str]:
    """Each one's name, with more in brackets where two share it."""
    distinct = dict.fromkeys(people)
    shared = Counter(name for name, _ in distinct)
    return {
        (name, more): f"{name} ({more})" if more and shared[name] > 1 else name
        for name, more in distinct
    }
