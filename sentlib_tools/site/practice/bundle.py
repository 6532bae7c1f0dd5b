"""The files that the checks, the cards and the map need in the browser's Python, beside the course's packages."""

from pathlib import Path

from sentlib_tools.site.practice.notebooks import strip_notebooks
from sentlib_tools.site.source_files import read_directory


def get_bundle_files(solutions: bool) -> dict[str, bytes]:
    """The content of each file, by its path relative to the parent of the `sentlib` package."""
    modules = read_directory(Path(__file__).parent / "worker", "sentlib_tools/site/practice/worker/")
    return modules | strip_notebooks(solutions)
