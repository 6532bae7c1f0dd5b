"""Moodle's file formats, as these files under mod/assign of moodle/moodle define them.

classes/downloader.php                 The download has NAME_ID_assignsubmission_file/FILE, or without folders
                                       NAME_ID_assignsubmission_file_FILE. ID is a participant's or a group's number.
gradingtable.php                       The grading worksheet has Identifier, Full name unless marking is blind, the
                                       site's identity fields, Status, Grade, Maximum grade and two dates, in the
                                       teacher's language.
feedback/offline/importgradeslib.php   The import needs Identifier, Grade and Last modified (grade), in any order.
feedback/offline/locallib.php          It skips a grade above the maximum, and one changed after the row's date.
                                       An empty Feedback comments cell erases a comment, so that column is omitted.
feedback/file/importziplib.php         A feedback file is named like a downloaded one, and must not start with . or ~.
"""

import re
from collections.abc import Sequence

from sentlib.data.source_table import Row, get_column
from sentlib_tools.classroom.spreadsheets import normalize_heading, parse_number
from sentlib_tools.classroom.students import Roster, Student, Upload

SYSTEM = "Moodle"
UPLOAD_NAME = re.compile(r"(?P<name>[^_]*)_(?P<id>\d+)_assignsubmission_[a-z]+(?:_.*)?")
IDENTIFIER = re.compile(r"\D+(?P<id>\d+)")  # "Participant 12", or its translation
DATE = re.compile(r"'?-|(?=.*\d{4}).*\d[:.h]\d\d.*")
PUBLIC_ID_HEADINGS = ("id number", "username", "email address")


def parse_upload_name(file_name: str) -> Upload | None:
    match = UPLOAD_NAME.fullmatch(file_name)
    return match and Upload(SYSTEM, file_name, match["id"], match["name"])


def parse_worksheet(rows: Sequence[Row]) -> Roster | None:
    """The roster in a grading worksheet, or None for other `rows`.

    The headings are translated, so the columns are found by their order and their values.
    """
    row_indices = [index for index, row in enumerate(rows) if _is_student_row(row)]
    if not row_indices or row_indices[0] == 0:
        return None
    header, body = rows[row_indices[0] - 1], [rows[index] for index in row_indices]
    headings = list(map(normalize_heading, header))
    if "scale" in headings:
        raise ValueError("The Moodle assignment is graded on a scale. Set its grade type to Point, and export again.")
    columns = [get_column(body, index) for index in range(len(header))]
    date_indices = [index for index, cells in enumerate(columns) if header[index] and all(map(DATE.fullmatch, cells))]
    maximum_indices = [
        index
        for index in range(3, max(date_indices, default=0) - 1)
        if len(set(columns[index])) == 1 and parse_number(columns[index][0])
    ]
    if not maximum_indices:
        return None
    grade_index = headings.index("grade") if "grade" in headings else maximum_indices[-1] - 1
    status_index = headings.index("status") if "status" in headings else grade_index - 1
    modified_index = (
        headings.index("last modified (grade)") if "last modified (grade)" in headings else date_indices[-1]
    )
    name_stop = min(2, status_index)  # a blind worksheet has no names
    id_indices = [headings.index(heading) for heading in PUBLIC_ID_HEADINGS if heading in headings]
    students = [
        Student(
            IDENTIFIER.sub(r"\g<id>", row[0]),
            "".join(row[1:name_stop]),
            public_ids=tuple(filter(None, (row[index] for index in id_indices or range(2, status_index)))),
            notes=_parse_status(row[status_index], is_english=headings[0] == "identifier"),
            import_cells=(*row[:name_stop], row[modified_index]),
            existing_mark=parse_number(row[grade_index]),
            exclusion="locked in Moodle" if _is_locked(headings, row) else "",
        )
        for row in body
    ]
    import_header = [[*header[:name_stop], header[modified_index], header[grade_index]]]
    maximum_cell = body[0][grade_index + 1]
    return Roster(students, SYSTEM, import_header, parse_number(maximum_cell), "," in maximum_cell)


def _is_student_row(row: Row) -> bool:
    return bool(IDENTIFIER.fullmatch(row[0])) and sum(map(bool, row)) > 3 and any(map(DATE.fullmatch, row[1:]))


def _is_locked(headings: list[str], row: Row) -> bool:
    return ("grade can be changed", "no") in zip(headings, map(str.casefold, row), strict=True)


def _parse_status(status: str, is_english: bool) -> tuple[str, ...]:
    """The parts of `status` that tell of a draft or of lateness. In another language, those that hold a number."""
    pattern = r"^draft| late$" if is_english else r"\d"
    return tuple(part for part in status.split(" - ") if re.search(pattern, part.strip(), re.IGNORECASE))


def create_feedback_files(student_id: str, text: str) -> dict[str, bytes]:
    """The importer ignores the name before the id, so no student's name has to be made safe for it."""
    return {f"Participant_{student_id}_assignsubmission_file_feedback.txt": text.encode("utf-8-sig")}
