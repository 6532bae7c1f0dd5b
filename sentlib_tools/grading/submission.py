"""Read a submitted notebook without running it: its cells, its lesson, and the state of its checks."""

import json
import re
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from nbval.plugin import find_comment_markers, find_metadata_tags

from sentlib.practice import syllabus
from sentlib_tools.grading.check_cells import Step, split_at_checks
from sentlib_tools.grading.grades import Verdict

MAX_MEGABYTES = 300
MAX_ANSWER_LENGTH = 100_000  # characters of an answer that its verdict keeps
CHECK_CALL = re.compile(r"""\bcheck\s*\(\s*(?:exercise_id\s*=\s*)?["']([\w-]+\.\w+)["']""")


class UnreadableSubmissionError(ValueError):
    """The file cannot be read as an exercise notebook."""


class OversizedSubmissionError(UnreadableSubmissionError):
    """The file is larger than MAX_MEGABYTES."""


@dataclass(frozen=True)
class Cell:
    number: int  # counted from 1, Markdown cells included
    is_code: bool
    source: str
    markers: frozenset[str]  # nbval's, from comments and tags: "skip", "check_exception"
    answer_id: str  # the exercise id in an answer cell's metadata, or an empty string

    @property
    def mentioned_ids(self) -> list[str]:
        return CHECK_CALL.findall(self.source)

    @cached_property
    def steps(self) -> list[Step]:
        """The code and the intact checks of this cell, in order."""
        return split_at_checks(self.source) if self.is_code and self.mentioned_ids else [Step(self.source)]

    def has_intact_check(self, exercise_id: str) -> bool:
        return any(step.exercise_id == exercise_id for step in self.steps)

    def __str__(self) -> str:
        first_line = self.source.strip().partition("\n")[0].strip()
        return f"Cell {self.number} (`{first_line[:50]}`)"


@dataclass(frozen=True)
class Submission:
    cells: list[Cell]

    def find_lessons(self) -> list[str]:
        """The lessons with an answer cell or an intact check. Notebook metadata and file names are unreliable."""
        present_ids = [name for cell in self.cells for name in (cell.answer_id, *(s.exercise_id for s in cell.steps))]
        mentioned_ids = [name for cell in self.cells for name in cell.mentioned_ids]
        for exercise_ids in (present_ids, mentioned_ids):
            if lessons := {name.partition(".")[0] for name in exercise_ids} & set(syllabus.get_lesson_numbers()):
                return sorted(lessons)
        return []

    def find_check_cell(self, exercise_id: str, check_source: str = "") -> Cell | Verdict:
        """The cell that checks `exercise_id`, or a Verdict that says why there is none and quotes `check_source`."""
        check_source = check_source or syllabus.format_check_source(exercise_id)
        remedy = f"It needs a code cell below the answer that calls `{check_source}`."
        mentioning_cells = [cell for cell in self.cells if exercise_id in cell.mentioned_ids]
        intact_cells = [cell for cell in mentioning_cells if cell.has_intact_check(exercise_id)]
        if intact_cells:
            # Of several copies, the original is the first below the answer.
            answer_cell = self.find_answer_cell(exercise_id)
            cell = next(
                (cell for cell in intact_cells if answer_cell and cell.number >= answer_cell.number), intact_cells[-1]
            )
            return Verdict("check skipped", f"{cell} is marked for nbval to skip.") if "skip" in cell.markers else cell
        if not mentioning_cells:
            return Verdict("check missing", remedy)
        if edited_cells := [cell for cell in mentioning_cells if cell.is_code]:
            return Verdict("check edited", f"{edited_cells[0]} is not the check that was handed out. {remedy}")
        return Verdict("check missing", f"{mentioning_cells[0]} is not a code cell. {remedy}")

    def find_answer_cell(self, exercise_id: str) -> Cell | None:
        return next((cell for cell in self.cells if cell.answer_id == exercise_id), None)

    def find_answer_source(self, exercise_id: str, check: Cell | Verdict) -> str:
        """The source of the answer cell. If its metadata is lost, that is the last code cell above `check`."""
        cells_above = self.cells[: check.number - 1] if isinstance(check, Cell) else []
        cell = self.find_answer_cell(exercise_id) or next((c for c in reversed(cells_above) if c.is_code), None)
        return cell.source[:MAX_ANSWER_LENGTH] if cell else ""


def read_submission(path: Path) -> Submission:
    """Read the cells' sources and metadata. Stored outputs and the kernelspec do not affect a grade."""
    try:
        if path.stat().st_size > MAX_MEGABYTES * 10**6:
            raise OversizedSubmissionError(
                f"The file is larger than {MAX_MEGABYTES} MB. Clear its outputs and save it again."
            )
        notebook = json.loads(path.read_bytes())
        cells = [_parse_cell(number, cell) for number, cell in enumerate(notebook["cells"], start=1)]
    except OSError as error:
        raise UnreadableSubmissionError(f"The file cannot be read: {error.strerror}.") from None
    except (json.JSONDecodeError, UnicodeDecodeError, RecursionError) as error:
        raise UnreadableSubmissionError(
            f"The file is damaged, or is not a notebook: it is not JSON in UTF-8 ({error})."
        ) from None
    except KeyError, TypeError:
        raise UnreadableSubmissionError(
            "The file is JSON, but does not hold the cells of a version 4 notebook."
        ) from None
    return Submission(cells)


def _parse_cell(number: int, cell: Any) -> Cell:
    source = "".join(cell["source"])
    metadata = cell["metadata"] if isinstance(cell.get("metadata"), dict) else {}
    markers = frozenset(
        name for name, is_enabled in (*find_metadata_tags(metadata), *find_comment_markers(source)) if is_enabled
    )
    return Cell(number, cell["cell_type"] == "code", source, markers, str(metadata.get("answer", "")))
