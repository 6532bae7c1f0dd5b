"""Discovery of the lessons. A lesson is a directory with a `lesson.toml` in the package `sentlib_lessons`.

A teacher's own lessons are in the sentlib_lessons/ of a copy. Discovery reads only TOML, and imports no lesson.
"""

import os
import re
import tomllib
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Literal

from sentlib.paths import COURSE, PACKAGE, find_course_copy

LESSONS_PACKAGE = "sentlib_lessons"
COURSE_LESSONS = PACKAGE.with_name(LESSONS_PACKAGE)
MANIFEST = "lesson.toml"
BUILD_DIRECTORY = "build"  # in an added lesson's directory: its notebooks as they were built
DIRECTORIES_VARIABLE = "SENTLIB_LESSONS"  # the added directories, listed as in PATH
NOTEBOOK_NAME = re.compile(r"[0-9]{2}p?(_[\w-]+)?|[^\W\d_][\w-]*")
type NotebookKind = Literal["notebooks", "exercises", "solutions"]
NOTEBOOK_KINDS: tuple[NotebookKind, ...] = ("notebooks", "exercises", "solutions")


@dataclass(frozen=True)
class LabEntry:
    """A table under `labs` in a lesson.toml. The function `name` in `module` creates the lab."""

    lesson: Lesson
    name: str
    title: str
    description: str
    module: str = "lab"

    @property
    def slug(self) -> str:
        """The name in `sentlib present` and in a saved file."""
        return self.name.replace("_", "-")

    @property
    def template(self) -> str:
        return f"{self.lesson.directory.name}/{self.module}.html"


@dataclass(frozen=True)
class Lesson:
    """A lesson, or an unnumbered page such as a glossary. `notebook` is the file name without its suffix."""

    directory: Path
    notebook: str
    requires_neural: bool = False  # the lesson and its labs
    exercises_require_neural: bool = False

    @property
    def id(self) -> str:
        """Such as "06" for a lesson, "06p" for the project after it, or "glossary"."""
        return self.notebook.partition("_")[0]

    @property
    def package(self) -> str:
        return f"{LESSONS_PACKAGE}.{self.directory.name}"

    @property
    def is_added(self) -> bool:
        """Whether it is a teacher's own lesson."""
        return self.directory.parent != COURSE_LESSONS

    def get_notebook_path(self, kind: NotebookKind) -> Path:
        return (self.directory / BUILD_DIRECTORY if self.is_added else COURSE) / kind / f"{self.notebook}.ipynb"


def find_added_directories() -> list[Path]:
    """Those in DIRECTORIES_VARIABLE or, if it is not set, that of the copy which contains the working directory.

    The `sentlib` command always sets the variable, so that it never imports a lesson from a submitted copy.
    """
    if DIRECTORIES_VARIABLE in os.environ:
        paths = [Path(entry).resolve() for entry in os.environ[DIRECTORIES_VARIABLE].split(os.pathsep) if entry]
    else:
        paths = [copy / LESSONS_PACKAGE] if (copy := find_course_copy(Path.cwd())) else []
    # A directory with an __init__.py belongs to a checkout of the course.
    return [path for path in dict.fromkeys(paths) if path.is_dir() and not (path / "__init__.py").exists()]


@cache
def find_package_directories() -> list[Path]:
    """Every directory that contributes to `sentlib_lessons`, in the order of precedence."""
    return [COURSE_LESSONS, *find_added_directories()]


def find_lessons(required_file: str = MANIFEST) -> dict[str, Lesson]:
    """The lessons whose directory has `required_file`, in order, by id."""
    return {lesson.id: lesson for lesson in _read_manifests() if (lesson.directory / required_file).is_file()}


def find_labs() -> dict[str, LabEntry]:
    """Every lab, in the order of the lessons, by slug."""
    return {lab.slug: lab for labs in _read_manifests().values() for lab in labs}


def find_notebooks(kind: NotebookKind) -> list[Path]:
    """The built notebooks of one kind, in order."""
    added_paths = (lesson.get_notebook_path(kind) for lesson in _read_manifests() if lesson.is_added)
    return sorted([*(COURSE / kind).glob("*.ipynb"), *filter(Path.is_file, added_paths)], key=lambda path: path.name)


def clear_caches() -> None:
    find_package_directories.cache_clear()
    _read_manifests.cache_clear()


def _find_manifest_paths() -> list[Path]:
    """An added lesson shadows one of the same directory name in a later added directory."""
    course_directory, *added_directories = find_package_directories()
    added_paths = {path.parent.name: path for root in added_directories[::-1] for path in root.glob(f"*/{MANIFEST}")}
    return [*course_directory.glob(f"*/{MANIFEST}"), *added_paths.values()]


@cache
def _read_manifests() -> dict[Lesson, list[LabEntry]]:
    manifests: dict[Lesson, list[LabEntry]] = {}
    defining_paths: dict[str, Path] = {}
    for path in _find_manifest_paths():
        try:
            settings = tomllib.loads(path.read_text(encoding="utf-8-sig"))
            lab_tables = settings.pop("labs", {})
            lesson = Lesson(path.parent, **settings)
            if not NOTEBOOK_NAME.fullmatch(lesson.notebook):
                raise ValueError(f"`notebook` must be a name such as '50_my_lesson', but it is {lesson.notebook!r}.")
            manifests[lesson] = [LabEntry(lesson, name, **table) for name, table in lab_tables.items()]
        except (AttributeError, TypeError, ValueError) as error:
            raise ValueError(f"{path} is not a valid lesson manifest: {error}") from None
        for key in (
            f"the id {lesson.id} (the start of `notebook`)",
            f"the directory name {lesson.directory.name}",
            *(f"the lab {name}" for name in lab_tables),
        ):
            if defining_paths.setdefault(key, path) != path:
                raise ValueError(f"{defining_paths[key]} and {path} both use {key}. Change it in your own lesson.")
    return dict(sorted(manifests.items(), key=lambda item: item[0].notebook))
