"""The notebook that students get, and the same notebook with every answer right."""

import re
import textwrap
from dataclasses import dataclass, field
from typing import Any

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell

from sentlib.practice.card_exercise import CardExercise
from sentlib.practice.handout.serialization import compress_json
from sentlib.practice.handout.session import FORMAT_VERSION
from sentlib.practice.handout.student_ids import compute_variant
from sentlib_tools.assignments import handout_text
from sentlib_tools.assignments.assignment import Assignment
from sentlib_tools.assignments.excerpts import ExerciseFile, Section, read_exercise_file
from sentlib_tools.assignments.exercise_sets import ExerciseSet
from sentlib_tools.assignments.items import Item, create_item
from sentlib_tools.assignments.names import find_names
from sentlib_tools.assignments.packing import pack_item
from sentlib_tools.builder.source import LOCKED, assemble_notebook

EXERCISE_REFERENCE = re.compile(r"\b[Ee]xercise (\d+)\b")
NUMBERED_HEADING = re.compile(r"\A## \d.*\n*")


def build_handout(assignment: Assignment) -> NotebookNode:
    return _HandoutBuilder(assignment).build_notebook()


def build_solved_handout(assignment: Assignment, student_id: str) -> NotebookNode:
    return _HandoutBuilder(assignment, student_id, is_solved=True).build_notebook()


