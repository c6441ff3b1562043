"""A class's work without a list: hand-ins and plain recordings, matched to students and items."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from sisheng.classroom.assignment import Assignment
from sisheng.classroom.hand_in import HandIn, is_hand_in, read_hand_in
from sisheng.classroom.recordings import Handed, Recordings
from sisheng.classroom.students import Person, on_platform, owners, told_apart
from sisheng.classroom.submissions import Submission, missing_work
from sisheng.errors import InputError

_NOTHING_ASKED = (
    "Say what the students were to read: give --prompt, --assignment, or a list of recordings."
)
_WHICH_ITEM = "Its name does not tell which item it is; put the item's number in it."


class Gathered(NamedTuple):
    assignment: Assignment
    entries: list[Submission]
    missing: list[Submission]
    unused: list[Handed]


class _Found(NamedTuple):
    person: Person
    file: Handed
    items: tuple[str, ...] = ()
    problem: str = ""


def gather(recordings: Recordings, assignment: Assignment | None) -> Gathered:
    """Without the teacher's own assignment, it is the one that most hand-ins carry."""
    hand_ins: dict[Handed, HandIn] = {}
    found: list[_Found] = []
    plain = dict.fromkeys(recordings.audio)
    for file in (one for one in recordings.files if is_hand_in(one) and one not in plain):
        try:
            hand_ins[file] = read_hand_in(file)
        except InputError as error:
            found.append(
                _Found(_sender(file, file.name.stem.split(" - ")[0]), file, (), str(error))
            )
    if assignment is None:
        if not hand_ins:
            raise InputError(found[0].problem if found else _NOTHING_ASKED)
        assignment = Counter(one.assignment for one in hand_ins.values()).most_common(1)[0][0]
    items = assignment.prompts
    used = {*hand_ins, *plain, *(one.file for one in found)}
    unused = [file for file in recordings.files if file not in used]

    # A student who sent a platform only a text, or an empty hand-in, is in the class all the same.
    people = [owner.person for file in unused if (owner := on_platform(file.name))]
    for file, hand_in in hand_ins.items():
        people.append(_sender(file, hand_in.student or file.name.stem))
        found += [
            _Found(people[-1], take, (prompt,))
            if prompt in items
            else _Found(people[-1], take, (), f"This is not in the assignment: {prompt[:50]}")
            for prompt, take in hand_in.takes.items()
        ]
    found += _matched(list(plain), items)
    if not found:
        raise InputError("No recordings or hand-ins were found there.")
    names = told_apart([*people, *(one.person for one in found)])
    entries = [
        Submission(names[person], str(file.name), its, file, problem)
        for person, file, its, problem in found
    ]
    order = {item: n for n, item in enumerate(items)}
    entries.sort(key=lambda one: (one.student.casefold(), one.student, order.get(one.prompt, -1)))
    return Gathered(assignment, entries, missing_work(entries, [*names.values()], items), unused)


def _sender(file: Handed, typed: str) -> Person:
    """A platform knows who sent a file. Two files with one typed name may be two people's."""
    owner = on_platform(file.name)
    return owner.person if owner else (typed, str(file.name))


def _matched(files: Sequence[Handed], items: Sequence[str]) -> list[_Found]:
    by_person: dict[Person, list[tuple[Handed, str]]] = defaultdict(list)
    for file, owner in zip(files, owners([one.name for one in files], items), strict=True):
        by_person[owner.person].append((file, owner.rest))
    found = []
    for person, own in by_person.items():
        named = [_item_named(rest, items) for _, rest in own]
        if len(own) == len(items) and not all(named):  # numbered by a phone, so in order
            named = [(item,) for item in items]
        elif len(own) == 1 or len(items) == 1:
            named = [its or tuple(items) for its in named]
        found += [
            _Found(person, file, its, "" if its else _WHICH_ITEM)
            for (file, _), its in zip(own, named, strict=True)
        ]
    return found


def _item_named(rest: str, items: Sequence[str]) -> tuple[str, ...]:
    if said := [item for item in items if item in rest]:
        return (max(said, key=len),)
    numbers = re.findall(r"\d+", rest)
    return (items[int(numbers[-1]) - 1],) if numbers and 0 < int(numbers[-1]) <= len(items) else ()
