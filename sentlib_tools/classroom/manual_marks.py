"""marks.csv, in which the teacher marks open questions, overrides a check, adjusts or sets a total, and comments.

A row's fingerprint identifies the work that was marked. If that work or its points change, the row gets a warning, and
its mark is kept but does not count until the teacher clears the warning.
"""

import hashlib
import json
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from sentlib_tools.assignments.assignment import Assignment
from sentlib_tools.classroom.spreadsheets import Record, Sheet, flatten_text, format_number, parse_number
from sentlib_tools.classroom.students import Roster, Student
from sentlib_tools.grading.grades import Grade

COLUMNS = ("question", "student", "mark", "out of", "comment", "warning", "fingerprint", "answer")
ADJUSTMENT, TOTAL = "(adjustment)", "(total)"  # the parentheses keep them apart from the ids of items
FORMAT_VERSION = "v1"
CHANGED_WARNING = "The work has changed. Check the mark, then clear this cell."
POINTS_WARNING = "This was marked out of {}. Check the mark, then clear this cell."
MAX_ANSWER_LENGTH = 3000  # answers.html has all of it

type RowKey = tuple[str, Student]  # a question, and a student


class ManualMark(NamedTuple):
    points: float | None = None
    comment: str = ""
    has_warning: bool = False


class StudentWork(NamedTuple):
    grade: Grade | None
    manual_item_ids: Sequence[str]
    file_fingerprints: list[str]


def compute_fingerprint(content: bytes) -> str:
    """The prefix is the version of both sheets' format, and stops a spreadsheet from reading a number."""
    return f"{FORMAT_VERSION}-{hashlib.sha256(content).hexdigest()[:8]}"


def index_rows(sheet: Sheet, assignment: Assignment, roster: Roster) -> dict[RowKey, int]:
    """The number of each row whose question and student are known. Raises ValueError for an invalid mark."""
    maximums = _list_maximums(assignment)
    questions = {question.casefold().strip("()"): question for question in reversed(maximums)}
    row_numbers: dict[RowKey, int] = {}
    for number, record in sheet.records.items():
        location = f"{sheet.path}, row {number}"
        if record["fingerprint"].casefold().partition("-")[0] not in ("", FORMAT_VERSION):
            raise ValueError(
                f"{location}: the fingerprint {record['fingerprint']!r} is not of format {FORMAT_VERSION}."
            )
        question = record["question"]
        question = question if question in maximums else questions.get(question.casefold().strip("()"), "")
        students = roster.find_students(record["student"])
        if not (question and len(students) == 1):
            if _is_filled(record) and not record["fingerprint"]:  # the teacher typed this row
                raise ValueError(
                    f"{location}: the question must be one of {', '.join(maximums)} and the student must be in "
                    f"the class once, but they are {record['question']!r} and {record['student']!r}."
                )
            continue
        is_suspended = record["warning"] or _has_other_maximum(record, maximums[question])
        _validate_mark(record["mark"], None if is_suspended else maximums[question], location)
        earlier_number = row_numbers.get((question, students[0]))
        if earlier_number is None or not _is_filled(sheet.records[earlier_number]):
            row_numbers[question, students[0]] = number
        elif _is_filled(record):
            raise ValueError(f"{location} repeats row {earlier_number}: {question} of {students[0].label}.")
    return row_numbers


def _list_maximums(assignment: Assignment) -> dict[str, float | None]:
    """The highest mark for each value of the question column, in the order of the rows."""
    return {**{item.id: item.points for item in assignment.items}, ADJUSTMENT: None, TOTAL: assignment.points}


def _has_other_maximum(record: Record, maximum: float | None) -> bool:
    """Whether the row's mark was given out of another number than `maximum`. A mark of 0 is valid on any scale."""
    row_maximum = parse_number(record["out of"])
    is_scaled = parse_number(record["mark"]) and row_maximum and maximum
    return bool(is_scaled) and format_number(row_maximum) != format_number(maximum)


