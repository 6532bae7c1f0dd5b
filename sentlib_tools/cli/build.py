"""`sentlib build`."""

import argparse
from collections.abc import Callable
from pathlib import Path

from sentlib.discovery import MANIFEST, find_lessons
from sentlib.paths import COURSE, find_course_copy
from sentlib_tools.cli.start import DEFAULT_COPY, print_copy_report
lazy from sentlib_tools.builder.added_lesson import add_lesson
lazy from sentlib_tools.builder.execution import build_lessons


def add_commands(add_parser: Callable[..., argparse.ArgumentParser]) -> None:
    parser = add_parser("build", help="run the lessons' sources and write their notebooks")
    parser.add_argument(
        "lessons",
        metavar="LESSON",
        nargs="*",
        help="an id such as 02 or glossary, or the directory of your own lesson (default: all the course's lessons)",
    )
    parser.add_argument(
        "--output",
        type=Path,
        metavar="DIR",
        help=f"for your own lesson, the copy to add it to (default: the copy that you are in, or {DEFAULT_COPY}); "
        "for the course's, where to write the notebooks (default: beside the sources; for a wheel, ./build)",
    )
    parser.set_defaults(run=run_build)


def run_build(options: argparse.Namespace) -> int:
    directories = {argument: _find_lesson_directory(argument) for argument in options.lessons}
    for directory in filter(None, directories.values()):
        copy_directory = options.output or _find_default_copy(directory)
        print_copy_report(copy_directory, add_lesson(directory, copy_directory))
        print(f"Built {directory}. To include it, run `sentlib present`, `site` and `grade` inside {copy_directory}.")
    lesson_ids = [argument.zfill(2) for argument, directory in directories.items() if not directory]
    if directories and not lesson_ids:
        return 0
    return 0 if build_lessons(lesson_ids, options.output) else 1


def _find_lesson_directory(argument: str) -> Path | None:
    """The directory of the teacher's lesson that `argument` names, or None for one of the course's lessons."""
    path = Path(argument)
    if (path / MANIFEST).is_file():  # first, since `find_lessons` fails if an earlier build of it is invalid
        return path
    if lesson := find_lessons().get(argument.zfill(2)):
        return lesson.directory if lesson.is_added else None
    if not path.is_dir():
        raise ValueError(f"{argument!r} is neither a directory nor one of the lessons {', '.join(find_lessons())}.")
    return path


def _find_default_copy(lesson_directory: Path) -> Path:
    copies = (find_course_copy(start) for start in (lesson_directory, Path.cwd()))
    return next((copy for copy in copies if copy not in (None, COURSE)), None) or DEFAULT_COPY
