"""The parts of the built notebooks that the browser's Python needs."""

import json
from pathlib import Path

from sentlib.discovery import NOTEBOOK_KINDS, NotebookKind, find_notebooks
from sentlib_tools.site.cells import classify_cell, read_cells
lazy from sentlib_tools.site.practice.worker.probe import Cell


def strip_notebooks(solutions: bool) -> dict[str, bytes]:
    """Each notebook by relative path, with only the title and the answer cells, which the map and the checks read."""
    contents = {}
    for kind in (kind for kind in NOTEBOOK_KINDS if solutions or kind != "solutions"):
        for path in find_notebooks(kind):
            first_cell, *other_cells = json.loads(path.read_bytes())["cells"]
            cells = [{"metadata": {}, "source": "".join(first_cell["source"]).partition("\n")[0]}]
            cells += [
                {"metadata": cell["metadata"], "source": "".join(cell["source"])}
                for cell in other_cells
                if "answer" in cell["metadata"]
            ]
            contents[f"{kind}/{path.name}"] = json.dumps({"cells": cells}).encode()
    return contents


def read_runnable_cells(kind: NotebookKind) -> dict[str, list[Cell]]:
    """The set-up and answer cells of each exercise page, by lesson id, with the answers of the notebook of `kind`.

    The page's script matches them by index, so a cell that only the solutions have is never among them.
    """
    answer_sources = {
        cell["exercise"]: cell["source"]
        for path in find_notebooks(kind)
        for cell in _read_code_cells(path)
        if cell["exercise"]
    }
    return {
        path.stem.partition("_")[0]: [
            Cell(exercise=cell["exercise"], source=answer_sources.get(cell["exercise"] or "", cell["source"]))
            for cell in _read_code_cells(path)
        ]
        for path in find_notebooks("exercises")
    }


def _read_code_cells(path: Path) -> list[Cell]:
    cells = read_cells(path)
    return [
        Cell(exercise=role.exercise, source=cell.source)
        for previous_cell, cell in zip([None, *cells], cells, strict=False)
        if cell.cell_type == "code" and (role := classify_cell(cell, previous_cell)).kind in ("other", "answer")
    ]
