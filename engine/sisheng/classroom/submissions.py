"""Who was to say what, and the recording of it, however the work came in."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from sisheng.classroom.recordings import Handed


@dataclass(frozen=True)
class Submission:
    student: str
    file: str
    items: tuple[str, ...]  # the prompts that the recording is of: one, or all in a row
    recording: Handed | None = None
    problem: str = ""
    row: int | None = None  # in the teacher's list, as the spreadsheet numbers it
    is_missing: bool = False

    @property
    def prompt(self) -> str:
        return "。".join(self.items)

    @property
    def who(self) -> str:
        """Where a list names no students, each recording stands for one."""
        return self.student or self.file or f"Row {self.row}"


def common_items(entries: Sequence[Submission]) -> list[str]:
    """What a list sets for everyone: the prompts that most of its students have."""
    pairs = {(one.student, item): None for one in entries if one.student for item in one.items}
    students = len({student for student, _ in pairs})
    counts = Counter(item for _, item in pairs)
    return [item for item, n in counts.items() if 2 * n > students]


def missing_work(
    entries: Sequence[Submission], students: Sequence[str], items: Sequence[str]
) -> list[Submission]:
    """An entry for each item of which a student has none."""
    done: dict[str, set[str]] = defaultdict(set)
    for one in entries:
        done[one.student].update(one.items)
    return [
        Submission(student, "", (item,), is_missing=True)
        for student in dict.fromkeys(filter(None, students))
        for item in items
        if item not in done[student]
    ]
