"""What a student gets back. It is made from that student's result alone, and omits the teacher's notes."""

import io
import zipfile
from collections.abc import Sequence

from sentlib_tools.assignments.assignment import Assignment
from sentlib_tools.classroom import canvas, moodle
from sentlib_tools.classroom.manual_marks import ADJUSTMENT, TOTAL
from sentlib_tools.classroom.matching import has_public_id
from sentlib_tools.classroom.results import StudentResult
from sentlib_tools.classroom.spreadsheets import format_number
from sentlib_tools.classroom.students import Roster
from sentlib_tools.grading.reports import escape_control_characters, wrap_indented


def format_feedback(result: StudentResult, assignment: Assignment) -> str:
    lines = [f"{assignment.title}: {_format_points(result.total, assignment.points)}", result.student.label]
    if result.grade:
        for item in assignment.items:
            verdict, mark = result.grade.verdicts[item.id], result.get_manual_mark(item.id)
            outcome = "marked by your teacher" if mark.points is not None else verdict.outcome
            lines += ["", f"{item.title}: {_format_points(result.item_points[item.id], item.points)} ({outcome})"]
            detail = "" if item.is_manual else _mask_foreign_id(verdict.detail, result)
            lines += [*wrap_indented(detail), *_format_comment(mark.comment)]
        if notes := [_mask_foreign_id(note, result) for note in result.grade.notes]:
            lines += ["", "Outside the checks:", *(line for note in notes for line in wrap_indented(note))]
    adjustment, total = map(result.get_manual_mark, (ADJUSTMENT, TOTAL))
    if total.points is not None:
        lines += ["", "Your teacher set the total."]
    elif adjustment.points:
        lines += ["", f"Adjustment: {adjustment.points:+g}"]
    elif adjustment.comment or total.comment:
        lines += ["", "On the whole assignment:"]
    lines += [*_format_comment(adjustment.comment), *_format_comment(total.comment)]
    return "\n".join(map(escape_control_characters, lines)) + "\n"


def _mask_foreign_id(text: str, result: StudentResult) -> str:
    """A copied notebook holds a classmate's id, which the grader's `text` may quote."""
    typed_id = result.graded_match.file.typed_id if result.graded_match else ""
    is_foreign = typed_id and result.student.public_ids and not has_public_id(result.student, typed_id)
    return text.replace(f"id `{typed_id}`", "id of someone else") if is_foreign else text


def _format_points(points: float | None, maximum: float) -> str:
    return "no mark yet" if points is None else f"{format_number(points)} of {format_number(maximum)}"


def _format_comment(comment: str) -> list[str]:
    return [line for part in f"Comment: {comment}".split("\n") for line in wrap_indented(part)] if comment else []


def build_archive(results: Sequence[StudentResult], assignment: Assignment, roster: Roster) -> bytes | None:
    """A zip file for Canvas or Moodle, with the feedback of each student who has a total. None if it would be empty."""
    files: dict[str, bytes] = {}
    for result in results:
        if result.total is None or result.student.exclusion:
            continue
        text = format_feedback(result, assignment)
        uploads = [upload for match in result.matches if (upload := match.own_upload)]
        if roster.system == moodle.SYSTEM or any(upload.system == moodle.SYSTEM for upload in uploads):
            files |= moodle.create_feedback_files(result.student.id, text)
        elif canvas_files := canvas.create_feedback_files(uploads, text):
            files |= canvas_files
        elif roster.system:
            result.notes.append("not in feedback.zip, since Canvas has no notebook to attach it to")
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, file_content in files.items():
            archive.writestr(escape_control_characters(name), file_content)
    return content.getvalue() if files else None
