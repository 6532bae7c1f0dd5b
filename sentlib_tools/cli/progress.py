"""`sentlib progress merge` and `sentlib progress export`."""

import argparse
from collections.abc import Callable
from pathlib import Path

from sentlib.files import write_atomically
from sentlib.paths import COPY_RECORD, find_course_copy
lazy from sentlib.practice.progress import ProgressError
lazy from sentlib.views.plurals import format_count
lazy from sentlib_tools.site.practice import local_copy
lazy from sentlib_tools.site.practice.worker import progress_file

DEFAULT_COPY_DIRECTORY = Path("my-course")  # where `sentlib start` creates a copy


def add_commands(add_parser: Callable[..., argparse.ArgumentParser]) -> None:
    parser = add_parser("progress", help="move progress and answers between the web edition and a local copy")
    actions = parser.add_subparsers(title="actions", required=True, metavar="ACTION")
    for name, action, description in (
        ("merge", merge_file, "add a downloaded progress file to your copy; never overwrites changed work"),
        ("export", export_file, "write a progress file that the web edition can load"),
    ):
        action_parser = actions.add_parser(name, help=description, description=description)
        action_parser.add_argument("file", type=Path, metavar="FILE")
        action_parser.add_argument(
            "--course", type=Path, metavar="DIR", help="your copy (default: the one you are in, or my-course)"
        )
        action_parser.set_defaults(run=run_action, action=action)


def run_action(options: argparse.Namespace) -> int:
    try:
        options.action(options.file, _find_copy_directory(options.course))
    except ProgressError as error:
        raise OSError(str(error)) from error
    return 0


def merge_file(path: Path, copy_directory: Path) -> None:
    with path.open("rb") as file:
        content = file.read(progress_file.MAX_FILE_BYTES + 1)
    downloaded = progress_file.parse_progress_file(content, str(path))
    report = local_copy.merge_progress(downloaded, copy_directory)
    total_text = format_count(len(set(downloaded.answers)), "result")
    print(f"Merged {total_text} into {copy_directory} ({report.added_answer_count:,} new).")
    for exercise_id, notebook_path in report.filled.items():
        print(f"  put your code for {exercise_id} in {notebook_path.relative_to(copy_directory)}")
    for exercise_id, conflict_path in report.conflicts.items():
        relative_path = conflict_path.relative_to(copy_directory)
        print(f"  your code for {exercise_id} is in {relative_path}, because the notebook has no blank cell for it")
    if report.filled:
        print("If one of these notebooks is open in JupyterLab, choose File > Reload Notebook from Disk.")


def export_file(path: Path, copy_directory: Path) -> None:
    exported = local_copy.export_progress(copy_directory)
    write_atomically(path, progress_file.format_progress_file(exported))
    result_text, code_text = (
        format_count(len(exported.answers), "result"),
        format_count(len(exported.drafts), "exercise"),
    )
    print(f"Wrote {result_text} and your code for {code_text} to {path}. Load it on the web edition's Review page.")


def _find_copy_directory(directory: Path | None) -> Path:
    candidates = [directory] if directory else [DEFAULT_COPY_DIRECTORY, Path.cwd()]
    for candidate in filter(Path.is_dir, candidates):
        if (root := find_course_copy(candidate)) and (root / COPY_RECORD).is_file():
            return root
    raise ValueError(
        f"{candidates[-1]} is not in a copy of the course. Name one with --course, or run `sentlib init DIR`."
    )
