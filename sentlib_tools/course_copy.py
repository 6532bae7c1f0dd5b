"""Create and update a learner's copy of the course. An edited file is never overwritten."""

import contextlib
import hashlib
import json
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath

from sentlib.discovery import BUILD_DIRECTORY, LESSONS_PACKAGE, NOTEBOOK_KINDS, find_lessons, find_notebooks
from sentlib.files import write_atomically
from sentlib.paths import COPY_RECORD, COURSE, NO_SOLUTIONS
from sentlib_tools.added_lessons import read_added_files, read_lesson_files
from sentlib_tools.course_archive import build_course_archive
from sentlib_tools.ownership import record_ownership
lazy from sentlib_tools.signing import sign_notebooks

COPY_FILES_DIRECTORY = Path(__file__).parent / "copy_files"
ADDED_SOLUTION_PATTERNS = (f"{LESSONS_PACKAGE}/*/exercises.md*", f"{LESSONS_PACKAGE}/*/{BUILD_DIRECTORY}/solutions/*")
RECORD_VERSION = 1


class CourseDirectoryError(ValueError):
    """The directory for the copy is the course's own directory."""


class NewerRecordError(ValueError):
    """The copy's record has a version above RECORD_VERSION."""


@dataclass
class CopyReport:
    added: list[str] = field(default_factory=list)
    refreshed: list[str] = field(default_factory=list)
    kept: list[str] = field(default_factory=list)  # changed by the learner, and by the course since
    new_editions: list[str] = field(default_factory=list)  # written beside a kept lesson
    removed: list[str] = field(default_factory=list)
    kept_solutions: list[str] = field(default_factory=list)  # not removed, because the user edited or wrote them


def read_course_files() -> dict[str, bytes]:
    """The content of each file of a copy, by its relative path."""
    return {
        **{f"{kind}/{path.name}": path.read_bytes() for kind in NOTEBOOK_KINDS for path in find_notebooks(kind)},
        **read_added_files(),
        ".gitignore": (COPY_FILES_DIRECTORY / "gitignore").read_bytes(),
        ".github/workflows/grade.yml": (COPY_FILES_DIRECTORY / "grade.yml").read_bytes(),
        ".github/course.zip": build_course_archive(),
    }


def copy_course(copy_directory: Path, solutions: bool | None = None) -> CopyReport:
    """Add missing files and update unedited ones.

    `solutions` includes or excludes solutions/. If it is None, the copy keeps its previous setting.
    """
    validate_copy_directory(copy_directory)
    files = read_course_files()
    recorded_fingerprints, report = _read_record(copy_directory / COPY_RECORD), CopyReport()
    if solutions:
        (copy_directory / NO_SOLUTIONS).unlink(missing_ok=True)
    elif solutions is False:
        _remove_solutions(copy_directory, recorded_fingerprints, report)
    are_solutions_excluded = (copy_directory / NO_SOLUTIONS).exists()
    _remove_obsolete_files(copy_directory, files, recorded_fingerprints, report)
    for name, content in files.items():
        if are_solutions_excluded and _is_solution(name):
            continue
        target, new_fingerprint = copy_directory / name, _compute_fingerprint(content, name)
        if not target.exists():
            report.added.append(name)
        elif (current_fingerprint := _compute_fingerprint(target.read_bytes(), name)) == new_fingerprint:
            if not name.startswith(f"{LESSONS_PACKAGE}/"):  # an unrecorded file there may be the teacher's original
                recorded_fingerprints[name] = new_fingerprint
            continue
        elif current_fingerprint == recorded_fingerprints.get(name):
            report.refreshed.append(name)
        else:
            if recorded_fingerprints.get(name) != new_fingerprint:
                report.kept.append(name)
                if name.startswith("notebooks/"):  # the edited lesson may import a helper that no longer exists
                    _add_new_edition(copy_directory, name, content, recorded_fingerprints, report)
            continue
        _write_file(target, content)
        recorded_fingerprints[name] = new_fingerprint
    # JupyterLab strips the styles from untrusted outputs. The originals are signed, so an edited file stays untrusted.
    sign_notebooks(
        files[name] for name in files if name.startswith(NOTEBOOK_KINDS) and (copy_directory / name).exists()
    )
    record_ownership(copy_directory)
    record = {"version": RECORD_VERSION, "files": recorded_fingerprints}
    _write_file(copy_directory / COPY_RECORD, json.dumps(record, indent=1).encode())
    return report


def validate_copy_directory(copy_directory: Path) -> None:
    if copy_directory.resolve() == COURSE:
        raise CourseDirectoryError(
            f"{copy_directory} is the course itself. Name another directory for your copy, such as my-course."
        )
    if copy_directory.exists() and not copy_directory.is_dir():
        raise ValueError(f"{copy_directory} is a file. Name a directory for your copy, such as my-course.")


