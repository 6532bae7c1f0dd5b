"""Which exercises the course has. An exercise's id is its lesson number and its name: "02.priors"."""

import json
from importlib import import_module

from sentlib.discovery import find_lessons
from sentlib.practice.exercise import Exercise

_handout_exercises: dict[str, Exercise] = {}


def get_lesson_numbers() -> list[str]:
    """The lessons that have exercises."""
    return list(find_lessons("checks.py"))


def load_exercises(lesson: str) -> dict[str, Exercise]:
    """The exercises of a lesson, in order, by id."""
    if lesson not in get_lesson_numbers():
        raise ValueError(f"Lesson {lesson!r} has no exercises. These do: {', '.join(get_lesson_numbers())}.")
    return {f"{lesson}.{e.name}": e for e in import_module(f"{find_lessons()[lesson].package}.checks").EXERCISES}


def register_exercise(exercise_id: str, exercise: Exercise) -> None:
    """Make a handout's `exercise` the one with this id in this process. Its solution is then withheld."""
    _handout_exercises[exercise_id] = exercise


def find_exercise(exercise_id: str) -> Exercise:
    return _handout_exercises.get(exercise_id) or find_course_exercise(exercise_id)


def find_course_exercise(exercise_id: str) -> Exercise:
    known = load_exercises(exercise_id.partition(".")[0])
    if exercise_id not in known:
        raise ValueError(f"There is no exercise {exercise_id!r}. This lesson has {', '.join(known)}.")
    return known[exercise_id]


def format_check_source(exercise_id: str) -> str:
    """The code of an exercise's check cell."""
    return f'check("{exercise_id}", {exercise_id.partition(".")[2]})'


def read_solution_source(exercise_id: str) -> str | None:
    """The code that solutions/ gives for an exercise, unless a handout assigns it."""
    if exercise_id in _handout_exercises:
        return None
    path = find_lessons()[exercise_id.partition(".")[0]].get_notebook_path("solutions")
    if path.exists():
        for cell in json.loads(path.read_text())["cells"]:
            if cell["metadata"].get("answer") == exercise_id:
                return "".join(cell["source"])
    return None
