"""The archive from which a copy's grading workflow installs the course, which it cannot get from a package index.

A copy without solutions has this archive too, so solutions/ and the lessons' Markdown sources stay out of it.
"""

import io
import zipfile
from collections.abc import Iterator
from pathlib import Path

from sentlib.discovery import BUILD_DIRECTORY, COURSE_LESSONS, LESSONS_PACKAGE, find_lessons, find_notebooks
from sentlib.paths import COURSE, PACKAGE

ROOT_FILES = ("pyproject.toml", "requirements.txt", "README.md", "LICENSE")


def list_files(directory: Path, excluded_name: str = "") -> Iterator[tuple[str, Path]]:
    """Yield each file's relative name and its path, except hidden files, bytecode and the entry `excluded_name`."""
    for parent, directory_names, file_names in directory.walk():
        prefix = "" if parent == directory else f"{parent.relative_to(directory).as_posix()}/"
        for names in (directory_names, file_names):
            names[:] = [n for n in names if not n.startswith((".", "__pycache__")) and prefix + n != excluded_name]
        yield from ((prefix + name, path) for name in file_names if (path := parent / name).is_file())


def build_course_archive() -> bytes:
    """A reproducible zip archive: it has no timestamps, and no compression, which git applies itself."""
    files = {name: COURSE / name for name in ROOT_FILES if (COURSE / name).is_file()}
    files |= {f"exercises/{path.name}": path for path in find_notebooks("exercises")}
    for directory in (COURSE / "data", PACKAGE, Path(__file__).resolve().parent, COURSE_LESSONS):
        files |= {f"{directory.name}/{name}": path for name, path in list_files(directory, "course")}
    for lesson in (lesson for lesson in find_lessons().values() if lesson.is_added):
        prefix = f"{LESSONS_PACKAGE}/{lesson.directory.name}"
        files |= {f"{prefix}/{name}": path for name, path in list_files(lesson.directory, BUILD_DIRECTORY)}
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name, path in sorted(files.items()):
            if not (name.startswith(f"{LESSONS_PACKAGE}/") and ".md" in path.name):
                archive.writestr(zipfile.ZipInfo(name), path.read_bytes())
    return content.getvalue()
