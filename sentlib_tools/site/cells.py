"""Adapt a notebook's cells to the site, and classify them for the page's scripts."""

import re
from dataclasses import dataclass
from pathlib import Path

import nbformat
from markupsafe import Markup
from nbformat import NotebookNode

from sentlib.discovery import find_labs
from sentlib.practice import cards
from sentlib.practice.questions import Question

# Each pattern matches the plain text of a widget's snapshot.
KIND_PATTERNS = {"recall": r"<recall: (.+)>", "review": r"<review>", "map": r"<your map>", "lab": r"<.+ lab>"}
LAB_CALL = re.compile(r"\blabs\.(\w+)\(")
NOTEBOOK_ONLY_START, NOTEBOOK_ONLY_END = "<!-- notebook only -->", "<!-- end notebook only -->"
STILL_NOTE = re.compile(r'<div class="sl-note">This is a still picture\.[^<]*</div>')


class UnclosedMarkerError(ValueError):
    """NOTEBOOK_ONLY_START has no NOTEBOOK_ONLY_END after it."""


@dataclass(frozen=True)
class CellRole:
    """The `data-` attributes of a cell's element. Those that are None are left out."""

    kind: str
    exercise: str | None = None
    cards: str | None = None  # ids, separated by spaces
    lab: str | None = None  # a slug of `find_labs`

    def create_questions(self) -> list[Question]:
        """The questions of a recall cell. Its stored snapshot has no answers, so they are rendered again."""
        return [cards.find_card(card_id).create_example() for card_id in (self.cards or "").split()]


def classify_cell(cell: NotebookNode, previous_cell: NotebookNode | None) -> CellRole:
    if exercise_id := cell.metadata.get("answer"):
        return CellRole("answer", exercise=exercise_id)
    if previous_cell and (exercise_id := previous_cell.metadata.get("answer")):  # the builder puts the check next
        return CellRole("check", exercise=exercise_id)
    for output in cell.get("outputs", []):
        for kind, pattern in KIND_PATTERNS.items():
            if match := re.fullmatch(pattern, output.get("data", {}).get("text/plain", "")):
                if kind == "recall":
                    return CellRole(kind, cards=match[1].replace(", ", " "))
                return CellRole(kind, lab=_find_lab_slug(cell.source) if kind == "lab" else None)
    return CellRole("other")


def read_cells(notebook_path: Path) -> list[NotebookNode]:
    """The cells that the site shows."""
    try:
        return remove_notebook_only(nbformat.v4.reads(notebook_path.read_text(encoding="utf-8")).cells)
    except ValueError as error:
        raise ValueError(f"{notebook_path}: {error}") from None


def remove_notebook_only(cells: list[NotebookNode]) -> list[NotebookNode]:
    """`cells` without what lies between the two markers, which may be in different Markdown cells."""
    kept_cells, is_skipping = [], False
    for cell in cells:
        if cell.cell_type == "markdown":
            source = NOTEBOOK_ONLY_START * is_skipping + cell.source
            source = re.sub(f"{NOTEBOOK_ONLY_START}.*?{NOTEBOOK_ONLY_END}", "", source, flags=re.DOTALL)
            source, marker, _ = source.partition(NOTEBOOK_ONLY_START)
            kept_cells.append(NotebookNode(cell, source=source))
            is_skipping = bool(marker)
        elif not is_skipping:
            kept_cells.append(cell)
    if is_skipping:
        raise UnclosedMarkerError(f"{NOTEBOOK_ONLY_START} has no {NOTEBOOK_ONLY_END} after it.")
    return kept_cells


def convert_html_output(html: str, still_note: Markup) -> Markup:
    """`html` without its script, and with `still_note` in place of a snapshot's advice to run the cell."""
    return Markup(STILL_NOTE.sub(lambda _: still_note, html.partition("<script>")[0]))


def is_aligned(text: str) -> bool:
    """Whether `text` has columns that are aligned with spaces, which wrapping would break."""
    return len(re.findall(r"^.*\S {2,}\S", text, re.MULTILINE)) > 1


def _find_lab_slug(source: str) -> str | None:
    return next((slug for slug, lab in find_labs().items() if lab.name in LAB_CALL.findall(source)), None)
