"""The exercises and cards behind the first part of an id: a lesson, or a directory beside the assignment file."""

import secrets
import sys
import traceback
from collections.abc import Mapping
from dataclasses import dataclass, field
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path

from sentlib.discovery import MANIFEST, find_lessons
from sentlib.practice import syllabus
from sentlib.practice.card_exercise import OWN_CARDS
from sentlib.practice.cards import CARDS_FILE, Card, read_cards
from sentlib.practice.exercise import Exercise
from sentlib_tools.assignments.settings_table import format_suggestion

CHECKS_FILE = "checks.py"
PUBLIC_FILES = (MANIFEST, "style.css")


@dataclass(frozen=True, eq=False)
class ExerciseSet:
    prefix: str
    directory: Path
    is_own: bool  # students may not have it: a directory of the teacher's, or a lesson that the teacher added
    exercises: Mapping[str, Exercise] = field(repr=False)  # by id
    cards: Mapping[str, Card] = field(repr=False)

    @property
    def private_paths(self) -> list[Path]:
        """All of a teacher's directory, except what every kernel reads if it is a lesson."""
        return [path for path in self.directory.iterdir() if self.is_own and path.name not in PUBLIC_FILES]


def load_exercise_set(prefix: str, base_directory: Path) -> ExerciseSet:
    """The lesson with the id `prefix`, or else the directory of that name in `base_directory`."""
    lessons = find_lessons(CHECKS_FILE) | find_lessons(CARDS_FILE)
    paths = (path for name in (CHECKS_FILE, CARDS_FILE) for path in base_directory.glob(f"*/{name}"))
    directories = {path.parent.name: path.parent.resolve() for path in paths}
    directories |= {lesson_id: lesson.directory for lesson_id, lesson in lessons.items()}
    if prefix not in directories:
        raise ValueError(
            f"{prefix!r} is neither a lesson nor a directory with a {CHECKS_FILE} or {CARDS_FILE} beside this file. "
            + format_suggestion(prefix.zfill(2), sorted(directories))
        )
    directory = directories[prefix]
    cards = read_cards(directory / CARDS_FILE, prefix) if (directory / CARDS_FILE).is_file() else {}
    exercises: Mapping[str, Exercise] = {}
    if (path := directory / CHECKS_FILE).is_file():
        exercises = syllabus.load_exercises(prefix) if prefix in lessons else _import_exercises(path, prefix, cards)
    return ExerciseSet(prefix, directory, prefix not in lessons or lessons[prefix].is_added, exercises, cards)


def _import_exercises(path: Path, prefix: str, cards: Mapping[str, Card]) -> dict[str, Exercise]:
    """Run `path` as a new package, so that it can import its siblings relatively. No cached bytecode is used."""
    name = f"own_checks_{secrets.token_hex(4)}"
    spec = spec_from_file_location(name, path, submodule_search_locations=[str(path.parent)])
    assert spec
    sys.modules[name] = module = module_from_spec(spec)
    try:
        with OWN_CARDS.set(cards):
            exec(compile(path.read_bytes(), path, "exec"), vars(module))
        return {f"{prefix}.{exercise.name}": exercise for exercise in module.EXERCISES}
    except Exception as error:
        lines = [frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == str(path)]
        location = f", line {lines[-1]}," if lines else ""
        cause = f"{type(error).__name__}: {error}".replace(name, path.stem)
        raise ValueError(f"{path}{location} gives no list EXERCISES: {cause}") from error
