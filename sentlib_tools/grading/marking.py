"""Grade one submission: an exercise counts only if its check is intact, ran, and said "right"."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from sentlib.data.catalogue import DataError
from sentlib.practice import syllabus
from sentlib_tools.assignments.scoring import HandoutMarker, load_marker
from sentlib_tools.assignments.submitted import find_item_ids, find_open_answer, find_present_ids
from sentlib_tools.grading import in_kernel, prerequisites
from sentlib_tools.grading.check_cells import Check, Step
from sentlib_tools.grading.grades import Grade, Settings, Verdict, create_ungraded
from sentlib_tools.grading.runner import CellResult, KernelStartError, run_cells
from sentlib_tools.grading.submission import Cell, Submission, UnreadableSubmissionError, read_submission

MAX_FATAL_CELL_COUNT = 3  # checks are not counted: there is only one for each exercise
SELF_CHECK_NOTE = (
    "This is a handout, judged by the checks that it carries: without hidden cases, points or open questions. "
    "A teacher marks it with --assignment."
)

type StepKey = tuple[Cell, int | str]  # a cell, and an index into its steps or the exercise id of a hidden call


def grade_submission(name: str, path: Path, settings: Settings) -> list[Grade]:
    """One grade for a handout. Otherwise one for `settings.lesson`, or if that is empty, for each lesson in `path`."""
    marker = load_marker(settings.assignment_path) if settings.assignment_path else None
    try:
        submission = read_submission(path)
        if marker:
            return [_grade_handout(name, submission, marker, settings)]
        if item_ids := find_item_ids(submission, "exercise"):
            return [_check_handout(name, submission, item_ids, settings)]
        return _grade_exercises(name, submission, settings)
    except UnreadableSubmissionError as error:
        if marker:
            return [Grade(name, "", {item.id: Verdict("not run") for item in marker.assignment.items}, str(error))]
        return [create_ungraded(name, settings.lesson, str(error))]
    except (KernelStartError, DataError) as error:
        return [Grade(name, settings.lesson, problem=str(error), is_graded=False)]


def _grade_exercises(name: str, submission: Submission, settings: Settings) -> list[Grade]:
    present_lessons = submission.find_lessons()
    lessons = [lesson for lesson in present_lessons if settings.lesson in ("", lesson)]
    if not lessons:
        lesson_suffix = f" of lesson {settings.lesson}" if settings.lesson else ""
        raise UnreadableSubmissionError(
            f"It holds no exercise{lesson_suffix}. Is it a lesson, or another notebook from exercises/?"
        )
    keys = [key for lesson in lessons for key in syllabus.load_exercises(lesson)]
    checks = {key: Check(in_kernel.format_call("judge_exercise", key)) for key in keys}
    verdicts, _, notes = _run_checks(submission, checks, lessons, prerequisites.extend_limits(settings, lessons))
    grades = [
        Grade(name, lesson, {key: verdicts[key] for key in syllabus.load_exercises(lesson)}, notes=list(notes))
        for lesson in lessons
    ]
    grades = [grade if grade.passed else _excuse_missing_extra(grade, [grade.lesson]) for grade in grades]
    if other_lessons := [lesson for lesson in present_lessons if lesson not in lessons]:
        grades[0].notes.append(f"It also holds exercises of lesson {', '.join(other_lessons)}, which was not set.")
    return grades


def _grade_handout(name: str, submission: Submission, marker: HandoutMarker, settings: Settings) -> Grade:
    assignment = marker.assignment
    if not {item.id for item in assignment.items} & find_present_ids(submission):
        raise UnreadableSubmissionError(f"It holds no item of {assignment.title}. Is it another notebook?")
    lessons = {item.id: item.lesson for item in assignment.items if item.lesson and item.exercise and not item.card}
    lesson_ids = sorted(set(lessons.values()))
    settings = replace(settings, private_paths=settings.private_paths + assignment.private_paths)
    settings = prerequisites.extend_limits(settings, lesson_ids, (item.exercise for item in assignment.items))
    public_verdicts, hidden_verdicts, notes = _run_checks(submission, marker.checks, lesson_ids, settings)
    grade = marker.create_grade(name, submission, settings.student_ids.get(name, ""), public_verdicts, hidden_verdicts)
    grade.notes += notes
    return _excuse_missing_extra(grade, [lesson for key, lesson in lessons.items() if not grade.verdicts[key].right])


def _check_handout(name: str, submission: Submission, item_ids: Sequence[str], settings: Settings) -> Grade:
    """Without the assignment file, only the checks that the handout carries can run."""
    lessons = sorted({key.partition(".")[0] for key in item_ids} & set(syllabus.get_lesson_numbers()))
    checks = {key: Check(in_kernel.format_call("judge_with_handout", key)) for key in item_ids}
    verdicts, _, notes = _run_checks(submission, checks, lessons, prerequisites.extend_limits(settings, lessons))
    blank_ids = [key for key in find_item_ids(submission, "question") if not find_open_answer(submission, key)]
    notes += [f"The open question {key} has no answer." for key in blank_ids]
    return Grade(name, "", verdicts, notes=[*notes, SELF_CHECK_NOTE])


def _excuse_missing_extra(grade: Grade, failed_lessons: Sequence[str]) -> Grade:
    if any(map(prerequisites.lacks_neural_extra, failed_lessons)):
        return Grade(grade.name, grade.lesson, problem=prerequisites.NEURAL_MESSAGE, is_graded=False)
    return grade


def _run_checks(
    submission: Submission, checks: Mapping[str, Check], lessons: Sequence[str], settings: Settings
) -> tuple[dict[str, Verdict], dict[str, Verdict], list[str]]:
    """The verdict of each check's call, that of each hidden call, and a note for each other cell that failed."""
    cells = {key: submission.find_check_cell(key, check.handout_source) for key, check in checks.items()}
    intact_cells = {key: cell for key, cell in cells.items() if isinstance(cell, Cell)}
    last_number = max((cell.number for cell in intact_cells.values()), default=0)
    steps: dict[StepKey, Step] = {
        (cell, index): step._replace(source=checks[step.exercise_id].call) if step.exercise_id else step
        for cell in submission.cells[:last_number]  # later cells cannot affect a verdict
        if cell.is_code and "skip" not in cell.markers
        for index, step in enumerate(cell.steps)
        if not step.exercise_id or cells.get(step.exercise_id) is cell
    }
    # These run last, so no code that has seen a hidden case can produce a note or a public verdict.
    hidden_keys = {key: (cell, key) for key, cell in intact_cells.items() if checks[key].hidden_call}
    hidden_steps: dict[StepKey, Step] = {hidden_keys[key]: Step(checks[key].hidden_call, key) for key in hidden_keys}
    results = _run_with_data(steps | hidden_steps, lessons, settings)
    check_results = {step.exercise_id: results.get(key) for key, step in steps.items()}
    notes: dict[Cell, str] = {}
    for (cell, index), step in steps.items():
        result = None if step.exercise_id else results.get((cell, index))
        if result and result.error and (result.is_fatal or "check_exception" not in cell.markers):
            notes.setdefault(cell, f"{cell} {result.error}.")
    verdicts = {}
    for key, check in cells.items():
        verdict = _get_verdict(key, check_results.get(key), notes) if isinstance(check, Cell) else check
        verdicts[key] = verdict._replace(answer=submission.find_answer_source(key, check))
    hidden_verdicts = {key: _get_verdict(key, results.get(step_key), {}) for key, step_key in hidden_keys.items()}
    return verdicts, hidden_verdicts, list(notes.values())


