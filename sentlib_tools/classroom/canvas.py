"""Canvas's file formats, as these files of instructure/canvas-lms define them.

lib/content_zipper.rb       The download holds the latest attempt only, as NAME[_LATE]_USERID_ATTACHMENTID_FILE. A text
                            entry ends with _text.html, and a URL with _link.html.
lib/gradebook_exporter.rb   The export has Student (or LastName and FirstName), ID, SIS columns and Section, then a
                            "TITLE (ID)" for each assignment. A posting-policy row may precede Points Possible.
lib/gradebook_importer.rb   The import needs the same leading columns, and matches by ID. It compares an empty cell with
                            the existing mark as a change, so a student with no mark must have no row.
app/models/assignment.rb    infer_comment_context_from_filename attaches a re-uploaded file to the submission that the
                            first two numbers of its name identify, under the name of the student's own file.
"""

import io
import re
import textwrap
import zipfile
from collections.abc import Sequence

lazy import nbformat

from sentlib.data.source_table import Row
from sentlib_tools.classroom.spreadsheets import format_number, normalize_heading, parse_number
from sentlib_tools.classroom.students import Roster, Student, Upload

SYSTEM = "Canvas"
# An anonymous assignment has anon_CODE in place of the name and the id, and identifies nobody.
UPLOAD_NAME = re.compile(
    r"(?!(?:LATE_)?anon_)(?P<name>\w*?)_(?P<late>(?:LATE|late)_)?(?P<id>\d+)_(?:\d+_.+|text\.html|link\.html)"
)
ASSIGNMENT_HEADING = re.compile(r"(?P<title>.*) \((?P<id>\d+)\)")
PUBLIC_ID_HEADINGS = ("sis user id", "sis login id", "integration id")
TEST_STUDENT_LOGIN = re.compile(r"[0-9a-f]{40}")  # Student View's account has a SHA-1 digest as its login
EXCLUSIONS = {"EX": "excused in Canvas", "N/A": "not assigned in Canvas"}


def parse_upload_name(file_name: str) -> Upload | None:
    match = UPLOAD_NAME.fullmatch(file_name)
    return match and Upload(SYSTEM, file_name, match["id"], match["name"], bool(match["late"]))


def parse_export(rows: Sequence[Row], column: str) -> Roster | None:
    """The roster in a gradebook export, or None for other `rows`. `column` is an assignment's title, heading or id."""
    header_index = next((index for index, row in enumerate(rows) if _is_header(row)), None)
    if header_index is None:
        return None
    header, *body = rows[header_index:]
    headings = list(map(normalize_heading, header))
    id_index, leading_count = headings.index("id"), headings.index("section") + 1
    mark_index = _find_assignment_column(header, column)
    maximum_cell = next((row[mark_index] for row in body if "points possible" in row[0].casefold()), "")
    students = []
    for row in body:
        if row[id_index]:
            cells = dict(zip(headings[:leading_count], row, strict=False))
            students.append(
                Student(
                    row[id_index],
                    ", ".join(filter(None, row[:id_index])),
                    public_ids=tuple(filter(None, map(cells.get, PUBLIC_ID_HEADINGS))),
                    import_cells=tuple(row[:leading_count]),
                    existing_mark=parse_number(row[mark_index]),
                    exclusion=EXCLUSIONS.get(row[mark_index].upper(), ""),
                    is_test_account=bool(TEST_STUDENT_LOGIN.fullmatch(cells.get("sis login id", ""))),
                )
            )
    maximum_mark = parse_number(maximum_cell)
    import_header = [
        [*header[:leading_count], header[mark_index]],
        ["    Points Possible", *[""] * (leading_count - 1), format_number(maximum_mark)],
    ]
    return Roster(students, SYSTEM, import_header, maximum_mark or None, "," in maximum_cell)


def _is_header(row: Row) -> bool:
    headings = list(map(normalize_heading, row))
    has_names = headings[:2] == ["student", "id"] or headings[:3] == ["lastname", "firstname", "id"]
    return has_names and {"sis login id", "section"} <= set(headings)


def _find_assignment_column(header: Row, column: str) -> int:
    matches = {index: match for index, cell in enumerate(header) if (match := ASSIGNMENT_HEADING.fullmatch(cell))}
    indices = [
        index
        for index, match in matches.items()
        if normalize_heading(column) in map(normalize_heading, match.group(0, "title", "id"))
    ]
    if len(indices) != 1:
        choices = ", ".join(repr(header[index]) for index in indices or matches) or "none"
        raise ValueError(
            f"{len(indices)} assignments in the Canvas export are called {column!r}. "
            f"Export the gradebook again, or choose with --column. The assignments are: {choices}."
        )
    return indices[0]


def create_feedback_files(uploads: Sequence[Upload], text: str) -> dict[str, bytes]:
    """`text` in the format of one of a student's `uploads`, since Canvas gives the feedback that file's name."""
    cell = nbformat.v4.new_markdown_cell(textwrap.indent(text, "    "), id="feedback")  # rendered verbatim
    archive_content = io.BytesIO()
    with zipfile.ZipFile(archive_content, "w") as archive:
        archive.writestr("feedback.txt", text)
    contents = {
        ".ipynb": nbformat.writes(nbformat.v4.new_notebook(cells=[cell])).encode(),
        ".zip": archive_content.getvalue(),
    }
    for suffix, content in contents.items():
        for upload in uploads:
            if upload.file_name.lower().endswith(suffix):
                return {upload.file_name: content}
    return {}
