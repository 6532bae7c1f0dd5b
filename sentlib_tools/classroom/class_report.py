"""The reports of an assignment that are for the teacher: the gradebook, the import file, and the summary."""

from collections.abc import Mapping, Sequence

from sentlib_tools.assignments.assignment import Assignment
from sentlib_tools.classroom.class_page import render_page
from sentlib_tools.classroom.manual_marks import ADJUSTMENT, RowKey
from sentlib_tools.classroom.results import StudentResult
from sentlib_tools.classroom.spreadsheets import BYTE_ORDER_MARK, flatten_text, format_csv, format_number
from sentlib_tools.classroom.students import Roster
from sentlib_tools.grading.reports import escape_control_characters


def format_gradebook(results: Sequence[StudentResult], assignment: Assignment, delimiter: str) -> str:
    item_ids = [item.id for item in assignment.items]
    rows = [["id", "name", "points", "out_of", *item_ids, "adjustment", "notes", "submission"]]
    for result in results:
        item_points = map(result.item_points.get, item_ids)
        numbers = (result.total, assignment.points, *item_points, result.get_manual_mark(ADJUSTMENT).points)
        texts = ("; ".join(result.notes), result.graded_match.file.name if result.graded_match else "")
        rows.append(
            [
                *map(flatten_text, (result.student.id, result.student.name)),
                *(format_number(number, delimiter) for number in numbers),
                *map(flatten_text, texts),
            ]
        )
    return BYTE_ORDER_MARK + format_csv(rows, delimiter)


def format_import_file(results: Sequence[StudentResult], roster: Roster) -> str | None:
    """A row for each mark that can be imported, or None if there is none. Other students' marks stay as they are."""
    rows = [
        [*result.student.import_cells, format_number(result.import_mark)]
        for result in results
        if result.import_mark is not None
    ]
    return format_csv([*roster.import_header, *rows]) if rows else None


def render_answers_page(
    results: Sequence[StudentResult], assignment: Assignment, row_numbers: Mapping[RowKey, int]
) -> str:
    """The answers to each open question, in the order of their rows in marks.csv."""
    questions = []
    for item in (item for item in assignment.items if item.is_manual):
        answers = [
            (row_numbers[item.id, result.student], result.student.label, result.grade.verdicts[item.id].answer)
            for result in results
            if result.grade
        ]
        questions.append((item, sorted(answers)))
    return render_page("answers.html", title=assignment.title, questions=questions)


def format_table(results: Sequence[StudentResult], assignment: Assignment) -> str:
    rows = [("Student", f"Of {format_number(assignment.points)}", "Notes")]
    rows += [(each.student.label, format_number(each.total) or "-", "; ".join(each.notes)) for each in results]
    cells = [list(map(escape_control_characters, row)) for row in rows]
    width = max(len(label) for label, _, _ in cells)
    return "\n".join(f"{label:<{width}}  {total:>6}  {notes}".rstrip() for label, total, notes in cells)
