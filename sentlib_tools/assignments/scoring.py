"""How each item of a submitted handout is judged.

The kernel gets no reference and no expected hidden output. For a by-hand answer and for hidden cases it only exports
values, as JSON, and this process judges them. Hidden cases run after every step whose output the student will see.
"""

import json
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from pathlib import Path

from sentlib.practice.exercise import Function
from sentlib.practice.handout.serialization import create_replay, decode_value, format_json
from sentlib.practice.handout.student_ids import compute_variant, normalize_student_id
from sentlib_tools.assignments.assignment import Assignment, load_assignment
from sentlib_tools.assignments.items import Item
from sentlib_tools.assignments.packing import BY_HAND_TYPES, pack_item, passes_public_cases
from sentlib_tools.assignments.submitted import find_open_answer, find_student_id
from sentlib_tools.grading.check_cells import Check
from sentlib_tools.grading.grades import EXPORTED, Grade, Verdict, create_verdict
from sentlib_tools.grading.in_kernel import format_call
from sentlib_tools.grading.submission import Submission

HIDDEN_FAILURE_MESSAGE = "It passes the check in the handout, but not every hidden case."
DECODING_ERRORS = (ValueError, TypeError, LookupError, ArithmeticError, RecursionError)


@dataclass(frozen=True)
class HandoutMarker:
    assignment: Assignment

    @cached_property
    def checks(self) -> dict[str, Check]:
        """For each item but the open questions, the code that the kernel runs."""
        return {item.id: _create_check(item) for item in self.assignment.items if item.exercise}

    def create_grade(
        self,
        name: str,
        submission: Submission,
        roster_id: str,
        public_verdicts: Mapping[str, Verdict],
        hidden_verdicts: Mapping[str, Verdict],
    ) -> Grade:
        """`roster_id` is the id to mark for, if known. The verdicts are those that the kernel published."""
        grade, typed_id = Grade(name), find_student_id(submission)
        for item in self.assignment.items:
            if item.is_manual:
                answer = find_open_answer(submission, item.id)
                grade.verdicts[item.id] = Verdict("answered" if answer else "not attempted", answer=answer)
                continue
            verdict = public_verdicts[item.id]
            if isinstance(item.exercise, BY_HAND_TYPES):
                verdict = _judge_by_hand(item, verdict, roster_id or typed_id, typed_id)
            elif item.hidden_cases and verdict.right:
                verdict = _judge_hidden_cases(item, hidden_verdicts[item.id], self.assignment.show_hidden_cases)
            grade.verdicts[item.id] = verdict._replace(answer=public_verdicts[item.id].answer)
        if any(item.variant_count > 1 for item in self.assignment.items):
            grade.notes += _list_id_notes(roster_id, typed_id)
        return grade


def load_marker(assignment_path: Path) -> HandoutMarker:
    """A worker marks many handouts, and loads the assignment again only if its file has changed."""
    return _load_marker(assignment_path, assignment_path.stat().st_mtime_ns)


@lru_cache(maxsize=1)
def _load_marker(assignment_path: Path, modification_time: int) -> HandoutMarker:
    return HandoutMarker(load_assignment(assignment_path))


def _create_check(item: Item) -> Check:
    if isinstance(item.exercise, BY_HAND_TYPES):
        return Check(format_call("export_answer", item.variable), handout_source=item.check_source)
    return Check(
        format_call("judge_exercise", item.id, json.dumps(pack_item(item)) if item.is_own else ""),
        format_call("export_outputs", item.id, format_json(item.hidden_cases)) if item.hidden_cases else "",
        item.check_source,
    )


def _list_id_notes(roster_id: str, typed_id: str) -> list[str]:
    """Say which id the by-hand questions were marked for, unless the roster and the notebook agree on it."""
    typed = f"The notebook has the student id `{typed_id}`" if typed_id else "The notebook has no student id"
    if not roster_id:
        return [f"{typed}, and no roster {'confirms it' if typed_id else 'gives one'}."]
    if normalize_student_id(typed_id) == normalize_student_id(roster_id):
        return []
    return [f"{typed}, but the roster has `{roster_id}`. The by-hand questions were marked for `{roster_id}`."]


def _judge_by_hand(item: Item, exported: Verdict, student_id: str, typed_id: str) -> Verdict:
    if exported.outcome != EXPORTED:  # the kernel has no say in whether the answer is right
        return Verdict("crashed", "Checking your answer gave no value.") if exported.right else exported
    if item.variant_count > 1 and not student_id:
        return Verdict("not attempted", "Its numbers are drawn from the student id, and the notebook has none.")
    try:
        answer = decode_value(json.loads(exported.detail))
    except DECODING_ERRORS:
        return Verdict("crashed", f"`{item.variable}` is not a number, a string or a collection of them.")

    def judge_for_id(key: str) -> Verdict:
        return create_verdict(item.create_exercise(compute_variant(key, item.id, item.variant_count)).judge(answer))

    verdict = judge_for_id(student_id)
    if not verdict.right and typed_id and judge_for_id(typed_id).right:
        return Verdict("wrong", f"That answers the question for the id `{typed_id}`, not for `{student_id}`.")
    return verdict


def _judge_hidden_cases(item: Item, exported: Verdict, show_hidden_cases: bool) -> Verdict:
    """Unless `show_hidden_cases` is true, no text that the kernel produced reaches the verdict."""
    exercise = item.exercise
    assert isinstance(exercise, Function)
    try:
        outputs = decode_value(json.loads(exported.detail)) if exported.outcome == EXPORTED else []
        replay = create_replay(item.hidden_cases, outputs)
    except DECODING_ERRORS:
        return Verdict("timed out" if exported.outcome == "timed out" else "crashed", HIDDEN_FAILURE_MESSAGE)
    hidden_exercise = replace(exercise, cases=item.hidden_cases, starter=None, mistakes=[], allowed_helpers=[replay])
    if hidden_exercise.judge(replay).outcome == "right":
        return Verdict("right")
    # The answer passed the public cases, so it cannot be a mistake that fails them.
    mistakes = [mistake for mistake in exercise.mistakes if passes_public_cases(exercise, mistake.answer)]
    result = replace(hidden_exercise, mistakes=mistakes).judge(replay)
    if result.outcome == "not attempted" or not show_hidden_cases:
        result = result._replace(outcome="wrong", detail="", inputs=())
    return create_verdict(result._replace(detail=f"{HIDDEN_FAILURE_MESSAGE} {result.detail}".strip()))
