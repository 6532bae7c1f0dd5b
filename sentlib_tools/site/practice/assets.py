"""The files under practice/ in the site."""

import json
import posixpath
import re
from pathlib import Path

from sentlib_tools.site.practice.availability import find_cell_statuses
from sentlib_tools.site.source_files import read_directory
from sentlib_tools.web_packages import fetch_npm_package

STATIC_DIRECTORY = Path(__file__).parent / "static"
EDITOR_PACKAGE = ("prism-code-editor", "5.4.1", "92dfd936176045bce41a52d2bf94fe8339e451bfea1915d3d44d3fae6feef09a")
# The modules that static/editor.js imports.
EDITOR_MODULES = (
    "index.js",
    "extensions/commands/index.js",
    "languages/python.js",
    "prism/languages/python.js",
    "utils/index.js",
)
IMPORT_PATTERN = re.compile(r'^(?:import|export) (?:.* from )?"(\.[^"]+)";', re.MULTILINE)


def render_practice_files() -> dict[str, bytes]:
    """The content of each file, by its path in the site."""
    # `problem` is left out, because a traceback can quote a solution.
    statuses = {
        lesson_id: [
            {"exercise": status["exercise"], "isLive": not status["problem"], "output": status["output"]}
            for status in cell_statuses
        ]
        for lesson_id, cell_statuses in find_cell_statuses().items()
    }
    files = read_directory(STATIC_DIRECTORY, "")
    files["cell-statuses.js"] = f"export const CELL_STATUSES = {json.dumps(statuses)};\n".encode()
    files |= {f"prism-code-editor/{name}": content for name, content in _collect_editor_files().items()}
    return {f"practice/{name}": content for name, content in files.items()}


def _collect_editor_files() -> dict[str, bytes]:
    """The editor's licence and style sheet, and EDITOR_MODULES with all that they import."""
    package = fetch_npm_package(*EDITOR_PACKAGE)
    files = {"LICENSE": (package / "LICENSE").read_bytes(), "layout.css": (package / "dist/layout.css").read_bytes()}
    pending_names = list(EDITOR_MODULES)
    while pending_names:
        if (name := pending_names.pop()) not in files:
            files[name] = (package / "dist" / name).read_bytes()
            imports = IMPORT_PATTERN.findall(files[name].decode())
            pending_names += [posixpath.normpath(f"{name}/../{path}") for path in imports]
    return files
