"""Call a function in a CPython process that has only the worker's files, to learn what would run in a browser."""

import importlib.util
import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from sentlib_tools.site.runtime.archive import unpack_archive
from sentlib_tools.site.runtime.bundle import collect_course_files
from sentlib_tools.site.runtime.packages import PACKAGES_DIRECTORY, load_packages

TIMEOUT_SECONDS = 600
# numpy is the host's, since the worker's is WebAssembly.
MAIN_SOURCE = """
import importlib.machinery, json, sys
from pathlib import Path
name, arguments, numpy_parent = json.load(sys.stdin)
sys.path.insert(0, str(Path.cwd()))

class NumpyFinder:
    def find_spec(name, *_):
        return importlib.machinery.PathFinder.find_spec(name, [numpy_parent]) if name == "numpy" else None

sys.meta_path.append(NumpyFinder)
from sentlib_tools.site.runtime.worker.ipython_stub import install_ipython_stub
from sentlib_tools.site.runtime.worker.calls import handle_call
install_ipython_stub()
Path("reply.json").write_text(handle_call(name, json.dumps(arguments)))
"""


def call_natively(name: str, *arguments: Any, extra_files: Mapping[str, bytes] | None = None) -> Any:
    """The JSON result of the function `name`, such as "package.module:function". What it prints is discarded."""
    packages = unpack_archive(load_packages()["packages.bin"])
    files = {path.removeprefix(f"{PACKAGES_DIRECTORY}/"): content for path, content in packages.items()}
    files = {path: content for path, content in files.items() if not path.startswith("numpy")}
    numpy_spec = importlib.util.find_spec("numpy")
    assert numpy_spec and numpy_spec.origin
    with tempfile.TemporaryDirectory() as directory:
        for path, content in (files | collect_course_files(solutions=True) | dict(extra_files or {})).items():
            Path(directory, path).parent.mkdir(parents=True, exist_ok=True)
            Path(directory, path).write_bytes(content)
        process = subprocess.run(
            [sys.executable, "-I", "-S", "-B", "-c", MAIN_SOURCE],
            input=json.dumps([name, arguments, str(Path(numpy_spec.origin).parents[1])]).encode(),
            cwd=directory,
            env=os.environ | {"SENTLIB_DATA": directory, "SENTLIB_DATA_SOURCE": "offline", "SENTLIB_PROGRESS": "off"},
            capture_output=True,
            timeout=TIMEOUT_SECONDS,
        )
        if process.returncode:
            raise RuntimeError(f"The process for {name} failed:\n{process.stderr.decode(errors='replace')}")
        reply = json.loads(Path(directory, "reply.json").read_bytes())
    if "error" in reply:
        raise RuntimeError(f"{name} failed:\n{reply['error']['traceback']}")
    return reply["result"]
