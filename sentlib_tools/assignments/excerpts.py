"""Split an exercises.md into its preamble and one section for each exercise, and find what a section needs."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from nbformat import NotebookNode
from nbformat.v4 import new_markdown_cell

from sentlib_tools.assignments.names import find_names
from sentlib_tools.builder.source import is_hidden, split_cells

EXERCISES_FILE = "exercises.md"
HEADING = re.compile(r"^(?=## )", re.MULTILINE)
RELATIVE_LINK = re.compile(r"\[([^\]]+)\]\((?![a-z]+:)[^)]*\.ipynb[^)]*\)")
# The title, and a lesson's opening paragraph on how to work through its exercise notebook.
TITLE = re.compile(r"\A# .*\n*")
OPENING = re.compile(r"\A(?:.+\n)*?.*\[the lesson\]\(.*(?:\n.+)*\n*")


@dataclass(eq=False)
class Section:
    """The cells from the end of one exercise to the end of the next. Those of a card have no blank or solution."""

    name: str = ""
    cells: list[NotebookNode] = field(default_factory=list)  # prose and set-up code
    blank: str = ""
    solution: str = ""

    @property
    def prose(self) -> str:
        return "\n\n".join(cell.source for cell in self.cells if cell.cell_type == "markdown")

    @property
    def setup_sources(self) -> list[str]:
        return [cell.source for cell in self.cells if cell.cell_type == "code"]


@dataclass(frozen=True, eq=False)
class ExerciseFile:
    path: Path
    preamble: Section
    sections: dict[str, Section]  # by name, in order

    def get_section(self, name: str) -> Section:
        section = self.sections.get(name)
        if not (section and section.blank and section.solution):
            raise ValueError(
                f"{self.path} needs two code blocks for {name}, which open with "
                f'`python tags=["blank"] answer="{name}"` and `python tags=["solution"] answer="{name}"`.'
            )
        return section

    def find_requirements(self, section: Section) -> list[Section | str]:
        """The earlier exercises and set-up sources that define a name which `section` uses, in order.

        A variable of an earlier set-up cell also counts if the task mentions it.
        """
        sources = [*section.setup_sources, section.blank, section.solution]
        own_names = {name for source in section.setup_sources for name in find_names(source).defined} | {section.name}
        needed = {name for source in sources for name in find_names(source).needed} - own_names
        mentioned = set(re.findall(r"\w+", " ".join(re.findall(r"`([^`]+)`", section.prose)))) - own_names
        sections = list(self.sections.values())
        requirements: list[Section | str] = []
        for earlier in reversed(sections[: sections.index(section)]):
            if names := needed & find_names(earlier.solution).defined:
                requirements.append(earlier)
                needed -= names
            for source in reversed(earlier.setup_sources):
                defined, assigned, used = find_names(source)
                if defined & needed or assigned & mentioned:
                    requirements.append(source)
                    needed, mentioned = needed - defined | used, mentioned - defined
        return requirements[::-1]


def read_exercise_file(directory: Path) -> ExerciseFile:
    """Text after the last exercise is left out, as are hidden cells and links to other notebooks."""
    path = directory / EXERCISES_FILE
    try:
        cells = list(_split_at_headings(OPENING.sub("", TITLE.sub("", path.read_text(encoding="utf-8-sig").lstrip()))))
    except FileNotFoundError:
        raise FileNotFoundError(f"{path} is missing. It holds the tasks, blanks and solutions.") from None
    except ValueError as error:
        raise ValueError(f"{path} is not an exercise file in UTF-8: {error}") from None
    first_index = next((i for i, cell in enumerate(cells) if _get_name(cell) or cell.source.startswith("## ")), 0)
    sections: dict[str, Section] = {}
    pending: list[NotebookNode] = []
    for cell in cells[first_index:]:
        if not (name := _get_name(cell)):
            pending.append(cell)
            continue
        section, tags = sections.setdefault(name, Section(name)), cell.metadata.get("tags", [])
        if "solution" in tags:
            section.solution = cell.source
        elif "blank" in tags:
            section.blank = cell.source
        if not section.cells:  # text between a blank and its solution belongs to the solution
            section.cells = pending
        pending = []
    return ExerciseFile(path, Section(cells=cells[:first_index]), sections)


def _get_name(cell: NotebookNode) -> str:
    return cell.metadata.get("answer") or cell.metadata.get("card", "")


def _split_at_headings(markdown: str) -> Iterator[NotebookNode]:
    for cell in split_cells(markdown):
        if cell.cell_type == "markdown":
            parts = (RELATIVE_LINK.sub(r"\1", part).strip() for part in HEADING.split(cell.source))
            yield from (new_markdown_cell(part) for part in parts if part)
        elif _get_name(cell) or not (is_hidden(cell) or "solution" in cell.metadata.get("tags", [])):
            yield cell
