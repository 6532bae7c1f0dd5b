"""Which cells of the exercise notebooks work in the browser. Run this module to list those that do not, and why."""

from functools import cache

from sentlib_tools.site.practice.notebooks import read_runnable_cells
from sentlib_tools.site.practice.worker.probe import CellStatus
lazy from sentlib_tools.site.runtime.native import call_natively

PROBE_FUNCTION = "sentlib_tools.site.practice.worker.probe:probe_notebooks"


@cache
def find_cell_statuses() -> dict[str, list[CellStatus]]:
    """Each cell's status by lesson id, from running the solutions in a process that has only the browser's files."""
    return call_natively(PROBE_FUNCTION, read_runnable_cells("solutions"))


if __name__ == "__main__":
    for lesson_id, statuses in find_cell_statuses().items():
        for status in statuses:
            if problem := status["problem"]:
                print(status["exercise"] or f"{lesson_id} (set-up)", problem.strip().splitlines()[-1][:150])
