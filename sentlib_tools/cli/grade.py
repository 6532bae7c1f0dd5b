"""`sentlib grade`."""

import argparse
import contextlib
import dataclasses
import os
import sys
from collections.abc import Callable
from pathlib import Path
lazy import tempfile

from sentlib_tools.grading.grades import Grade, Settings, create_ungraded
lazy from sentlib.practice.syllabus import get_lesson_numbers
lazy from sentlib_tools.assignments.assignment import load_assignment
lazy from sentlib_tools.classroom import workflow
lazy from sentlib_tools.classroom.roster import read_roster
lazy from sentlib_tools.course_copy import find_untouched_exercises
lazy from sentlib_tools.grading import pool, report_files, reports, sandbox, submission_search
lazy from sentlib_tools.grading.archives import Entry
lazy from sentlib_tools.ownership import is_own_notebook

DESCRIPTION = """Grade exercise notebooks with nbval, and exit with 0 only if every exercise is right.
With --assignment, mark a class's download from Canvas or Moodle, and exit with 0 only if every student has a mark.
The submitted code runs in a sandbox, with no network and no access to your files.
The solutions are public, so a pass does not show who did the work."""
INTERRUPTED_MESSAGE = "Grading was interrupted before this notebook had a grade."


def add_commands(add_parser: Callable[..., argparse.ArgumentParser]) -> None:
    parser = add_parser(
        "grade", help="grade exercise notebooks, or directories or archives of them", description=DESCRIPTION
    )
    add_argument = parser.add_argument
    add_argument("paths", type=Path, metavar="PATH", nargs="+", help="a notebook, or a directory or archive to search")
    add_argument("--assignment", type=Path, metavar="FILE.toml", help="the file that `sentlib assign` was given")
    add_argument(
        "--roster",
        type=Path,
        metavar="FILE.csv",
        help="Canvas's gradebook export, Moodle's grading worksheet, or a table with id and name columns",
    )
    add_argument(
        "--column", metavar="TITLE", help="the assignment in a Canvas export (default: the assignment's title)"
    )
    add_argument(
        "--report",
        type=Path,
        metavar="DIR",
        help="write the gradebook and the feedback there (default with --assignment: FILE-marks)",
    )
    add_argument("--lesson", metavar="NN", help="the lesson that was set (default: those that each notebook holds)")
    add_argument(
        "--timeout",
        type=float,
        default=Settings.timeout_seconds,
        metavar="SECONDS",
        help="time limit for each cell (default: %(default)s)",
    )
    add_argument(
        "--memory",
        type=int,
        default=Settings.memory_megabytes,
        metavar="MB",
        help="memory limit for each notebook (default: %(default)s)",
    )
    add_argument(
        "--jobs",
        type=int,
        default=os.process_cpu_count(),
        metavar="N",
        help="notebooks to run at once (default: one per core)",
    )
    add_argument("--skip-untouched", action="store_true", help="leave out exercise notebooks that nobody has typed in")
    add_argument(
        "--unconfined", action="store_true", help="run the code with no sandbox, and with all your permissions"
    )
    parser.set_defaults(run=run_grading)


def run_grading(options: argparse.Namespace) -> int:
    if not (options.timeout > 0 and options.memory > 0 and options.jobs > 0):
        values = f"{options.timeout:g}, {options.memory} and {options.jobs}"
        raise ValueError(f"--timeout, --memory and --jobs must be above 0, but they are {values}.")
    if options.assignment and options.lesson:
        raise ValueError("--lesson cannot be used with --assignment, which says what was set.")
    if (options.roster and not options.assignment) or (options.column and not options.roster):
        raise ValueError("--roster needs --assignment, and --column needs --roster.")
    with tempfile.TemporaryDirectory(prefix="sentlib-", ignore_cleanup_errors=True) as extraction_directory:
        return (_grade_assignment if options.assignment else _grade_lessons)(options, Path(extraction_directory))


def _grade_lessons(options: argparse.Namespace, extraction_directory: Path) -> int:
    lesson = _parse_lesson(options.lesson) if options.lesson else ""
    submissions = _list_submissions(options, lesson, extraction_directory)
    grades, is_interrupted = _run_notebooks(submissions, options, Settings(lesson), extraction_directory)
    _report_grades(grades, options.report, options.timeout)
    return 130 if is_interrupted else int(not all(grade.passed for grade in grades))


