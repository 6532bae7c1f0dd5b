"""Find and name the notebooks to grade, and the students who submitted none."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path, PurePosixPath

from sentlib.paths import COURSE
from sentlib_tools.grading.archives import Entry, extract_archive, is_archive, is_ignored, is_notebook
from sentlib_tools.grading.report_files import RESERVED_NAMES, is_report_directory

# Files that a teacher keeps beside the submissions, such as a roster. They get no row.
TEACHER_SUFFIXES = (".csv", ".tsv", ".xlsx", ".ini", ".toml", ".md")


def find_submissions(
    paths: Sequence[Path], lesson: str, extraction_directory: Path, report_directory: Path | None = None
) -> dict[str, Entry]:
    """An entry for each submission, with a `path` or a `problem`, and one with neither for a teacher's file.

    Names are relative to the directory that `paths` share, so that ann/02.ipynb differs from bob/02.ipynb.
    """
    paths = [Path(os.path.normpath(path.absolute())) for path in paths]
    for path in paths:
        if not path.exists():
            raise ValueError(f"There is no file or directory {path}.")
    paths = [path for path in dict.fromkeys(paths) if not set(path.parents) & set(paths)]
    # Names are relative to a single archive, as they are to a single directory.
    base_directory = paths[0] if len(paths) == 1 and is_archive(paths[0]) else _find_common_directory(paths)
    entries: list[Entry] = []
    rows: list[Entry] = []
    for path in paths:
        root = PurePosixPath(path.relative_to(base_directory).as_posix())
        if path.is_dir() or is_archive(path):
            path_entries = list(_list_entries(path, root, extraction_directory))
        elif len(paths) == 1 or is_notebook(path):
            path_entries = [Entry(root, path)]  # a file that is named alone is read, whatever its suffix
        else:
            path_entries = [Entry(root)]
        if not root.name and path_entries and path_entries[0].problem:
            raise ValueError(f"{path}: {path_entries[0].problem}")
        entries += path_entries
        is_course_directory = path.name in ("exercises", "solutions")
        rows += (
            []
            if is_course_directory
            else _find_missing_submissions(path_entries, root, len(paths) == 1 and path.is_dir())
        )
    if report_directory:  # it may exist and still be empty
        rows = [entry for entry in rows if (base_directory / entry.name).resolve() != report_directory.resolve()]
    rows += _select_notebooks(entries, lesson, base_directory.name) + [entry for entry in entries if entry.problem]
    if not any(entry.path or entry.problem for entry in entries):
        raise ValueError(f"There is no notebook (.ipynb) in {', '.join(map(str, paths))}.")
    submissions: dict[str, Entry] = {}
    for entry in sorted(rows, key=lambda entry: entry.name):
        is_duplicate = str(entry.name) in submissions  # an archive can hold one name twice
        submissions[f"{entry.name} ({len(submissions) + 1})" if is_duplicate else str(entry.name)] = entry
    return submissions


def _find_common_directory(paths: Sequence[Path]) -> Path:
    return Path(os.path.commonpath([path if path.is_dir() else path.parent for path in paths]))


def _list_entries(path: Path, name: PurePosixPath, extraction_directory: Path) -> Iterator[Entry]:
    if not path.is_dir():
        if is_archive(path):
            yield from extract_archive(path, name, extraction_directory)
        else:
            yield Entry(name, path if is_notebook(path) else None)
        return
    try:
        children = [child for child in sorted(path.iterdir()) if not is_ignored(child.name)]
    except OSError as error:
        yield Entry(name, problem=f"The directory cannot be read: {error.strerror}.")
        return
    if is_report_directory(path):
        children = [child for child in children if child.name not in RESERVED_NAMES]
    else:
        yield Entry(name, is_directory=True)
    for child in children:
        if child.is_symlink() and child.is_dir():  # it may form a cycle
            yield Entry(name / child.name, problem="It is a link to a directory, and was not followed.")
        else:
            yield from _list_entries(child, name / child.name, extraction_directory)


def _find_missing_submissions(entries: list[Entry], root: PurePosixPath, root_is_class: bool) -> list[Entry]:
    """An entry for each child of the class's directory that holds no notebook, or for `root` if it holds none."""
    non_empty_names = {
        name for entry in entries if entry.path or entry.problem for name in (entry.name, *entry.name.parents)
    }
    directories = {name for entry in entries for name in entry.name.parents}
    directories |= {entry.name for entry in entries if entry.is_directory}
    names = directories | {entry.name for entry in entries}
    copies = _find_copies(entries)

    def list_students(directory: PurePosixPath, is_class: bool = False) -> set[PurePosixPath]:
        children = {name for name in names if name.parent == directory != name}
        non_empty_children = children & non_empty_names
        # One notebook beside other files, or a whole copy of the course, is the work of one student.
        if directory in copies or not (is_class or len(non_empty_children) > 1 or non_empty_children & directories):
            return set()
        # A class may be wrapped in an archive, and in a directory inside that archive.
        return list_students(min(children)) if len(children) == 1 and non_empty_children else children

    def create_entry(name: PurePosixPath) -> Entry:
        if name in directories:
            return Entry(name, problem="It holds no notebook (.ipynb).")
        return Entry(name, problem="" if name.suffix.lower() in TEACHER_SUFFIXES else "It is not a notebook.")

    student_names = list_students(root, root_is_class) if root in non_empty_names else {root} & names
    return [create_entry(name) for name in student_names - non_empty_names]


def _find_copies(entries: list[Entry]) -> set[PurePosixPath]:
    """The directories that are whole copies of the course."""
    parents = {entry.name.parent for entry in entries if entry.path}
    parents |= {entry.name for entry in entries if entry.is_directory and entry.name.name == "notebooks"}
    return {name.parent for name in parents if name.name == "exercises" and name.with_name("notebooks") in parents}


def _select_notebooks(entries: list[Entry], lesson: str, base_name: str) -> list[Entry]:
    """Omit the lessons and solutions of a whole copy, and its exercises for lessons other than `lesson`."""
    copies = _find_copies(entries)

    def get_course_directory(name: PurePosixPath) -> str:
        directory_name = name.parent.name or base_name
        return directory_name if (COURSE / directory_name / name.name).is_file() else ""

    def is_course_material(name: PurePosixPath) -> bool:
        return name.parent.parent in copies and get_course_directory(name) in ("notebooks", "solutions")

    def is_other_lesson(name: PurePosixPath) -> bool:
        return get_course_directory(name) == "exercises" and lesson not in ("", name.name.partition("_")[0])

    notebooks = [entry for entry in entries if entry.path and not is_course_material(entry.name)]
    # A student who submits only the wrong exercises still gets a row.
    directories_with_work = {entry.name.parent for entry in notebooks if not is_other_lesson(entry.name)}
    return [
        entry for entry in notebooks if not (is_other_lesson(entry.name) and entry.name.parent in directories_with_work)
    ]
