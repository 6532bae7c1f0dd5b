"""Read a roster: Canvas's gradebook export, Moodle's grading worksheet, or a plain table of ids and names."""

import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from sentlib.data.source_table import Row, is_blank
from sentlib.data.tables import load_path
from sentlib.practice.handout.student_ids import normalize_student_id
from sentlib_tools.classroom import canvas, moodle
from sentlib_tools.classroom.spreadsheets import explain_unknown_encoding, normalize_heading
from sentlib_tools.classroom.students import Roster, Student

# In order of preference.
ID_HEADINGS = ("id", "student id", "student number", "id number", "username", "login", "email", "email address")
NAME_HEADINGS = (("name",), ("full name",), ("student",), ("student name",), ("first name", "last name"))
EXPORT_HEADINGS = ({"identifier", "maximum grade"}, {"student", "sis login id", "section"})
FLOAT_ID = re.compile(r"^(\d+)\.0$")  # what pandas makes of an id
ROUNDED_NUMBER = re.compile(r"\d(?:[.,]\d+)?E\+\d+")  # what a spreadsheet makes of a long id


def read_roster(path: Path, canvas_column: str) -> Roster:
    """`canvas_column` is the title of the assignment in a Canvas export, which has a column for every assignment."""
    with explain_unknown_encoding(path):
        tables = load_path(path, sheet=None, encoding=None).tables
    rosters = [roster for table in tables.values() if (roster := _parse_roster(table.rows, canvas_column))]
    if len(rosters) != 1 or not rosters[0].students:
        raise ValueError(
            f"{path} is not a roster. Give Canvas's gradebook export, Moodle's grading worksheet, "
            "or one table of students with the headings id and name."
        )
    for student_id, count in Counter(normalize_student_id(student.id) for student in rosters[0].students).items():
        if ROUNDED_NUMBER.fullmatch(student_id.upper()):
            raise ValueError(f"A spreadsheet has rounded the id {student_id} in {path}. Export the roster again.")
        if count > 1:
            raise ValueError(f"{path} has {count} students with the id {student_id!r}.")
    return rosters[0]


def _parse_roster(rows: Sequence[Row], canvas_column: str) -> Roster | None:
    width = max(map(len, rows), default=0)
    rows = [[*map(_clean_cell, row), *[""] * (width - len(row))] for row in rows if not is_blank(row)]
    while rows and not any(row[0] for row in rows):
        rows = [row[1:] for row in rows]
    return canvas.parse_export(rows, canvas_column) or moodle.parse_worksheet(rows) or _parse_plain_list(rows)


def _clean_cell(cell: str) -> str:
    return FLOAT_ID.sub(r"\1", cell.strip())


def _parse_plain_list(rows: Sequence[Row]) -> Roster | None:
    for header_index, header in enumerate(rows):
        headings = [normalize_heading(heading).replace("e-mail", "email") for heading in header]
        if any(names <= set(headings) for names in EXPORT_HEADINGS):
            raise ValueError("The roster is an export whose columns or values were changed. Export it again.")
        if id_headings := [heading for heading in ID_HEADINGS if heading in headings]:
            name_headings = next((names for names in NAME_HEADINGS if set(names) <= set(headings)), ())
            students = []
            for row in rows[header_index + 1 :]:
                cells = dict(zip(headings, row, strict=True))
                name = " ".join(cells[heading] for heading in name_headings).strip()
                if not (student_id := cells[id_headings[0]]):
                    raise ValueError(f"The roster's row {', '.join(filter(None, row))!r} has no {id_headings[0]}.")
                if row != header:
                    students.append(Student(student_id, name, tuple(filter(None, map(cells.get, id_headings)))))
            return Roster(list(dict.fromkeys(students)))
    return None