def _run_with_data(steps: dict[StepKey, Step], lessons: Sequence[str], settings: Settings) -> dict[StepKey, CellResult]:
    """Run the steps again for as long as they fail for want of data that the grader then fetches."""
    fetched_names: set[str] = set()
    while True:
        results = _run_steps(steps, lessons, settings)
        names = prerequisites.fetch_missing_data(result.error for result in results.values())
        if names <= fetched_names:
            return results
        fetched_names |= names


def _run_steps(steps: dict[StepKey, Step], lessons: Sequence[str], settings: Settings) -> dict[StepKey, CellResult]:
    """After a fatal step, run the other steps again in a new kernel."""
    results: dict[StepKey, CellResult] = {}
    fatal_keys: list[StepKey] = []
    while len(results) < len(steps) and sum(not steps[key].exercise_id for key in fatal_keys) < MAX_FATAL_CELL_COUNT:
        keys = [key for key in steps if key not in fatal_keys]
        sources = [steps[key].source for key in keys]
        new_results = dict(zip(keys, run_cells(sources, lessons, settings), strict=False))
        results |= new_results
        if not (new_fatal_keys := [key for key, result in new_results.items() if result.is_fatal]):
            break
        fatal_keys += new_fatal_keys
    return results


def _get_verdict(exercise_id: str, result: CellResult | None, notes: dict[Cell, str]) -> Verdict:
    if result is None:
        return Verdict("not run", f"The kernel was lost {MAX_FATAL_CELL_COUNT} times before this check.")
    if result.error or not result.verdict:
        outcome = "timed out" if result.timed_out else "crashed"
        return Verdict(outcome, f"Checking your answer {result.error or 'gave no verdict'}.")
    name = exercise_id.partition(".")[2]
    if result.verdict.detail == in_kernel.UNDEFINED_MESSAGE.format(name):
        definition = re.compile(rf"\bdef {name}\b|\b{name}\s*=")
        causes = [
            note for cell, note in notes.items() if cell.answer_id == exercise_id or definition.search(cell.source)
        ]
        return Verdict(result.verdict.outcome, " ".join([*causes, result.verdict.detail]))
    return result.verdict
