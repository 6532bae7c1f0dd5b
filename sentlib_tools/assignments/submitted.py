"""What a submitted handout holds, read without running it."""

import re
from itertools import takewhile
from pathlib import Path

from sentlib_tools.assignments.handout_text import ANSWER_PLACEHOLDER, MARKER
from sentlib_tools.grading.submission import MAX_ANSWER_LENGTH, Submission, UnreadableSubmissionError, read_submission

MAX_ID_LENGTH = 200
# Not parsed as Python, since 00123 without quotes is a syntax error.
ID_ASSIGNMENT = re.compile(r"""^student_id[ \t]*=[ \t]*(?:"(.*?)"|['‘’](.*?)['’]|[“”](.*?)[”"]|([\w@.+-]+))""", re.M)


def read_student_id(path: Path) -> str:
    """The id that the student typed in the notebook at `path`. Empty if there is none or the file is unreadable."""
    try:
        return find_student_id(read_submission(path))
    except UnreadableSubmissionError:
        return ""


def find_student_id(submission: Submission) -> str:
    sources = (cell.source for cell in submission.cells if cell.is_code)
    typed_ids = ("".join(groups).strip() for source in sources for groups in ID_ASSIGNMENT.findall(source))
    return next(filter(None, typed_ids), "")[:MAX_ID_LENGTH]


def find_item_ids(submission: Submission, kind: str) -> list[str]:
    """The ids in the markers of `kind`, which is "exercise" or "question"."""
    markers = (MARKER.match(cell.source) for cell in submission.cells)
    return [marker["id"] for marker in markers if marker and marker["kind"] == kind and marker["id"]]


def find_present_ids(submission: Submission) -> set[str]:
    """Every item id in a marker, a check or an answer cell's metadata."""
    cell_ids = {item_id for cell in submission.cells for item_id in (cell.answer_id, *cell.mentioned_ids)}
    return cell_ids.union(find_item_ids(submission, "exercise"), find_item_ids(submission, "question"))


def find_open_answer(submission: Submission, item_id: str) -> str:
    """The text of every cell between the question and the next heading, of any type. Empty if there is no answer."""
    sources = [cell.source for cell in submission.cells]
    indices = (index for index, source in enumerate(sources) if (m := MARKER.match(source)) and m["id"] == item_id)
    if (index := next(indices, None)) is None:
        cells = [cell for cell in submission.cells if cell.answer_id == item_id]
    else:  # an answer cell also counts wherever it was moved
        following = list(takewhile(lambda cell: not MARKER.match(cell.source), submission.cells[index + 1 :]))
        numbers = {cell.number for cell in following if not cell.answer_id}
        cells = [cell for cell in submission.cells if cell.number in numbers or cell.answer_id == item_id]
    texts = (cell.source.replace(ANSWER_PLACEHOLDER, "").strip() for cell in cells)
    return "\n\n".join(filter(None, texts))[:MAX_ANSWER_LENGTH]
