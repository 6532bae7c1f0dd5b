"""The steps of grading an assignment: match the files before the notebooks run, and write the reports afterwards."""

import contextlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from sentlib.views.plurals import format_count
from sentlib_tools.assignments.assignment import Assignment
from sentlib_tools.assignments.submitted import read_student_id
from sentlib_tools.classroom import canvas, class_report, feedback, file_choices, manual_marks, matching, results
from sentlib_tools.classroom.class_page import render_class_page
from sentlib_tools.classroom.manual_marks import StudentWork
from sentlib_tools.classroom.matching import Match, SubmittedFile
from sentlib_tools.classroom.results import StudentResult
from sentlib_tools.classroom.spreadsheets import Sheet, format_number, read_sheet
from sentlib_tools.classroom.students import Roster
from sentlib_tools.classroom.typed_ids import IdDecision, resolve_typed_ids
from sentlib_tools.grading import report_files
from sentlib_tools.grading.archives import Entry
from sentlib_tools.grading.grades import Grade
from sentlib_tools.grading.report_files import FILES_NAME, MARKS_NAME
from sentlib_tools.grading.reports import escape_control_characters

MAX_FINGERPRINT_BYTES = 10**7


@dataclass(frozen=True)
class ClassDownload:
    """The files of a download, each with its student."""

    assignment: Assignment
    roster: Roster
    matches: Sequence[Match]
    id_decisions: Mapping[str, IdDecision]  # by file name
    report_directory: Path

    def read_sheet(self, name: str) -> Sheet:
        return _read_sheet(self.report_directory / name, self.roster)


def _read_sheet(path: Path, roster: Roster) -> Sheet:
    columns = manual_marks.COLUMNS if path.name == MARKS_NAME else file_choices.COLUMNS
    return read_sheet(path, columns, default_delimiter=";" if roster.has_decimal_comma else ",")


def match_download(
    entries: Mapping[str, Entry], assignment: Assignment, roster: Roster | None, report_directory: Path
) -> ClassDownload:
    """Raises ValueError for an error in the teacher's sheets, before any time is spent on grading."""
    files = [_read_file(name, entry) for name, entry in entries.items()]
    if roster:
        matches = [matching.match_file(file, roster, assignment.path.stem) for file in files]
    else:
        roster = matching.infer_roster(files)
        matches = [matching.match_by_origin(file, roster) for file in files]
    matches = file_choices.apply_choices(matches, _read_sheet(report_directory / FILES_NAME, roster), roster)
    manual_marks.index_rows(_read_sheet(report_directory / MARKS_NAME, roster), assignment, roster)
    return ClassDownload(assignment, roster, matches, resolve_typed_ids(matches, roster), report_directory)


def _read_file(name: str, entry: Entry) -> SubmittedFile:
    content = b""
    if entry.path:
        with contextlib.suppress(OSError), entry.path.open("rb") as file:  # the grader reports an unreadable file
            content = file.read(MAX_FINGERPRINT_BYTES)
    typed_id = read_student_id(entry.path) if entry.path else ""
    return SubmittedFile(name, entry.path, typed_id, manual_marks.compute_fingerprint(content))


