"""A process that imports the slow libraries once, and forks a kernel for each request.

It runs on Linux only: Windows has no fork(), and macOS enters its sandbox through exec(). A kernel inherits the
server's memory, so the server is a new interpreter that never reads a submission, a lesson or a user's file.
Each line of standard input is a request in JSON. The reply is the kernel's process id.
"""

import contextlib
import gc
import json
import os
import signal
import sys
import tempfile
from importlib import import_module
from pathlib import Path
from typing import TypedDict

lazy import numpy

from sentlib_tools.grading import launcher

COMMAND = [sys.executable, "-P", "-m", "sentlib_tools.grading.fork_server"]
# None of these may start a thread, as Polars does, or read the home directory, as matplotlib does.
PRELOADED_MODULES = [
    *("ipykernel.kernelapp", "ipykernel.debugger", "ipywidgets", "jinja2", "landlockpy", "pyseccomp", "pandas"),
    *("sklearn.feature_extraction.text", "sklearn.linear_model", "sklearn.naive_bayes", "sklearn.pipeline"),
    *("sentlib.data.corpora", "sentlib.models.naive_bayes", "sentlib.practice.card_exercise"),
    "sentlib_tools.grading.in_kernel",
]


class Request(TypedDict):
    arguments: list[str]  # for `launcher.main`
    working_directory: str
    variables: dict[str, str]  # added to the server's environment
    log_path: str  # for standard error


def preload_modules() -> None:
    launcher.reduce_startup_time()
    for name in PRELOADED_MODULES:
        import_module(name)
    gc.freeze()  # a collection in a kernel would otherwise copy every page that holds an object


def serve_requests() -> Request | None:
    """Return the request in each child process. In the server, return None at the end of standard input."""
    pid = 0
    try:
        for line in sys.stdin:
            _reap_kernel(pid)
            pid = 0
            if not (pid := os.fork()):
                return json.loads(line)
            print(pid, flush=True)
    finally:
        _reap_kernel(pid)
    return None


def _reap_kernel(pid: int) -> None:
    """Until this call, an exited kernel is a zombie, so no other process can get its id."""
    if pid:
        with contextlib.suppress(ProcessLookupError):
            os.killpg(pid, signal.SIGKILL)
        os.kill(pid, signal.SIGKILL)  # it may not have its own process group yet
        os.waitpid(pid, 0)


def _isolate_child(request: Request) -> None:
    """Replace the state that a new interpreter would not share with the server, or with another kernel."""
    os.setsid()
    null_descriptor = os.open(os.devnull, os.O_RDWR)
    for target, source in enumerate([null_descriptor, null_descriptor, os.open(request["log_path"], os.O_WRONLY)]):
        os.dup2(source, target)
    os.closerange(3, max(int(path.name) for path in Path("/proc/self/fd").iterdir()) + 1)
    os.chdir(request["working_directory"])
    os.environ.update(request["variables"])
    tempfile.tempdir = None
    numpy.random.seed()  # the standard library's `random` reseeds itself after a fork


def main() -> None:
    preload_modules()
    if request := serve_requests():
        _isolate_child(request)
        launcher.main(*request["arguments"])
    else:
        os._exit(0)  # finalizing the preloaded modules is slow


if __name__ == "__main__":
    main()