def _validate_mark(cell: str, maximum: float | None, location: str) -> None:
    points = parse_number(cell)
    if cell and (points is None or (maximum is not None and not 0 <= points <= maximum)):
        limits = "" if maximum is None else f" from 0 to {maximum:g}"
        raise ValueError(f"{location}: the mark must be a number{limits}, but it is {cell!r}.")


def _is_filled(record: Record) -> bool:
    return bool(record["mark"] or record["comment"])


def update_sheet(
    sheet: Sheet, assignment: Assignment, roster: Roster, work_by_student: Mapping[Student, StudentWork]
) -> None:
    """Add a row for everything that can be marked, a question at a time. No row with a mark or comment is removed."""
    row_numbers = index_rows(sheet, assignment, roster)
    records = []
    for question, maximum in _list_maximums(assignment).items():
        question_records = []
        for student, work in work_by_student.items():
            record = sheet.records.get(row_numbers.get((question, student), 0)) or dict.fromkeys(sheet.columns, "")
            offered_questions = (*work.manual_item_ids, ADJUSTMENT) if work.grade else (TOTAL,)
            if question in offered_questions or _is_filled(record):
                cells = {"question": question, "student": flatten_text(student.label)}
                cells["out of"] = format_number(maximum, sheet.delimiter)
                cells |= _describe_work(record, question, assignment, work)
                if _has_other_maximum(record, maximum):
                    cells["warning"] = POINTS_WARNING.format(record["out of"])
                question_records.append(record | cells)
        records += sorted(question_records, key=lambda record: not record["answer"])
    used_numbers = {number for (_, student), number in row_numbers.items() if student in work_by_student}
    records += [record for number, record in sheet.records.items() if number not in used_numbers and _is_filled(record)]
    if _summarize(records) != _summarize(list(sheet.records.values())):  # otherwise the teacher's layout is kept
        sheet.update(records)


def _summarize(records: list[Record]) -> list[tuple[str, ...]]:
    columns = ("question", "student", "out of", "fingerprint", "warning")
    return sorted(tuple(record[column] for column in columns) for record in records)


def _describe_work(record: Record, question: str, assignment: Assignment, work: StudentWork) -> Record:
    """The answer, fingerprint and warning cells. The title is included in case a directory is used for two weeks."""
    answers = {key: verdict.answer for key, verdict in work.grade.verdicts.items()} if work.grade else {}
    is_filled = _is_filled(record)
    if not work.grade and record["fingerprint"] and is_filled and question not in (ADJUSTMENT, TOTAL):
        return {}
    subjects = {**answers, ADJUSTMENT: assignment.title, TOTAL: [assignment.title, *sorted(work.file_fingerprints)]}
    fingerprint = compute_fingerprint(json.dumps(subjects.get(question)).encode())
    has_changed = record["fingerprint"].casefold() not in ("", fingerprint)
    return {
        "answer": flatten_text(answers.get(question, ""))[:MAX_ANSWER_LENGTH],
        "fingerprint": fingerprint,
        "warning": (CHANGED_WARNING if has_changed else record["warning"]) if is_filled else "",
    }


def collect_marks(sheet: Sheet, row_numbers: Mapping[RowKey, int]) -> dict[Student, dict[str, ManualMark]]:
    """The filled rows, by student and question."""
    marks: dict[Student, dict[str, ManualMark]] = {}
    for (question, student), number in row_numbers.items():
        if _is_filled(record := sheet.records[number]):
            mark = ManualMark(parse_number(record["mark"]), record["comment"], bool(record["warning"]))
            marks.setdefault(student, {})[question] = mark
    return marks


def find_unused_rows(sheet: Sheet, row_numbers: Mapping[RowKey, int]) -> list[int]:
    """The filled rows whose student has left the class, or whose question has left the assignment."""
    used_numbers = set(row_numbers.values())
    return [number for number, record in sheet.records.items() if number not in used_numbers and _is_filled(record)]
