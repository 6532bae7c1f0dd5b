"""The part of the grader that runs inside a submission's kernel: `prepare_kernel`, then a call for each check."""

import json
import os
import sys
from collections.abc import Awaitable, Callable
from functools import partial
from pathlib import Path
from typing import Any, NoReturn

from ipykernel.comm.comm import BaseComm
from IPython.core.getipython import get_ipython

from sentlib.practice import syllabus
from sentlib.practice.answers import normalize_answer
from sentlib.practice.handout.serialization import decode_value, format_json, record_outputs
from sentlib.practice.handout.session import Handout
from sentlib.practice.handout.unpacking import unpack_exercise
from sentlib_tools.grading.grades import EXPORTED, Verdict, create_verdict

VERDICT_MIME_TYPE = "application/vnd.sentlib.verdict+json"
UNDEFINED_MESSAGE = "`{}` is not defined above its check."
MAX_EXPORT_LENGTH = 5_000_000

_namespace_snapshots: dict[str, dict[str, Any]] = {}  # taken at each check that passed, by exercise id


def format_call(function: str, *arguments: str) -> str:
    """Code that calls one of these functions, even if the notebook has rebound the name `check`."""
    return f"__import__('importlib').import_module({__name__!r}).{function}(*{arguments!r})"


def prepare_kernel(*lessons: str) -> None:
    """Discard all output, so that a cell can neither forge a verdict nor exhaust the grader's memory."""
    for lesson in lessons:
        syllabus.load_exercises(lesson)  # a slow import, which should not count against the timeout
    shell: Any = get_ipython()
    sys.stdout = sys.stderr = Path(os.devnull).open("w", errors="replace")  # noqa: SIM115
    shell.display_pub.publish = _discard_output
    BaseComm.publish_msg = _discard_output  # type: ignore[method-assign]  # widgets
    shell.ast_node_interactivity = "none"
    shell.kernel.raw_input = shell.kernel.getpass = _reject_input
    shell.ask_exit = sys.exit  # exit() ends its cell, and not the kernel
    shell.system = shell.system_raw  # the default needs a pseudo-terminal, which the sandbox denies
    shell.InteractiveTB.set_mode("Minimal")  # a traceback is slow to format, and is never shown
    # IPython only prints a UsageError, such as that of an unknown magic. This publishes it like any other error.
    shell.show_usage_error = lambda error: shell._showtraceback(type(error), error, [])
    shell.run_code = partial(_run_statement, shell.run_code)


def judge_exercise(exercise_id: str, packed_json: str = "") -> None:
    """Publish the verdict. A cell that merely ends without an error is no evidence of a right answer.

    `packed_json` defines a teacher's own exercise. The copy in the submitted handout is never trusted.
    """
    exercise = unpack_exercise(json.loads(packed_json)) if packed_json else syllabus.find_course_exercise(exercise_id)
    if _publish_verdict(exercise.name, lambda answer: create_verdict(exercise.judge(answer))).right:
        _namespace_snapshots[exercise_id] = dict(_get_namespace())


def judge_with_handout(exercise_id: str) -> None:
    """Publish the verdict of the handout's own check, for a student who has no assignment file."""
    handout = _get_namespace().get("handout")
    if not isinstance(handout, Handout):
        raise NameError("the handout's first cell is missing or failed")
    name = handout.entries[exercise_id]["variable"]
    _publish_verdict(name, lambda answer: create_verdict(handout.judge_answer(exercise_id, answer)))


def export_answer(name: str) -> None:
    """Publish the value of the variable `name`."""
    _publish_verdict(name, lambda answer: _export_value(normalize_answer(answer)))


def export_outputs(exercise_id: str, cases_json: str) -> None:
    """If the answer passed its check, publish its output for each case, with the names bound as they were then."""
    if snapshot := _namespace_snapshots.get(exercise_id):
        _get_namespace().update(snapshot)
        cases = decode_value(json.loads(cases_json))
        _publish_verdict(exercise_id.partition(".")[2], lambda answer: _export_value(record_outputs(answer, cases)))


def _export_value(value: Any) -> Verdict:
    if len(text := format_json(value)) > MAX_EXPORT_LENGTH:
        return Verdict("wrong", f"The value takes more than {MAX_EXPORT_LENGTH:,} characters to write out.")
    return Verdict(EXPORTED, text)


def _publish_verdict(name: str, judge_answer: Callable[[Any], Verdict]) -> Verdict:
    shell: Any = get_ipython()
    is_defined = name in shell.user_ns
    verdict = judge_answer(shell.user_ns[name]) if is_defined else Verdict("crashed", UNDEFINED_MESSAGE.format(name))
    type(shell.display_pub).publish(shell.display_pub, {VERDICT_MIME_TYPE: verdict._asdict()})
    return verdict


def _get_namespace() -> dict[str, Any]:
    shell: Any = get_ipython()
    return shell.user_ns


async def _run_statement(run_code: Callable[..., Awaitable[bool]], code: Any, result: Any, **options: Any) -> bool:
    """Return whether to abort the cell. An Exception is reported, but the next top-level statement still runs."""
    has_failed = await run_code(code, result, **options)
    return has_failed and not isinstance(result.error_in_exec, Exception)


def _discard_output(*arguments: Any, **options: Any) -> None:
    pass


def _reject_input(*arguments: object, **options: object) -> NoReturn:
    raise EOFError("nobody is there to answer input() during grading")
