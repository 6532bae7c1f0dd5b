"""Turn the source text into notebooks that have not been run. docs/contributing.md describes the format."""

import hashlib
import json
import re
from collections import Counter
from dataclasses import dataclass
from itertools import zip_longest
from pathlib import Path

import nbformat
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell

from sentlib.discovery import Lesson, NotebookKind, find_lessons
from sentlib.practice.card_exercise import CardExercise
from sentlib.practice.syllabus import find_exercise, format_check_source

SOURCE_FILES: dict[NotebookKind, str] = {
    "notebooks": "lesson.md",
    "solutions": "exercises.md",
    "exercises": "exercises.md",
}
CODE_BLOCK = re.compile(r"^```python\b(.*)\n((?:.*\n)*?)```[ \t]*$", re.MULTILINE)
BLOCK_OPTION = re.compile(r'(\w+)=(\[.*?\]|".*?")')  # its value is JSON
PLACEHOLDER = re.compile(r"\{\{ (.+?) \}\}")  # {{ accuracy:.1% }} is filled in like an f-string field
IGNORE_OUTPUT_TAG = "nbval-ignore-output"  # on every cell from the first one tagged `varies`
LOCKED = {"editable": False, "deletable": False}
METADATA = {
    "kernelspec": {"display_name": "Python 3 (ipykernel)", "language": "python", "name": "python3"},
    "language_info": {"name": "python", "pygments_lexer": "ipython3"},
}


@dataclass(frozen=True)
class Target:
    """A notebook that is built from one of a lesson's sources."""

    lesson: Lesson
    kind: NotebookKind

    def __str__(self) -> str:
        return f"{self.kind}/{self.path.name}"

    @property
    def path(self) -> Path:
        return self.lesson.get_notebook_path(self.kind)

    @property
    def requires_neural(self) -> bool:
        return self.lesson.requires_neural if self.kind == "notebooks" else self.lesson.exercises_require_neural


def find_targets() -> list[Target]:
    return [Target(lesson, kind) for kind, name in SOURCE_FILES.items() for lesson in find_lessons(name).values()]


def parse_source(target: Target) -> NotebookNode:
    """The notebook for `target`, with its placeholders unfilled and its `hidden` cells still in."""
    kind, lesson_id = target.kind, target.lesson.id
    source_cells = split_cells((target.lesson.directory / SOURCE_FILES[kind]).read_text(encoding="utf-8-sig"))
    cells, do_outputs_vary = [], False
    for cell in (part for block in source_cells for part in _expand_card(block, lesson_id)):
        tags, name = cell.metadata.get("tags", []), cell.metadata.get("answer")
        cell.metadata = {"tags": ["hidden"]} if "hidden" in tags else {}
        do_outputs_vary |= "varies" in tags and kind != "exercises"
        if kind == "exercises" and {"solution", "hidden"} & set(tags):
            continue
        if kind == "solutions" and "blank" in tags:
            continue
        new_cells = [cell]
        if name:
            cell.metadata["answer"] = exercise_id = f"{lesson_id}.{name}"
            new_cells.append(new_code_cell(format_check_source(exercise_id), metadata=dict(LOCKED)))
        for new_cell in new_cells:
            if do_outputs_vary and (new_cell.cell_type == "code" or find_placeholders(new_cell)):
                new_cell.metadata["tags"] = [*new_cell.metadata.get("tags", []), IGNORE_OUTPUT_TAG]
        cells += new_cells
    return assemble_notebook(cells, {"lesson": lesson_id})


def assemble_notebook(cells: list[NotebookNode], sentlib_metadata: dict[str, str]) -> NotebookNode:
    source_counts: Counter[str] = Counter()
    for cell in cells:  # ids are derived from the source, so an edit changes only its own cell
        source_counts[cell.source] += 1
        cell.id = hashlib.sha256(f"{source_counts[cell.source]} {cell.source}".encode()).hexdigest()[:10]
    metadata = METADATA | {"sentlib": sentlib_metadata}
    return nbformat.from_dict({"cells": cells, "metadata": metadata, "nbformat": 4, "nbformat_minor": 5})


def split_cells(markdown: str) -> list[NotebookNode]:
    """A code cell for each `python` block. Between those, two blank lines start a new Markdown cell."""
    cells = []
    for prose, options, code in zip_longest(*(CODE_BLOCK.split(markdown)[start::3] for start in range(3))):
        cells += [new_markdown_cell(text.strip("\n")) for text in prose.split("\n\n\n") if text.strip()]
        if code is not None:
            metadata = {name: json.loads(value) for name, value in BLOCK_OPTION.findall(options)}
            cells.append(new_code_cell(code.removesuffix("\n"), metadata=metadata))
    return cells


def _expand_card(cell: NotebookNode, lesson: str) -> list[NotebookNode]:
    """A block marked card="name" expands to that card's question, blank answer and solution."""
    if not (name := cell.metadata.get("card")):
        return [cell]
    exercise = find_exercise(f"{lesson}.{name}")
    if not isinstance(exercise, CardExercise):
        raise ValueError(f"Exercise {lesson}.{name} is not made with from_card.")
    return [
        new_markdown_cell(exercise.task),
        new_code_cell(f"{name} = ...", metadata={"tags": ["blank"], "answer": name}),
        new_code_cell(exercise.solution, metadata={"tags": ["solution"], "answer": name}),
    ]


def is_hidden(cell: NotebookNode) -> bool:
    """Hidden cells assert the claims of the prose. They run in the build and the tests, and are not published."""
    return "hidden" in cell.metadata.get("tags", [])


def find_placeholders(cell: NotebookNode) -> list[str]:
    return PLACEHOLDER.findall(cell.source) if cell.cell_type == "markdown" else []


def insert_probes(notebook: NotebookNode) -> NotebookNode:
    """The notebook with a hidden cell before each piece of prose, which prints the values it quotes."""
    cells = []
    for cell in notebook.cells:
        if fields := find_placeholders(cell):
            source = "\n".join(f"print(f'''{{{field}}}''')" for field in fields)
            tags = ["hidden", *cell.metadata.get("tags", [])]
            cells.append(new_code_cell(source, id=f"{cell.id}-probe", metadata={"tags": tags}))
        cells.append(cell)
    return NotebookNode(notebook, cells=cells)


def fill_placeholders(cell: NotebookNode, values: list[str]) -> None:
    """Substitute `values` for the placeholders, and store them in the metadata so that a test can verify them."""
    remaining = iter(values)
    cell.source = PLACEHOLDER.sub(lambda _: next(remaining), cell.source)
    cell.metadata["filled"] = values
