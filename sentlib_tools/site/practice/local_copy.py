"""Merge a progress file into a local copy of the course, and export one from it."""

import itertools
import json
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from sentlib.discovery import find_notebooks
from sentlib.files import write_atomically
from sentlib.practice.progress import Store
from sentlib_tools.site.practice.worker.progress_file import Draft, ProgressFile

CONFLICT_DIRECTORY = "web-answers"
type Notebook = dict[str, Any]


@dataclass
class MergeReport:
    added_answer_count: int
    filled: dict[str, Path] = field(default_factory=dict)  # the notebook that received each draft, by exercise id
    conflicts: dict[str, Path] = field(default_factory=dict)  # the separate file that holds each other draft


def merge_progress(progress_file: ProgressFile, copy_directory: Path) -> MergeReport:
    """Add the missing answers, and put each draft in its cell if that is unedited, or else in CONFLICT_DIRECTORY."""
    report = MergeReport(Store(copy_directory).merge(progress_file.answers))
    pending_sources = {id: draft.source for id, draft in progress_file.drafts.items()}
    for path, notebook, blank_sources in _read_exercise_notebooks(copy_directory):
        for id, cell in _get_answer_cells(notebook).items():
            if id not in pending_sources:
                continue
            if pending_sources[id].strip() in (_get_source(cell), blank_sources.get(id)):
                del pending_sources[id]
            elif _get_source(cell) == blank_sources.get(id):
                cell.update(source=pending_sources.pop(id).splitlines(keepends=True), outputs=[], execution_count=None)
                report.filled[id] = path
        if path in report.filled.values():
            write_atomically(path, json.dumps(notebook, indent=1, ensure_ascii=False) + "\n", overwrite=True)
    for id, source in pending_sources.items():
        report.conflicts[id] = _write_conflict(copy_directory / CONFLICT_DIRECTORY, id, source)
    return report


def export_progress(copy_directory: Path) -> ProgressFile:
    """The answer log, and each edited answer cell with the modification time of its notebook."""
    drafts = {
        id: Draft(datetime.fromtimestamp(path.stat().st_mtime, UTC), _get_source(cell))
        for path, notebook, blank_sources in _read_exercise_notebooks(copy_directory)
        for id, cell in _get_answer_cells(notebook).items()
        if id in blank_sources and _get_source(cell) != blank_sources[id]
    }
    return ProgressFile(Store(copy_directory).load_answers(), drafts)


def _read_exercise_notebooks(copy_directory: Path) -> Iterator[tuple[Path, Notebook, dict[str, str]]]:
    """Each readable exercise notebook of the copy, with the course's blank source for each exercise id."""
    for blank_path in find_notebooks("exercises"):
        path = copy_directory / "exercises" / blank_path.name
        try:
            notebook = json.loads(path.read_bytes())
            _get_answer_cells(notebook)
        except FileNotFoundError, ValueError, KeyError, TypeError:
            continue  # a missing or damaged notebook is left alone
        blank_cells = _get_answer_cells(json.loads(blank_path.read_bytes()))
        yield path, notebook, {id: _get_source(cell) for id, cell in blank_cells.items()}


def _get_answer_cells(notebook: Notebook) -> dict[str, dict[str, Any]]:
    """The last code cell for each exercise id. A copied cell keeps its metadata, and the last one to run wins."""
    code_cells = (cell for cell in notebook["cells"] if cell["cell_type"] == "code")
    return {cell["metadata"]["answer"]: cell for cell in code_cells if "answer" in cell["metadata"]}


def _get_source(cell: dict[str, Any]) -> str:
    return "".join(cell["source"]).strip()


def _write_conflict(directory: Path, exercise_id: str, source: str) -> Path:
    """The file in `directory` that holds `source`. It is created if there is none."""
    directory.mkdir(exist_ok=True)
    content = f"{source.rstrip()}\n".encode()
    paths = (directory / f"{exercise_id}{f'-{number}' if number > 1 else ''}.py" for number in itertools.count(1))
    path = next(path for path in paths if not path.exists() or path.read_bytes() == content)
    if not path.exists():
        write_atomically(path, content)
    return path
