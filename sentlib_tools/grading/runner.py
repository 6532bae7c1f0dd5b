"""Run cells under pytest and nbval in a new kernel, within the time and memory limits, and record each result."""

import contextlib
import json
import os
import re
import shutil
import signal
import tempfile
import time
from collections.abc import Generator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from queue import Empty
from typing import Any, NoReturn

import pytest
from nbformat.v4 import new_code_cell, new_notebook
from nbval.kernel import RunningKernel

from sentlib.files import write_atomically
from sentlib_tools.grading import in_kernel
from sentlib_tools.grading.grades import Settings, Verdict
from sentlib_tools.grading.kernel import POLL_INTERVAL_SECONDS, Kernel

INTERRUPT_TIMEOUT_SECONDS = 5
PYTEST_OPTIONS = [
    *("-p", "nbval.plugin", "--nbval-lax", "--nbval-current-env"),
    *("--noconftest", "--capture=no", "--tb=no", "--assert=plain", "-p", "no:cacheprovider"),
    *("-p", "no:unraisableexception"),  # it collects all garbage several times over after each run
]
# The user's own pytest plugins and options are disabled.
PYTEST_VARIABLES = {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1", "PYTEST_ADDOPTS": "", "PYTEST_PLUGINS": ""}


class KernelStartError(RuntimeError):
    """The kernel failed before the submission's first cell."""


@dataclass
class CellResult:
    error: str = ""  # completes "The cell ..."
    timed_out: bool = False
    is_fatal: bool = False  # no later cell could run
    verdict: Verdict | None = None


def run_cells(sources: list[str], lessons: Sequence[str], settings: Settings) -> list[CellResult]:
    """A result for each cell, up to the first fatal one. This changes the working directory: call it in a worker."""
    cells = [new_code_cell(source) for source in (in_kernel.format_call("prepare_kernel", *lessons), *sources)]
    with tempfile.TemporaryDirectory(prefix="sentlib-", ignore_cleanup_errors=True) as temporary_directory:
        kernel = Kernel(Path(temporary_directory), settings)
        monitor = CellMonitor(kernel, settings)
        pytest_directory = Path(temporary_directory, "grader", "pytest")
        pytest_directory.mkdir(parents=True)
        write_atomically(pytest_directory / "submission.ipynb", json.dumps(new_notebook(cells=cells)))
        write_atomically(pytest_directory / "pytest.ini", "")
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr("nbval.kernel.start_new_kernel", kernel.start)
            patch.chdir(pytest_directory)
            for name, value in PYTEST_VARIABLES.items():
                patch.setenv(name, value)
            previous_handler = signal.signal(signal.SIGTERM, lambda *arguments: _exit_worker(kernel))
            try:
                pytest.main(["submission.ipynb", "-c", "pytest.ini", *PYTEST_OPTIONS], plugins=[monitor])
            finally:
                kernel.kill_processes()
                signal.signal(signal.SIGTERM, previous_handler)
    if not monitor.results or monitor.results[0].error:
        cause = f"it {monitor.results[0].error}" if monitor.results else monitor.setup_error
        raise KernelStartError(f"The kernel did not start, which is no fault of the submission: {cause}")
    return monitor.results[1:]


def _exit_worker(kernel: Kernel) -> NoReturn:
    """Handle SIGTERM without raising, since pytest and asyncio can catch an exception and continue."""
    try:
        kernel.kill_processes()
        shutil.rmtree(kernel.directory, ignore_errors=True)
    finally:
        os._exit(1)


@dataclass(eq=False)
class CellMonitor:
    """A pytest plugin. Without it, nbval waits for the full timeout on a dead kernel, and stops after a timeout."""

    kernel: Kernel
    settings: Settings
    results: list[CellResult] = field(default_factory=list)
    setup_error: str = ""
    nbval_kernel: Any = None

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_call(self, item: Any) -> Generator[None]:
        self.nbval_kernel = item.parent.kernel
        if self.nbval_kernel.km is not self.kernel.manager:
            self.setup_error = item.session.shouldfail = "nbval started its own kernel, outside the sandbox."
            pytest.fail(self.setup_error)
        self.results.append(result := CellResult())
        self.nbval_kernel.await_reply = self._await_reply
        item.output_timeout = 30  # nbval's default of 5 seconds is too short under load
        try:
            return (yield)
        finally:
            for output in item.test_outputs or []:
                if verdict := output.get("data", {}).get(in_kernel.VERDICT_MIME_TYPE):
                    result.verdict = Verdict(
                        **{name: str(verdict[name]) for name in Verdict._fields if name in verdict}
                    )
                elif output.output_type == "error" and not result.error and output.ename != "Unsolved":
                    result.error = f"raised `{_format_error(output.ename, output.evalue)}`"
            if not (result.is_fatal or self.nbval_kernel.is_alive()):
                result.error, result.is_fatal = "killed the kernel", True
            if result.is_fatal or self.results[0].error:
                item.session.shouldfail = result.error

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_teardown(self, item: pytest.Item, nextitem: pytest.Item | None) -> None:
        if nextitem is None or item.session.shouldfail:
            self.kernel.kill_processes()
            if hasattr(self.nbval_kernel, "km"):  # nbval does not close the channels of a dead kernel
                self.nbval_kernel.stop()

    def pytest_runtest_makereport(self, call: pytest.CallInfo[None]) -> None:
        if call.when == "setup" and call.excinfo:
            self.setup_error = call.excinfo.exconly()

    def _await_reply(self, message_id: str, timeout: float) -> None:
        result, timeout_seconds = self.results[-1], self.settings.timeout_seconds
        # The first cell is the grader's own, so it has nbval's `timeout`.
        if self._poll_reply(message_id, timeout_seconds if len(self.results) > 1 else timeout):
            return
        if self.nbval_kernel.is_alive():
            result.error, result.timed_out = f"ran past the time limit of {timeout_seconds:g} seconds", True
            self.nbval_kernel.interrupt()
            if self._poll_reply(message_id, INTERRUPT_TIMEOUT_SECONDS):
                return
            result.error += " and ignored the interrupt"
        self._abort_kernel(result.error or "killed the kernel")

    def _poll_reply(self, message_id: str, timeout_seconds: float) -> bool:
        """Whether the reply arrives within `timeout_seconds`. Enforces the memory limit while it waits."""
        deadline, has_replied = time.monotonic() + timeout_seconds, False
        while not has_replied and time.monotonic() < deadline and self.nbval_kernel.is_alive():
            with contextlib.suppress(Empty):
                RunningKernel.await_reply(self.nbval_kernel, message_id, timeout=POLL_INTERVAL_SECONDS)
                has_replied = True
            if not has_replied:
                self.kernel.update_processes()
            if self.kernel.measure_memory_bytes() > self.settings.memory_megabytes * 10**6:
                self._abort_kernel(f"exceeded the memory limit of {self.settings.memory_megabytes} MB")
        return has_replied

    def _abort_kernel(self, error: str) -> None:
        self.kernel.kill_processes()
        self.results[-1].error, self.results[-1].is_fatal = error, True
        pytest.fail(error)


def _format_error(name: str, message: str) -> str:
    """Omit the name of the temporary file that a SyntaxError's `message` holds."""
    message = re.sub(r"\(\d+\.py, line", "(line", message[:200])
    return f"{name}: {message}" if message else name
