"""Select the lessons' files that the worker needs. A lesson's directory may also hold private files, such as marks."""

import ast
import re
from collections.abc import Iterator, Mapping
from importlib.util import resolve_name
from pathlib import Path

from sentlib.discovery import LESSONS_PACKAGE, MANIFEST, find_labs, find_lessons, find_notebooks
from sentlib.practice.cards import CARDS_FILE
from sentlib_tools.site.cells import classify_cell, read_cells
from sentlib_tools.site.practice.notebooks import read_runnable_cells
from sentlib_tools.site.source_files import CODE_SUFFIXES, find_files

DATA_SUFFIXES = {".toml", ".csv"}
ENTRY_NAMES = (MANIFEST, CARDS_FILE, "checks.py", "style.css")  # sentlib loads these by convention
QUOTED_FILE_NAME = re.compile(r"""(?<=["'/])[^"'/\n]+\.\w+(?=["'])""")


def collect_lesson_files() -> dict[str, bytes]:
    """The entry files and all that they or a browser's cells refer to, transitively, by path in a checkout."""
    paths: dict[str, Path] = {}
    pending_names = [f"{LESSONS_PACKAGE}/{lab.template}" for lab in find_labs().values()]
    pending_names += [
        name for lab in find_labs().values() for name in _list_modules(f"{lab.lesson.package}.{lab.module}")
    ]
    for lesson in find_lessons().values():
        prefix = f"{LESSONS_PACKAGE}/{lesson.directory.name}/"
        paths |= find_files(lesson.directory, prefix, CODE_SUFFIXES | DATA_SUFFIXES)
        pending_names += [prefix + name for name in (*ENTRY_NAMES, "__init__.py")]
    cell_sources = [cell["source"] for cells in read_runnable_cells("exercises").values() for cell in cells]
    for source in (*cell_sources, *read_lab_sources()):
        pending_names += _find_imports(source, package="")
    files = {}
    while pending_names:
        if (name := pending_names.pop()) in paths and name not in files:
            files[name] = paths[name].read_bytes()
            pending_names += _find_references(name, files[name], paths)
    return dict(sorted(files.items()))


def read_lab_sources() -> list[str]:
    """The source of each cell of the site that creates a lab."""
    cells = (cell for path in find_notebooks("notebooks") for cell in read_cells(path))
    return list(dict.fromkeys(cell.source for cell in cells if classify_cell(cell, None).kind == "lab"))


def _find_references(name: str, content: bytes, paths: Mapping[str, Path]) -> Iterator[str]:
    """The modules that the file `name` imports, and those of `paths` whose file name it has in quotes."""
    if Path(name).suffix not in CODE_SUFFIXES:
        return
    if name.endswith(".py"):
        yield from _find_imports(content, package=".".join(name.split("/")[:-1]))
    source, lesson_name = content.decode(errors="replace"), name.split("/")[1]
    file_names = set(QUOTED_FILE_NAME.findall(source))
    for candidate, path in paths.items():
        if path.name in file_names:
            owner_name = candidate.split("/")[1]
            if owner_name == lesson_name or f"{owner_name}/{path.name}" in source:  # as a template is named
                yield candidate


def _find_imports(source: str | bytes, package: str) -> Iterator[str]:
    """The paths that each import in `source` could load. `package` is the anchor of a relative import."""
    try:
        module = ast.parse(source)
    except SyntaxError:  # a blank answer, or a cell with an IPython magic
        return
    for node in ast.walk(module):
        if isinstance(node, ast.Import | ast.ImportFrom):
            prefix = ""
            if isinstance(node, ast.ImportFrom):
                prefix = resolve_name("." * node.level + (node.module or ""), package) + "."
            for alias in node.names:
                yield from _list_modules(prefix + alias.name)


def _list_modules(dotted_name: str) -> Iterator[str]:
    """The path of `dotted_name` and of each of its parents, both as a module and as a package."""
    parts = dotted_name.split(".")
    for length in range(1, len(parts) + 1):
        yield from ("/".join(parts[:length]) + ending for ending in (".py", "/__init__.py"))
