"""Find the labs that a browser can run, by running each lab's cell with only the packages and data that it has."""

from sentlib_tools.site.runtime.lesson_files import read_lab_sources
from sentlib_tools.site.runtime.native import call_natively


def find_live_labs() -> list[str]:
    """The source of each cell that creates a lab in a browser."""
    return call_natively("sentlib_tools.site.runtime.worker.cells:select_working_labs", read_lab_sources())