def _grade_assignment(options: argparse.Namespace, extraction_directory: Path) -> int:
    assignment = load_assignment(options.assignment)
    roster = read_roster(options.roster, options.column or assignment.title) if options.roster else None
    options.report = options.report or options.assignment.with_name(f"{options.assignment.stem}-marks")
    submissions = _list_submissions(options, "", extraction_directory)
    download = workflow.match_download(submissions, assignment, roster, options.report)
    student_ids = {name: decision.grading_id for name, decision in download.id_decisions.items()}
    matched = {name: submissions[name] for name in student_ids}
    settings = Settings(assignment_path=options.assignment.resolve(), student_ids=student_ids)
    grades, is_interrupted = _run_notebooks(matched, options, settings, extraction_directory)
    summary, is_complete = workflow.report_class(download, {grade.name: grade for grade in grades})
    print(summary)
    return 130 if is_interrupted else int(not is_complete)


def _run_notebooks(
    submissions: dict[str, Entry], options: argparse.Namespace, settings: Settings, extraction_directory: Path
) -> tuple[list[Grade], bool]:
    """The grades, and whether Ctrl+C left some unfinished. Raises KeyboardInterrupt if it left all unfinished."""
    notebooks = {name: entry.path for name, entry in submissions.items() if entry.path}
    private_paths = (*options.paths, options.report, options.roster, extraction_directory)
    settings = dataclasses.replace(
        settings,
        timeout_seconds=options.timeout,
        memory_megabytes=options.memory,
        is_confined=not options.unconfined and _require_sandbox(notebooks),
        private_paths=tuple(path.resolve() for path in private_paths if path),
    )
    if options.report:
        options.report.mkdir(parents=True, exist_ok=True)  # fail before grading starts, not after it
    finished = {
        name: [create_ungraded(name, settings.lesson, entry.problem)]
        for name, entry in submissions.items()
        if entry.problem
    }
    if notebooks:
        with (
            contextlib.suppress(KeyboardInterrupt),
            contextlib.closing(pool.grade_all(notebooks, settings, options.jobs)) as results,
        ):
            finished.update(results)
    unfinished = {
        name: [Grade(name, settings.lesson, problem=INTERRUPTED_MESSAGE, is_graded=False)]
        for name in submissions.keys() - finished
    }
    if unfinished:
        print(f"Interrupted, with {len(unfinished)} of {len(notebooks)} notebooks not graded.", file=sys.stderr)
        if len(unfinished) == len(notebooks):
            raise KeyboardInterrupt
    return [grade for name in submissions for grade in finished.get(name) or unfinished[name]], bool(unfinished)


def _require_sandbox(notebooks: dict[str, Path]) -> bool:
    """Whether there is a sandbox. If not, raises ValueError unless all of `notebooks` are the user's own."""
    error = sandbox.find_sandbox_error()
    if error and (others := [name for name, path in notebooks.items() if not is_own_notebook(path)]):
        raise ValueError(
            f"No sandbox is available ({error}), and {reports.escape_control_characters(others[0])} "
            "is not in a copy of the course that you made. Nothing was run. "
            "Use --unconfined to run it with all your permissions, "
            "preferably in a container or a virtual machine."
        )
    return not error


def _report_grades(grades: list[Grade], report_directory: Path | None, timeout_seconds: float) -> None:
    try:
        if report_directory:  # first, so that a closed standard output cannot prevent it
            backup_directory = report_files.write_reports(report_directory, grades, timeout_seconds)
    finally:
        is_one_notebook = len({grade.name for grade in grades}) == 1
        print(
            "\n\n".join(map(reports.format_feedback, grades)) if is_one_notebook else reports.format_table(grades),
            end="\n\n",
        )
        print(reports.format_totals(grades, timeout_seconds))
        if missed := reports.format_most_missed(grades):
            print(missed)
    if report_directory:
        print(f"The gradebook and the feedback are in {report_directory}.")
        if backup_directory:
            print(f"The earlier reports were moved to {backup_directory}.")


def _parse_lesson(number: str) -> str:
    if (lesson := number.zfill(2)) not in get_lesson_numbers():
        raise ValueError(f"--lesson must be one of {', '.join(get_lesson_numbers())}, but it is {number!r}.")
    return lesson


def _list_submissions(options: argparse.Namespace, lesson: str, extraction_directory: Path) -> dict[str, Entry]:
    submissions = submission_search.find_submissions(options.paths, lesson, extraction_directory, options.report)
    for name, entry in list(submissions.items()):
        if not (entry.path or entry.problem):
            print(f"Not a notebook, so not graded: {reports.escape_control_characters(name)}", file=sys.stderr)
            del submissions[name]
    if not options.skip_untouched:
        return submissions
    untouched = find_untouched_exercises(entry.path for entry in submissions.values() if entry.path)
    print(f"Untouched, so left out: {len(untouched)} of {len(submissions)}.\n")
    return {name: entry for name, entry in submissions.items() if entry.path not in untouched}