@dataclass
class _HandoutBuilder:
    assignment: Assignment
    student_id: str = ""
    is_solved: bool = False
    cells: list[NotebookNode] = field(default_factory=list)
    entries: dict[str, dict[str, Any]] = field(default_factory=dict)  # what `Handout` reads, by item id
    bindings: dict[str, str] = field(default_factory=dict)  # for each name, the source that defined it last
    files: dict[str, ExerciseFile] = field(default_factory=dict)  # by the prefix of the ids
    introduced_prefixes: set[str] = field(default_factory=set)

    def build_notebook(self) -> NotebookNode:
        if any(item.variant_count > 1 for item in self.assignment.items):
            self._add_prose(handout_text.STUDENT_ID_TEXT)
            self.cells.append(new_code_cell(handout_text.STUDENT_ID_SOURCE.format(self.student_id)))
        for number, item in enumerate(self.assignment.items, start=1):
            self._add_item(item, number)
        self._add_prose(handout_text.CLOSING_TEXT)
        self.cells.append(new_code_cell("handout.show_summary()"))
        loader = handout_text.LOADER_SOURCE.format(compress_json({"version": FORMAT_VERSION, "items": self.entries}))
        opening_cells = [
            new_markdown_cell(handout_text.format_introduction(self.assignment)),
            new_code_cell(loader, metadata=LOCKED | {"jupyter": {"source_hidden": True}}),
        ]
        return assemble_notebook(opening_cells + self.cells, {"assignment": self.assignment.title})

    def _add_item(self, item: Item, number: int, is_marked: bool = True) -> None:
        heading = (handout_text.format_heading if is_marked else handout_text.format_prerequisite_heading)(item, number)
        if item.is_manual:
            self._add_prose(heading)
            answer = "An answer." if self.is_solved else handout_text.ANSWER_PLACEHOLDER
            self.cells.append(new_markdown_cell(answer, metadata={"answer": item.id, "deletable": False}))
            return
        source = self._add_card(item, heading) if item.card else self._add_exercise(item, heading, number)
        self.cells.append(new_code_cell(source, metadata={"answer": item.id, "deletable": False}))
        self.cells.append(new_code_cell(item.check_source, metadata=dict(LOCKED)))
        self.bindings |= dict.fromkeys(find_names(source).defined, source)
        self.entries[item.id] = _create_entry(item, f"{number}. {item.title}" if is_marked else "")

    def _add_card(self, item: Item, heading: str) -> str:
        """Add the question, and return the source of the answer cell."""
        exercise = item.create_exercise(compute_variant(self.student_id, item.id, item.variant_count))
        assert isinstance(exercise, CardExercise)
        self._add_prose(heading)
        if item.variant_count > 1:
            self.cells.append(new_code_cell(f'handout.show_question("{item.id}")', metadata=dict(LOCKED)))
        else:
            self._add_prose(exercise.task)
        return f"{item.variable} = {exercise.answer_source if self.is_solved else '...'}"

    def _add_exercise(self, item: Item, heading: str, number: int) -> str:
        """Add the task after all that it needs, and return the source of the answer cell."""
        assert item.exercise_set
        exercise_set, prefix = item.exercise_set, item.exercise_set.prefix
        if prefix not in self.files:
            self.files[prefix] = read_exercise_file(exercise_set.directory)
        file = self.files[prefix]
        section = file.get_section(item.variable)
        requirements = file.find_requirements(section)
        for earlier in requirements:
            if isinstance(earlier, Section) and (earlier_id := f"{prefix}.{earlier.name}") not in self.entries:
                if any(other.id == earlier_id for other in self.assignment.items):
                    raise ValueError(f"{self.assignment.path}: {item.id} builds on {earlier_id}, so list it later.")
                self._add_item(create_item(earlier_id, exercise_set), number, is_marked=False)
        self._add_prose(heading)
        for cell in file.preamble.cells:
            if cell.cell_type == "code":
                self._add_setup(cell.source)
            elif prefix not in self.introduced_prefixes:
                self._add_prose(cell.source)
        self.introduced_prefixes.add(prefix)
        for source in requirements:
            if isinstance(source, str):
                self._add_setup(source)
        for cell in section.cells:
            if cell.cell_type == "code":
                self._add_setup(cell.source, is_required=True)
            else:
                self._add_prose(self._adapt_task(cell.source, exercise_set))
        return section.solution if self.is_solved else section.blank

    def _adapt_task(self, text: str, exercise_set: ExerciseSet) -> str:
        """Demote the headings. Name each exercise that `text` cites by number, and quote its task if it is absent."""
        sections = dict(enumerate(self.files[exercise_set.prefix].sections.values(), start=1))
        quotations = []

        def format_reference(match: re.Match[str]) -> str:
            section = sections.get(int(match[1]))
            if not section or (item_id := f"{exercise_set.prefix}.{section.name}") not in exercise_set.exercises:
                return match[0]
            title = exercise_set.exercises[item_id].title
            if item_id not in self.entries:
                task = f"**{title}** (for reference). {NUMBERED_HEADING.sub('', section.prose)}"
                quotations.append(textwrap.indent(task, "> ", lambda line: True))
            return f"“{title}”"

        text = EXERCISE_REFERENCE.sub(format_reference, NUMBERED_HEADING.sub("", text))
        return "\n\n".join([re.sub(r"\A## ", "### ", text), *quotations])

    def _add_setup(self, source: str, is_required: bool = False) -> None:
        """Add a code cell, unless it is optional and an earlier copy still defines all of its names."""
        names = find_names(source).defined
        is_new = all(cell.source != source for cell in self.cells)
        if is_required or is_new or any(self.bindings.get(name) != source for name in names):
            self.cells.append(new_code_cell(source))
            self.bindings |= dict.fromkeys(names, source)

    def _add_prose(self, text: str) -> None:
        if text:
            self.cells.append(new_markdown_cell(text, metadata=dict(LOCKED)))


def _create_entry(item: Item, heading: str) -> dict[str, Any]:
    """Students have the course's exercises and cards, so only the teacher's own are packed."""
    entry: dict[str, Any] = {"heading": heading, "variable": item.variable, "variant_count": item.variant_count}
    if item.is_own:
        entry["variants"] = [pack_item(item, variant) for variant in range(item.variant_count)]
    elif item.card and item.exercise:
        entry["card"] = {"title": item.title, "hints": list(item.exercise.hints)}
    return entry
