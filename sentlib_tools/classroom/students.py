"""The students of a class, and the lookup of one by id."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from sentlib.practice.handout.student_ids import normalize_student_id


@dataclass(frozen=True)
class Student:
    id: str  # in Canvas or Moodle this is an internal number, which the student does not know
    name: str = ""
    public_ids: tuple[str, ...] = ()  # a student number, login or e-mail address, in order of preference
    notes: tuple[str, ...] = ()  # from the roster, such as "2 hours late"
    import_cells: tuple[str, ...] = ()  # the cells before the mark in the import file
    existing_mark: float | None = None  # on the roster's scale
    exclusion: str = ""  # why no mark may be imported
    is_test_account: bool = False

    @property
    def label(self) -> str:
        """Text that a spreadsheet does not convert, as it would a bare id such as 0042."""
        return self.id if self.name == self.id else f"{self.name or 'Student'} ({self.id})"


class Upload(NamedTuple):
    """What the name of a file or directory in a download from Canvas or Moodle says."""

    system: str
    file_name: str
    student_id: str
    student_name: str
    is_late: bool = False


@dataclass(frozen=True)
class Roster:
    students: Sequence[Student]
    system: str = ""  # "Canvas", "Moodle", or empty for a plain list
    import_header: Sequence[Sequence[str]] = ()  # the rows above the students in the import file
    maximum_mark: float | None = None
    has_decimal_comma: bool = False
    is_inferred: bool = False  # from the names of the files, for want of a roster

    @cached_property
    def students_by_id(self) -> dict[str, Student]:
        return {normalize_student_id(student.id): student for student in self.students}

    def find_students(self, text: str) -> list[Student]:
        """The students whose label, id or full name is `text`, or whose id is in parentheses at the end of it."""
        if students := self._students_by_key.get(normalize_student_id(text)):
            return students
        match = re.search(r"\(([^()]+)\)\s*$", text)
        return [student] if match and (student := self.students_by_id.get(normalize_student_id(match[1]))) else []

    @cached_property
    def _students_by_key(self) -> dict[str, list[Student]]:
        students_by_key: dict[str, list[Student]] = {}
        for student in self.students:
            for key in set(
                map(normalize_student_id, (student.label, student.id, student.name, *student.public_ids))
            ) - {""}:
                students_by_key.setdefault(key, []).append(student)
        return students_by_key


def split_name(name: str) -> list[str]:
    """The runs of letters and the runs of digits in `name`, in lower case and without accents."""
    characters = (each for each in unicodedata.normalize("NFKD", name) if not unicodedata.combining(each))
    return re.findall(r"[^\W\d_]+|\d+", "".join(characters).casefold())
