"""Write the reports of a run. Those of the previous run are moved to a subdirectory, and never replaced."""

import itertools
import os
import secrets
import shutil
import sys
import time
import zlib
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path, PurePosixPath

from sentlib.files import write_atomically
from sentlib_tools.grading import reports
from sentlib_tools.grading.grades import Grade

REPORT_NAMES = ("gradebook.csv", "junit.xml", "summary.md", "feedback")
ASSIGNMENT_REPORT_NAMES = ("gradebook.csv", "class.html", "feedback", "answers.html", "import.csv", "feedback.zip")
MARKS_NAME, FILES_NAME = "marks.csv", "files.csv"  # the teacher edits these, so they are never moved
BACKUP_NAME = "earlier"
RESERVED_NAMES = {*REPORT_NAMES, *ASSIGNMENT_REPORT_NAMES, MARKS_NAME, FILES_NAME, BACKUP_NAME}
MAX_NAME_BYTES = 240  # most file systems allow 255
UNPORTABLE_CHARACTERS = str.maketrans(dict.fromkeys('<>:"/\\|?*', "_"))


def is_report_directory(path: Path) -> bool:
    return any(all((path / name).exists() for name in names) for names in (REPORT_NAMES, ASSIGNMENT_REPORT_NAMES[:3]))


def write_reports(report_directory: Path, grades: list[Grade], timeout_seconds: float) -> Path | None:
    return replace_reports(report_directory, _render_files(grades, timeout_seconds), REPORT_NAMES)


def replace_reports(report_directory: Path, files: Mapping[str, str | bytes], names: Sequence[str]) -> Path | None:
    """Return the directory to which the earlier reports `names` were moved, once all of `files` had been written."""
    staging_directory = report_directory / f".new-{secrets.token_hex(4)}"
    try:
        (staging_directory / "feedback").mkdir(parents=True)
        for name, content in files.items():
            (staging_directory / name).parent.mkdir(parents=True, exist_ok=True)
            write_atomically(staging_directory / name, content)
    except BaseException:
        shutil.rmtree(staging_directory, ignore_errors=True)
        raise
    try:
        backup_directory = _move_earlier_reports(report_directory, names)
        for path in list(staging_directory.iterdir()):
            path.rename(report_directory / path.name)
    except OSError as error:  # on Windows, while a spreadsheet has the earlier gradebook open
        raise OSError(
            f"Cannot move {error.filename}: {error.strerror}. The new reports are in {staging_directory}."
        ) from error
    staging_directory.rmdir()
    return backup_directory


def _render_files(grades: list[Grade], timeout_seconds: float) -> dict[str, str]:
    feedback: defaultdict[str, str] = defaultdict(str)
    for grade in grades:  # a notebook has one grade for each of its lessons
        feedback[grade.name] += f"{reports.format_feedback(grade)}\n\n"
    files = {
        "gradebook.csv": f"\N{BYTE ORDER MARK}{reports.format_gradebook(grades)}",  # Excel needs the mark to read UTF-8
        "junit.xml": reports.format_junit(grades),
        "summary.md": reports.format_markdown(grades, timeout_seconds),
    }
    footer = f"Each cell had {timeout_seconds:g} seconds to run.\n"
    return files | name_feedback_files((PurePosixPath(name).parts, text + footer) for name, text in feedback.items())


def name_feedback_files(feedback: Iterable[tuple[Sequence[str], str]]) -> dict[str, str]:
    """Each text of `feedback` by a unique path in feedback/, which is made from the path components beside it."""
    files: dict[str, str] = {}
    folded_paths = set()
    for parts, text in feedback:
        path = "/".join(["feedback", *map(_make_portable, parts)])
        if path.casefold() in folded_paths:  # names in an archive can differ in case alone
            path += f" ({len(files)})"
        folded_paths.add(path.casefold())
        files[f"{path}.txt"] = text
    return files


def _make_portable(name: str) -> str:
    """A valid file name for `name`, which may come from an archive that was made on another system."""
    encoding = sys.getfilesystemencoding()
    encoded = (
        reports.escape_control_characters(name).translate(UNPORTABLE_CHARACTERS).encode(encoding, "xmlcharrefreplace")
    )
    if len(encoded) > MAX_NAME_BYTES:
        encoded = encoded[: MAX_NAME_BYTES - 9] + b"-%08x" % zlib.crc32(encoded)
    return encoded.decode(encoding, "ignore")


def back_up_file(path: Path) -> None:
    """Copy `path`, a file in a report directory, to a new backup directory."""
    shutil.copy2(path, _create_backup_directory(path))


def _move_earlier_reports(report_directory: Path, names: Sequence[str]) -> Path | None:
    previous_paths = [report_directory / name for name in names if os.path.lexists(report_directory / name)]
    if not previous_paths:
        return None
    backup_directory = _create_backup_directory(previous_paths[0])
    for path in previous_paths:
        path.rename(backup_directory / path.name)
    return backup_directory


def _create_backup_directory(report_path: Path) -> Path:
    """A new directory that is named for the modification time of `report_path`."""
    timestamp = time.strftime("%Y-%m-%d_%H%M%S", time.localtime(report_path.lstat().st_mtime))
    names = itertools.chain([timestamp], (f"{timestamp}_{number}" for number in itertools.count(2)))
    backup_directory = next(path for name in names if not (path := report_path.parent / BACKUP_NAME / name).exists())
    backup_directory.mkdir(parents=True)
    return backup_directory
