"""The check cell. It displays the result in JupyterLab, and raises under nbval unless the answer is right."""

import os
from pathlib import Path
from typing import Any

lazy import pandas as pd
lazy from IPython.display import display

from sentlib.paths import NO_SOLUTIONS
from sentlib.practice import progress, syllabus
from sentlib.practice.exercise import Result
from sentlib.practice.measured import Classification
from sentlib.views.html import Card, render


class UnsolvedError(AssertionError):
    """The answer to an exercise is not right."""

    def _render_traceback_(self) -> list[str]:
        return [str(self)]  # IPython's hook: the traceback would show only sentlib's frames


def check(exercise_id: str, answer: Any) -> None:
    """Judge an answer and show the result, with hints to open one at a time."""
    result = syllabus.find_exercise(exercise_id).judge(answer)
    if result.outcome != "right" and is_under_nbval():
        raise UnsolvedError(f"{exercise_id}: {format_result(result)}")  # nbval would pass a cell that only says "wrong"
    display(report_result(exercise_id, result))


def report_result(exercise_id: str, result: Result) -> Card:
    """Record `result` in the learner's progress, and return the card that shows it."""
    exercise = syllabus.find_exercise(exercise_id)
    solution = (
        None if result.outcome == "right" or _are_solutions_withheld() else syllabus.read_solution_source(exercise_id)
    )
    html = render("check.html", exercise=exercise, result=result, solution=solution)
    try:
        _record_result(exercise_id, result)
    except progress.ProgressError as error:
        html += render("not_saved.html", problem=str(error))
    return Card(html, f"{exercise_id}: {format_result(result)}")


def load_training_data(exercise_id: str) -> pd.DataFrame:
    """The rows that the check of a real-data exercise or a project passes as `train`."""
    exercise = syllabus.find_exercise(exercise_id)
    if not isinstance(exercise, Classification):
        raise ValueError(f"The exercise {exercise_id!r} has no training data.")
    return exercise.load_data()[0].reset_index(drop=True)


def _are_solutions_withheld() -> bool:
    """Whether the notebook is in a copy made by `sentlib init --no-solutions`."""
    return any((directory / NO_SOLUTIONS).exists() for directory in (Path.cwd(), *Path.cwd().parents))


def _record_result(exercise_id: str, result: Result) -> None:
    """Store `result`, unless the exercise was not attempted or the notebook is in solutions/."""
    store = progress.find_store()
    if store and result.outcome != "not attempted" and Path.cwd().resolve() != store.home / "solutions":
        store.add("exercise", exercise_id, result.outcome)
        if result.level:
            store.add("exercise", f"{exercise_id}/{result.level}", result.outcome)


def format_result(result: Result) -> str:
    mistake = f" {result.mistake.name}. {result.mistake.advice}" if result.mistake else ""
    inputs = f" The input was {' and '.join(f'`{line}`' for line in result.inputs)}." if result.inputs else ""
    return f"{result.outcome}. {result.detail}{mistake}{inputs}".strip()


def is_under_nbval() -> bool:
    """nbval starts its kernel while pytest is setting up an item named like `lesson.ipynb::Cell 0`."""
    return "::Cell " in os.environ.get("PYTEST_CURRENT_TEST", "")
