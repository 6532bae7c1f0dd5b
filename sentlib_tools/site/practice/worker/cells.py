"""Run an exercise notebook's cells in one namespace, as a kernel would, and check an answer."""

import ast
import io
import linecache
import pprint
import sys
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from importlib.util import find_spec
from typing import Any, TypedDict

from sentlib.practice import progress, syllabus
from sentlib.practice.checking import report_result
from sentlib.practice.exercise import BLANK
from sentlib_tools.site.practice.worker.progress_file import format_answer
from sentlib_tools.site.practice.worker.store import BrowserStore

MAX_OUTPUT_LENGTH = 10_000
TRUNCATION_NOTE = f"\n[Only the first {MAX_OUTPUT_LENGTH:,} characters are shown.]\n"
CELL_PREFIXES = ("<answer", "<set-up")  # of the file names under which cells are compiled
WEB_BLANK = BLANK._replace(detail="Replace each `...` in the code, then check it again.")
type Writer = Callable[[str], None]


class CellResult(TypedDict, total=False):
    error: str  # a traceback, if the code raised an exception that no check handled
    outcome: str
    summary: str
    html: str
    answers: list[dict[str, str]]  # for the page to store


class LimitedOutput(io.TextIOBase):
    """A text stream that passes its first MAX_OUTPUT_LENGTH characters to `writer`."""

    def __init__(self, writer: Writer) -> None:
        self.writer, self.remaining_length = writer, MAX_OUTPUT_LENGTH

    def write(self, text: str) -> int:
        if text and self.remaining_length >= 0:
            is_truncated = len(text) > self.remaining_length
            self.writer(text[: self.remaining_length] + (TRUNCATION_NOTE if is_truncated else ""))
            self.remaining_length -= len(text)
        return len(text)


class Session:
    """MemoryError propagates from every method, because it is no verdict on an answer."""

    def __init__(self) -> None:
        self.namespace: dict[str, Any] = {"__name__": "__main__", "input": _reject_input}

    def run_cell(self, source: str, exercise_id: str | None, writer: Writer) -> CellResult:
        """Run the answer to `exercise_id`, or a set-up cell if it is None, and print the value of its last line."""
        file_name = f"<answer {exercise_id}>" if exercise_id else "<set-up>"
        linecache.cache[file_name] = (len(source), None, source.splitlines(keepends=True), file_name)
        with _capture_output(writer) as result:
            module = ast.parse(source, file_name)
            _defer_missing_imports(module)
            expression: ast.expr = ast.Constant(None)
            if module.body and isinstance(last_statement := module.body[-1], ast.Expr):
                expression = last_statement.value
                module.body.pop()
            exec(compile(module, file_name, "exec"), self.namespace)
            code = compile(ast.fix_missing_locations(ast.Expression(expression)), file_name, "eval")
            if (value := eval(code, self.namespace)) is not None:
                pprint.pp(value, compact=True)
        return result

    def check_answer(self, exercise_id: str, writer: Writer) -> CellResult:
        name = exercise_id.partition(".")[2]
        if name not in self.namespace:
            return {"error": f"NameError: your code does not define {name!r}, which is the name that the check uses."}
        answers: list[progress.Answer] = []
        progress.install_store(BrowserStore(answers.append))
        try:
            with _capture_output(writer) as result:
                verdict = syllabus.find_exercise(exercise_id).judge(self.namespace[name])
                if verdict.outcome == "crashed" and "`MemoryError" in verdict.detail:
                    raise MemoryError
                card = report_result(exercise_id, WEB_BLANK if verdict == BLANK else verdict)
                result.update({"outcome": verdict.outcome, "summary": card.summary, "html": card._repr_html_()})
                result["answers"] = list(map(format_answer, answers))
        finally:
            progress.install_store(None)
        return result


def discard_output(text: str) -> None:
    """The Writer for a cell whose output is not shown."""


@contextmanager
def _capture_output(writer: Writer) -> Iterator[CellResult]:
    """Send both standard streams to `writer`, and put an exception's traceback in the yielded result."""
    result, output = CellResult(), LimitedOutput(writer)
    try:
        with redirect_stdout(output), redirect_stderr(output):
            yield result
    except MemoryError:
        raise
    except BaseException as error:  # SystemExit too
        result["error"] = _format_traceback(error)


def _format_traceback(error: BaseException) -> str:
    """The traceback with only the frames of cells."""
    if isinstance(error, ModuleNotFoundError):
        error.add_note("In the browser, you can import the standard library, NumPy and sentlib.")
    summary = traceback.TracebackException.from_exception(error)
    summary.stack[:] = [frame for frame in summary.stack if frame.filename.startswith(CELL_PREFIXES)]
    return "".join(summary.format(chain=False))[-MAX_OUTPUT_LENGTH:]


def _defer_missing_imports(module: ast.Module) -> None:
    """Make each top-level import of a missing package lazy, so that only the code that uses the package fails."""
    for statement in module.body:
        match statement:
            case ast.Import(names=[ast.alias(name=name), *_]) | ast.ImportFrom(module=str(name), level=0):
                if statement.names[0].name != "*" and not _is_importable(name.partition(".")[0]):
                    statement.is_lazy = True


def _is_importable(package: str) -> bool:
    return package in sys.modules or find_spec(package) is not None


def _reject_input(prompt: str = "") -> str:
    raise RuntimeError("input() is not available here. Put the value in the code.")
