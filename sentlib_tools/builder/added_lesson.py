"""Build a teacher's own lesson in a temporary directory and, only if that succeeds, add it to a copy of the course."""

import multiprocessing
import tempfile
import traceback
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from sentlib import labs
from sentlib.discovery import (
    BUILD_DIRECTORY,
    COURSE_LESSONS,
    LESSONS_PACKAGE,
    MANIFEST,
    Lesson,
    find_labs,
    find_lessons,
)
from sentlib.practice import cards, syllabus
from sentlib_tools.added_lessons import read_lesson_files, use_lesson_directories
from sentlib_tools.builder.execution import build_targets
from sentlib_tools.builder.source import Target, find_targets, parse_source
from sentlib_tools.course_copy import CopyReport, copy_course, validate_copy_directory


def add_lesson(source_directory: Path, copy_directory: Path) -> CopyReport:
    """Raises ValueError if the lesson has an error. `source_directory` is only read, unless it is in the copy."""
    source_directory = source_directory.resolve()
    _validate_directories(source_directory, copy_directory)
    with tempfile.TemporaryDirectory(prefix="sentlib-") as temporary_directory:
        staging_directory = Path(temporary_directory, LESSONS_PACKAGE, source_directory.name).resolve()
        for name, content in read_lesson_files(source_directory, BUILD_DIRECTORY).items():
            (staging_directory / name).parent.mkdir(parents=True, exist_ok=True)
            (staging_directory / name).write_bytes(content)
        with use_lesson_directories([staging_directory.parent, copy_directory / LESSONS_PACKAGE]):
            try:
                _build_lesson(next(item for item in find_lessons().values() if item.directory == staging_directory))
            except ValueError as error:
                message = str(error).replace(str(staging_directory), str(source_directory))
                raise ValueError(f"{message}\nThe lesson was not built, and {copy_directory} is unchanged.") from None
            return copy_course(copy_directory)


def _validate_directories(source_directory: Path, copy_directory: Path) -> None:
    validate_copy_directory(copy_directory)
    if not (source_directory / MANIFEST).is_file():
        raise ValueError(
            f'{source_directory} has no {MANIFEST}. Create it, with a line like: notebook = "50_my_lesson"'
        )
    if "." in source_directory.name:
        raise ValueError(f"Python cannot import {source_directory}, because its name has a dot. Rename it.")
    if copy_directory.resolve().is_relative_to(source_directory):
        raise ValueError(f"The copy {copy_directory} is inside {source_directory}. Name another copy with --output.")
    if source_directory.is_relative_to(COURSE_LESSONS):
        raise ValueError(f"{source_directory} is one of the course's lessons. Name it by its id, such as 02.")


def _build_lesson(lesson: Lesson) -> None:
    targets = [target for target in find_targets() if target.lesson == lesson]
    if not targets:
        raise ValueError(f"{lesson.directory} has neither lesson.md nor exercises.md.")
    # A new process imports the lesson's code, whatever this one has imported under the same name.
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        if error := pool.submit(_find_lesson_error, lesson).result():
            raise ValueError(error)
    for target, error in build_targets({target: target.path for target in targets}):
        if error:
            raise ValueError(f"{target} failed: {error}")


def _find_lesson_error(lesson: Lesson) -> str:
    """Load the lesson's cards, labs and checks. Return the error, with only the lesson's own frames, if one fails."""
    try:
        if lesson.id in cards.get_lesson_numbers():
            cards.load_lesson_cards(lesson.id)
        for lab in find_labs().values():
            if lab.lesson == lesson:
                getattr(labs, lab.name)
        _validate_exercises(lesson)
    except Exception as error:
        frames = [f for f in traceback.extract_tb(error.__traceback__) if f.filename.startswith(str(lesson.directory))]
        lines = [*traceback.format_list(frames), *traceback.format_exception_only(error)]
        return f"The lesson in {lesson.directory} has an error:\n{''.join(lines).rstrip()}"
    return ""


def _validate_exercises(lesson: Lesson) -> None:
    """The grader gives no points for an exercise that has no answer cell."""
    expected_ids = set(syllabus.load_exercises(lesson.id) if lesson.id in syllabus.get_lesson_numbers() else ())
    for target, tag in ((Target(lesson, "exercises"), "blank"), (Target(lesson, "solutions"), "solution")):
        cells = parse_source(target).cells if target in find_targets() else []
        if unmatched_ids := expected_ids ^ {cell.metadata["answer"] for cell in cells if "answer" in cell.metadata}:
            raise ValueError(
                f"{min(unmatched_ids)} needs both an entry in the EXERCISES of checks.py and a {tag} in exercises.md."
            )
