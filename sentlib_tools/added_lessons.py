"""The lessons that a teacher has added to a copy of the course: which ones a command loads, and their files."""

import contextlib
import os
import sys
from collections.abc import Iterator, Sequence
from importlib import import_module, reload
from pathlib import Path

from sentlib import discovery
lazy from sentlib_tools.course_archive import list_files
lazy from sentlib_tools.ownership import is_own_copy

MAX_LESSON_MEGABYTES = 50  # a copy's .github/course.zip holds the lesson, and GitHub refuses a file of 100 MB


def find_trusted_directories() -> list[Path]:
    """The added directories, except that of a copy which this user has not opened: it may be a submission."""
    directories = discovery.find_added_directories()
    if discovery.DIRECTORIES_VARIABLE in os.environ or not directories or is_own_copy(directories[0].parent):
        return directories
    print(
        f"sentlib: The lessons in {directories[0]} are not loaded, because that copy was made by someone else or was "
        f"moved. If you trust their code, run `sentlib init` on {directories[0].parent}.",
        file=sys.stderr,
    )
    return []


@contextlib.contextmanager
def use_lesson_directories(directories: Sequence[Path]) -> Iterator[None]:
    """Make `directories` the only added directories, in this process and in those that it starts."""
    previous_value = os.environ.get(discovery.DIRECTORIES_VARIABLE)
    try:
        _set_variable(os.pathsep.join(str(directory.resolve()) for directory in directories))
        yield
    finally:
        _set_variable(previous_value)


def read_added_files() -> dict[str, bytes]:
    """The content of each file of each added lesson, by its path in a copy."""
    return {
        f"{discovery.LESSONS_PACKAGE}/{lesson.directory.name}/{name}": content
        for lesson in discovery.find_lessons().values()
        if lesson.is_added
        for name, content in read_lesson_files(lesson.directory).items()
    }


def read_lesson_files(directory: Path, excluded_name: str = "") -> dict[str, bytes]:
    """The content of each file that `list_files` yields, by its relative name."""
    files, byte_count = {}, 0
    for name, path in list_files(directory, excluded_name):
        if (byte_count := byte_count + path.stat().st_size) > MAX_LESSON_MEGABYTES * 10**6:
            raise ValueError(f"The lesson in {directory} is larger than the limit of {MAX_LESSON_MEGABYTES} MB.")
        files[name] = path.read_bytes()
    return dict(sorted(files.items()))


def _set_variable(value: str | None) -> None:
    if value is None:
        os.environ.pop(discovery.DIRECTORIES_VARIABLE, None)
    else:
        os.environ[discovery.DIRECTORIES_VARIABLE] = value
    discovery.clear_caches()
    if value is not None:
        reload(import_module(discovery.LESSONS_PACKAGE))  # it sets its `__path__` on import
