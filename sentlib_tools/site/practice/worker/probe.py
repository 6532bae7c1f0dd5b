"""Find out which cells of an exercise notebook work with the modules that can be imported, by running its solutions."""

from typing import TypedDict

from sentlib_tools.site.practice.worker.cells import Session, discard_output


class Cell(TypedDict):
    exercise: str | None  # None for a set-up cell
    source: str


class CellStatus(TypedDict):
    exercise: str | None
    problem: str  # empty if the cell is live
    output: str  # of a live set-up cell, when it runs without the answers


def probe_notebooks(notebooks: dict[str, list[Cell]]) -> dict[str, list[CellStatus]]:
    """The status of each cell, by lesson id. An answer cell is live if its check accepts its source."""
    return {lesson_id: _probe_cells(cells) for lesson_id, cells in notebooks.items()}


def _probe_cells(cells: list[Cell]) -> list[CellStatus]:
    """`setup_session` runs no answer, so the output that is published cannot hold a solution's values."""
    session, setup_session, statuses = Session(), Session(), list[CellStatus]()
    for cell in cells:
        exercise_id, previous_namespace, chunks = cell["exercise"], session.namespace.copy(), list[str]()
        result = session.run_cell(cell["source"], exercise_id, discard_output)
        if exercise_id and "error" not in result:
            result = session.check_answer(exercise_id, discard_output)
        problem = result.get("error") or ("" if result.get("outcome", "right") == "right" else result["summary"])
        if not exercise_id and not problem:
            setup_session.run_cell(cell["source"], None, chunks.append)
        statuses.append({"exercise": exercise_id, "problem": problem, "output": "".join(chunks)})
        if problem:  # the page does not run this cell
            session.namespace.clear()
            session.namespace.update(previous_namespace)
    return statuses
