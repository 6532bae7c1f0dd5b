"""The files that `sentlib assign` writes. It replaces none that someone has edited."""

import hashlib
import itertools
import json
from collections.abc import Iterable
from pathlib import Path

import nbformat
from nbformat import NotebookNode

from sentlib.files import write_atomically
from sentlib_tools.assignments.assignment import Assignment

STARTER_DIRECTORY = Path(__file__).with_name("starter")
OWN_PREFIX = "own"


def write_starter(path: Path) -> Path:
    """Write an assignment file, and beside it a new directory of example exercises. Return that directory."""
    if path.suffix.lower() != ".toml":
        raise ValueError(f"An assignment file's name ends in .toml, and {path} does not.")
    names = (f"{OWN_PREFIX}{number if number > 1 else ''}" for number in itertools.count(1))
    directory = next(path.parent / name for name in names if not (path.parent / name).exists())

    def copy_file(source: Path, target: Path) -> None:
        text = source.read_text(encoding="utf-8")
        for context in ('"{}.', " {}/"):  # in an id, and as a directory
            text = text.replace(context.format(OWN_PREFIX), context.format(directory.name))
        target.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(target, text)

    copy_file(STARTER_DIRECTORY / "assignment.toml", path)
    for source in (STARTER_DIRECTORY / OWN_PREFIX).glob("*.*"):
        copy_file(source, directory / source.name)
    return directory


def get_handout_path(assignment: Assignment, output_directory: Path) -> Path:
    """Raises FileExistsError if a file is there, unless it is a handout whose cells are as they were written."""
    path = output_directory / f"{assignment.path.stem}.ipynb"
    if output_directory.exists() and not output_directory.is_dir():
        raise NotADirectoryError(f"{output_directory} is a file. Name a directory for the handout.")
    if path.exists():
        try:
            notebook = json.loads(path.read_bytes())
            is_unedited = notebook["metadata"]["sentlib"]["checksum"] == _compute_checksum(notebook["cells"])
        except ValueError, KeyError, TypeError:
            is_unedited = False
        if not is_unedited:
            raise FileExistsError(f"{path} exists, and is not an unedited handout. Move it, or name another directory.")
    return path


def write_handout(assignment: Assignment, handout: NotebookNode, output_directory: Path) -> Path:
    path = get_handout_path(assignment, output_directory)
    handout.metadata.sentlib.checksum = _compute_checksum(handout.cells)
    output_directory.mkdir(parents=True, exist_ok=True)
    write_atomically(path, nbformat.writes(handout) + "\n", overwrite=True)
    return path


def _compute_checksum(cells: Iterable[NotebookNode]) -> str:
    return hashlib.sha256(json.dumps(["".join(cell["source"]) for cell in cells]).encode()).hexdigest()
