"""Decide whose work each file is. A file that could be two students', or nobody's, is left to the teacher."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path, PurePosixPath

from sentlib.practice.handout.student_ids import normalize_student_id
from sentlib_tools.classroom import canvas, moodle
from sentlib_tools.classroom.students import Roster, Student, Upload, split_name

MIN_EMBEDDED_ID_LENGTH = 3  # a shorter id matches only a whole name, since "week_2" does not name student 2
EXTENSION = re.compile(r"\.(?:ipynb|zip|tar|tgz|tar\.\w+|pdf|html|py|txt|docx?)$", re.IGNORECASE)


@dataclass(frozen=True)
class SubmittedFile:
    name: str  # its path in the download
    path: Path | None = None  # where its content is, if it is a notebook
    typed_id: str = ""  # the id in the notebook
    fingerprint: str = ""  # of its content

    @cached_property
    def upload(self) -> Upload | None:
        """From the outermost component that Canvas or Moodle named. The student names those below it."""
        parsers = (moodle.parse_upload_name, canvas.parse_upload_name)
        return next(filter(None, (parse(part) for part in PurePosixPath(self.name).parts for parse in parsers)), None)


@dataclass(frozen=True)
class Match:
    file: SubmittedFile
    student: Student | None
    problem: str = ""  # why there is no student
    is_chosen: bool = False  # by the teacher

    @property
    def own_upload(self) -> Upload | None:
        """The file's upload, unless the teacher gave the file to another student than the one who uploaded it."""
        upload = self.file.upload
        return upload if upload and self.student and _is_same_id(upload.student_id, self.student.id) else None


def infer_roster(files: Sequence[SubmittedFile]) -> Roster:
    """A student for each id in a download from Canvas or Moodle, and for each other file."""
    students = [
        Student(file.upload.student_id, file.upload.student_name) if file.upload else Student(file.name, file.name)
        for file in files
    ]
    return Roster(list({student.id: student for student in students}.values()), is_inferred=True)


def match_by_origin(file: SubmittedFile, roster: Roster) -> Match:
    """The match of `file` in a `roster` that `infer_roster` made."""
    student_id = file.upload.student_id if file.upload else file.name
    return Match(file, next(student for student in roster.students if student.id == student_id))


def match_file(file: SubmittedFile, roster: Roster, assignment_name: str) -> Match:
    """Match by the id in the file's name, or else by the id in the notebook."""
    typed_students = [student for student in roster.students if has_public_id(student, file.typed_id)]
    if upload := file.upload:
        student = roster.students_by_id.get(normalize_student_id(upload.student_id))
        if student and _is_uploader(student, upload, roster.system):
            return Match(file, student)
        if roster.system or not typed_students:
            detail = f"is that of {student.label}, whose name differs" if student else "is not in the roster"
            return Match(file, None, f"The {upload.system} id {upload.student_id} {detail}.")
        id_students, students = list[Student](), typed_students
    else:
        id_students, is_exact = _find_students_by_path(file.name, roster, assignment_name)
        students = id_students if is_exact else list(dict.fromkeys([*id_students, *typed_students]))
    namesakes = [] if id_students else [student for student in roster.students if _holds_name(file, student)]
    if students and not set(students) & set(namesakes):  # the typed id may be a classmate's
        students = [*students, *namesakes]
    if len(students) == 1:
        return Match(file, students[0])
    if students:
        return Match(file, None, f"It could be the work of {_join_labels(students)}.")
    suggestion = f" Its name suggests {_join_labels(namesakes)}." if namesakes else ""
    return Match(file, None, f"It has no id that is in the roster.{suggestion}")


def _join_labels(students: Sequence[Student]) -> str:
    return " or ".join(student.label for student in students)


def _holds_name(file: SubmittedFile, student: Student) -> bool:
    """Whether the name of `file`, or of its uploader if that is known, holds the name of `student`."""
    if not (words := set(split_name(student.name))):
        return False
    if file.upload:
        return bool(file.upload.student_name) and _is_uploader(student, file.upload, roster_system="")
    return words <= set(split_name(file.name))


def has_public_id(student: Student, text: str) -> bool:
    return any(_is_same_id(text, public_id) for public_id in student.public_ids)


def _is_same_id(first: str, second: str) -> bool:
    return normalize_student_id(first) == normalize_student_id(second)


def _is_uploader(student: Student, upload: Upload, roster_system: str) -> bool:
    """Except in Canvas's own roster, the name must agree too: a Moodle group or another system may share an id."""
    if roster_system == canvas.SYSTEM or roster_system not in ("", upload.system):
        return roster_system == upload.system
    words, uploader_words = split_name(student.name), split_name(upload.student_name)
    if upload.system == canvas.SYSTEM:  # it removes the spaces
        return all(word in "".join(uploader_words) for word in words)
    return set(words) <= set(uploader_words) or set(uploader_words) <= set(words)


def _find_students_by_path(file_name: str, roster: Roster, assignment_name: str) -> tuple[list[Student], bool]:
    """The students whose ids `file_name` holds, and whether one of the ids is a whole component of it."""
    students, is_exact = [], False
    for part in PurePosixPath(file_name).parts:
        stem = EXTENSION.sub("", part)
        if exact_students := [student for student in roster.students if has_public_id(student, stem)]:
            students += exact_students
            is_exact = True
        else:
            text = re.sub(rf"(?<![^\W_]){re.escape(assignment_name)}(?![^\W_])", " ", stem, flags=re.IGNORECASE)
            students += [student for student in roster.students if _embeds_id(text.casefold(), student)]
    return list(dict.fromkeys(students)), is_exact


def _embeds_id(text: str, student: Student) -> bool:
    return any(
        re.search(rf"(?<![^\W_])0*{re.escape(key)}(?![^\W_])", text)
        for key in map(normalize_student_id, student.public_ids)
        if len(key) >= MIN_EMBEDDED_ID_LENGTH and key in text
    )