def report_class(download: ClassDownload, grades: Mapping[str, Grade]) -> tuple[str, bool]:
    """Write the reports and update the sheets. Return a summary, and whether nothing is left for the teacher to do."""
    assignment, roster = download.assignment, download.roster
    class_results = _select_work(download, grades)
    sheet = download.read_sheet(MARKS_NAME)  # again, since the teacher may have saved it during grading
    work_by_student = {
        result.student: StudentWork(
            result.grade, result.manual_item_ids, [match.file.fingerprint for match in result.matches]
        )
        for result in class_results
    }
    manual_marks.update_sheet(sheet, assignment, roster, work_by_student)
    row_numbers = manual_marks.index_rows(sheet, assignment, roster)
    marks = manual_marks.collect_marks(sheet, row_numbers)
    for result in class_results:
        result.manual_marks = marks.get(result.student, {})
        results.compute_total(result, assignment)
        results.compute_import_mark(result, assignment, roster, allows_extra_credit=roster.system == canvas.SYSTEM)

    unmatched = {match: match.problem for match in download.matches if not match.student}
    repeated = {
        match: f"{result.student.label} has several notebooks. Give the id beside the one that counts."
        for result in class_results
        for match in result.competing_matches
    }
    file_choices.update_sheet(download.read_sheet(FILES_NAME), unmatched | repeated)

    files = _render_files(download, class_results, row_numbers)
    backup_directory = report_files.replace_reports(
        download.report_directory, files, report_files.ASSIGNMENT_REPORT_NAMES
    )
    pending_count = sum(_is_pending(result, roster) for result in class_results)
    lines = [f"Unmatched: {match.file.name}. {problem}" for match, problem in unmatched.items()]
    if unused_rows := manual_marks.find_unused_rows(sheet, row_numbers):
        lines.append(f"Not used, as the student or question is gone: {MARKS_NAME}, rows {unused_rows}.")
    lines += _list_next_steps(download, class_results, pending_count, len(unmatched | repeated), files)
    if backup_directory:
        lines.append(f"The earlier reports were moved to {backup_directory}.")
    summary = "\n".join(
        [class_report.format_table(class_results, assignment), "", *map(escape_control_characters, lines)]
    )
    return summary, not (pending_count or unmatched)


def _select_work(download: ClassDownload, grades: Mapping[str, Grade]) -> list[StudentResult]:
    class_results = []
    for student in download.roster.students:
        matches = [match for match in download.matches if match.student is student]
        if matches or not (student.is_test_account or download.roster.is_inferred):
            class_results.append(result := results.select_work(student, matches, grades))
            results.review_notebook(result, download.assignment, download.id_decisions)
    return class_results


def _is_pending(result: StudentResult, roster: Roster) -> bool:
    return not result.student.exclusion and (result.import_mark if roster.system else result.total) is None


def _render_files(
    download: ClassDownload, class_results: Sequence[StudentResult], row_numbers: Mapping[manual_marks.RowKey, int]
) -> dict[str, str | bytes]:
    assignment, roster = download.assignment, download.roster
    files: dict[str, str | bytes | None] = {
        "feedback.zip": feedback.build_archive(class_results, assignment, roster),  # first, since it adds notes
        "gradebook.csv": class_report.format_gradebook(
            class_results, assignment, download.read_sheet(MARKS_NAME).delimiter
        ),
        "import.csv": class_report.format_import_file(class_results, roster),
        "class.html": render_class_page(class_results, assignment),
    }
    if any(item.is_manual for item in assignment.items):
        files["answers.html"] = class_report.render_answers_page(class_results, assignment, row_numbers)
    files |= report_files.name_feedback_files(
        ([result.student.label], feedback.format_feedback(result, assignment))
        for result in class_results
        if result.grade or result.total is not None
    )
    return {name: content for name, content in files.items() if content is not None}


def _list_next_steps(
    download: ClassDownload,
    class_results: Sequence[StudentResult],
    pending_count: int,
    file_count: int,
    files: Mapping[str, object],
) -> list[str]:
    directory, roster, points = download.report_directory, download.roster, download.assignment.points
    lines = []
    if file_count:
        lines.append(f"Unmatched or repeated: {format_count(file_count, 'file')}. Decide in {directory / FILES_NAME}.")
    if pending_count:
        students = format_count(pending_count, "student")
        lines.append(f"No mark yet for {students}: fill in {directory / MARKS_NAME}, then run this command again.")
    if "import.csv" in files:
        marks = format_count(sum(result.import_mark is not None for result in class_results), "mark")
        scale = f"from {format_number(points)} to {format_number(roster.maximum_mark)} points"
        scaling = f", scaled {scale}" if roster.maximum_mark not in (None, points) else ""
        lines.append(f"Upload {directory / 'import.csv'} to {roster.system}. It has {marks}{scaling}.")
    if "feedback.zip" in files:
        lines.append(f"Upload {directory / 'feedback.zip'} to return the feedback.")
    return [*lines, f"The gradebook, the feedback and class.html are in {directory}."]
