"""Run the lessons' sources, and write them as notebooks with outputs."""

import multiprocessing
import os
import re
import sys
import tempfile
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import nbformat
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError, CellTimeoutError, DeadKernelError
from nbformat import NotebookNode

from sentlib.data.pretrained import find_missing_packages
from sentlib.files import write_atomically
from sentlib.paths import COPY_RECORD, PACKAGE
from sentlib.views.snapshot import WIDGET_VIEW
from sentlib_tools.builder.source import (
    METADATA,
    Target,
    fill_placeholders,
    find_placeholders,
    find_targets,
    insert_probes,
    is_hidden,
    parse_source,
)

ANSI_STYLE = re.compile(r"\x1b\[[\d;]*m")
CELL_TIMEOUT_SECONDS = 900
MAX_WORKER_COUNT = 4


def build_lessons(lesson_ids: Sequence[str], output_directory: Path | None) -> bool:
    """Build the notebooks of `lesson_ids`, or of all the course's if it is empty. Return whether all succeeded."""
    paths = {
        target: _get_output_path(target, output_directory)
        for target in find_targets()
        if (target.lesson.id in lesson_ids if lesson_ids else not target.lesson.is_added)
    }
    is_successful = True
    for target, error in build_targets(paths):
        print(f"FAILED {target}: {error}" if error else f"built {paths[target]}", file=sys.stderr if error else None)
        is_successful &= not error
    return is_successful


def build_targets(paths: dict[Target, Path]) -> Iterator[tuple[Target, str]]:
    """Write each target to its path, in parallel. Yield it with its error, or with an empty string."""
    targets = []
    for target in paths:
        if target.requires_neural and find_missing_packages():
            print(f"skipped {target}: it needs the neural extra")
        else:
            targets.append(target)
    os.environ.setdefault("OMP_NUM_THREADS", "1")  # the workers already occupy the cores
    # A spawned worker has the current environment, which names the added lessons.
    context = multiprocessing.get_context("spawn")
    with ProcessPoolExecutor(min(MAX_WORKER_COUNT, os.process_cpu_count() or 1), context) as pool:
        yield from zip(targets, pool.map(build_notebook, targets, [paths[key] for key in targets]), strict=True)


def build_notebook(target: Target, path: Path) -> str:
    """Write one notebook to `path`. Return the error of the cell that failed, or an empty string."""
    notebook = parse_source(target)
    if target.kind != "exercises":
        notebook = insert_probes(notebook)
        with tempfile.TemporaryDirectory() as working_directory:  # so that a lesson leaves no file behind
            client = NotebookClient(
                notebook,
                timeout=CELL_TIMEOUT_SECONDS,
                record_timing=False,
                store_widget_state=False,
                coalesce_streams=True,
                extra_arguments=["--IPKernelApp.log_level=ERROR"],
                resources={"metadata": {"path": working_directory}},
            )
            environment = os.environ | {"SENTLIB_PROGRESS": "off"}
            if target.kind == "solutions":  # as under nbval, a check raises an error unless its answer is right
                environment["PYTEST_CURRENT_TEST"] = f"{target}::Cell 0"
            try:
                client.execute(env=environment)
            except (CellExecutionError, CellTimeoutError, DeadKernelError) as error:
                return ANSI_STYLE.sub("", str(error)).strip()
        _finalize_notebook(notebook)
    path.parent.mkdir(parents=True, exist_ok=True)
    write_atomically(path, nbformat.writes(notebook) + "\n", overwrite=True)
    return ""


def _get_output_path(target: Target, output_directory: Path | None) -> Path:
    path = target.path
    if output_directory or path.is_relative_to(PACKAGE):  # an installed wheel is never modified
        path = (output_directory or Path("build")) / str(target)
    root = path.parent.parent
    if (root / COPY_RECORD).exists() or (root / ".github/course.zip").exists():
        raise ValueError(f"{root} is a learner's copy, whose work a build would replace. Name another with --output.")
    return path


def _finalize_notebook(notebook: NotebookNode) -> None:
    """Fill in the prose, and remove the hidden cells and the widget views, which need a kernel."""
    for previous_cell, cell in zip([None, *notebook.cells], notebook.cells, strict=False):
        if previous_cell is not None and find_placeholders(cell):
            fill_placeholders(cell, previous_cell.outputs[0].text.splitlines())
    notebook.cells = [cell for cell in notebook.cells if not is_hidden(cell)]
    notebook.metadata.update(METADATA)
    for count, cell in enumerate((cell for cell in notebook.cells if cell.cell_type == "code"), start=1):
        cell.execution_count = count
        cell.outputs = [output for output in cell.outputs if WIDGET_VIEW not in output.get("data", {})]
        for output in cell.outputs:
            if "execution_count" in output:
                output.execution_count = count