def find_untouched_exercises(paths: Iterable[Path]) -> set[Path]:
    """The subset of `paths` whose cell sources equal those of a blank exercise notebook."""
    blank_fingerprints = {_compute_fingerprint(path.read_bytes()) for path in find_notebooks("exercises")}
    return {path for path in paths if path.is_file() and _compute_fingerprint(path.read_bytes()) in blank_fingerprints}


def _add_new_edition(
    copy_directory: Path, name: str, content: bytes, recorded_fingerprints: dict[str, str], report: CopyReport
) -> None:
    """Write `content` beside the edited notebook `name`, once for each edition, and never over other edits."""
    name, fingerprint = name.removesuffix(".ipynb") + ".new.ipynb", _compute_fingerprint(content)
    path = copy_directory / name
    if recorded_fingerprints.get(name) != fingerprint and (
        not path.exists() or _compute_fingerprint(path.read_bytes()) == recorded_fingerprints.get(name)
    ):
        _write_file(path, content)
        recorded_fingerprints[name] = fingerprint
        report.new_editions.append(name)


def _is_solution(name: str) -> bool:
    return any(map(PurePosixPath(name).full_match, ("solutions/*", *ADDED_SOLUTION_PATTERNS)))


def _remove_obsolete_files(
    copy_directory: Path, files: dict[str, bytes], recorded_fingerprints: dict[str, str], report: CopyReport
) -> None:
    """Remove each unedited file that an added lesson no longer has, except a solution that its copy withholds."""
    for lesson in (lesson for lesson in find_lessons().values() if lesson.is_added):
        are_solutions_withheld = lesson.directory.parent.with_name(NO_SOLUTIONS).exists()
        prefix = f"{LESSONS_PACKAGE}/{lesson.directory.name}/"
        for relative_name, content in read_lesson_files(copy_directory / prefix).items():
            name = prefix + relative_name
            is_obsolete = name not in files and not (are_solutions_withheld and _is_solution(name))
            if is_obsolete and _compute_fingerprint(content, name) == recorded_fingerprints.get(name):
                (copy_directory / name).unlink()
                report.removed.append(name)


def _remove_solutions(copy_directory: Path, recorded_fingerprints: dict[str, str], report: CopyReport) -> None:
    if not (copy_directory / NO_SOLUTIONS).exists():
        _write_file(copy_directory / NO_SOLUTIONS, (COPY_FILES_DIRECTORY / NO_SOLUTIONS).read_bytes())
    course_fingerprints = {_compute_fingerprint(path.read_bytes()) for path in find_notebooks("solutions")}
    for path in sorted((copy_directory / "solutions").rglob("*.ipynb")):  # JupyterLab's checkpoints too
        name = path.relative_to(copy_directory).as_posix()
        if _compute_fingerprint(path.read_bytes()) in {*course_fingerprints, recorded_fingerprints.get(name)}:
            path.unlink()
            report.removed.append(name)
        else:
            report.kept_solutions.append(name)
    added_paths = (path for pattern in ADDED_SOLUTION_PATTERNS for path in copy_directory.glob(pattern))
    report.kept_solutions += [path.relative_to(copy_directory).as_posix() for path in added_paths]
    for directory_name in ("solutions/.ipynb_checkpoints", "solutions"):
        with contextlib.suppress(OSError):
            (copy_directory / directory_name).rmdir()


def _compute_fingerprint(content: bytes, name: str = "") -> str:
    """SHA-256 of a notebook's cell types and sources, so that running it does not change the result.

    Any other file, a damaged notebook, and a file `name` in an added lesson's directory are hashed whole.
    """
    if not name.startswith(f"{LESSONS_PACKAGE}/"):
        with contextlib.suppress(ValueError, KeyError, TypeError, RecursionError):
            cells = json.loads(content)["cells"]
            sources = [(cell["cell_type"], source) for cell in cells if (source := "".join(cell["source"]))]
            content = json.dumps(sources).encode()
    return hashlib.sha256(content).hexdigest()


def _read_record(path: Path) -> dict[str, str]:
    try:
        record = json.loads(path.read_bytes())
        if record["version"] <= RECORD_VERSION:
            return dict(record["files"])
    except FileNotFoundError, ValueError, KeyError, TypeError:
        return {}  # every file that differs from the course's is then treated as edited
    raise NewerRecordError(f"{path.parent.parent} was made by a newer sentlib. Upgrade before updating it.")


def _write_file(path: Path, content: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    write_atomically(path, content, overwrite=True)
