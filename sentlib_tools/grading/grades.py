"""The settings and the results of grading."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

lazy from sentlib.practice import syllabus
lazy from sentlib.practice.checking import format_result
lazy from sentlib.practice.exercise import Result

EXPORTED = "exported"  # in place of an outcome: the detail is JSON, which the grader has yet to judge


@dataclass(frozen=True)
class Settings:
    lesson: str = ""  # if empty, every lesson that a notebook holds is graded
    timeout_seconds: float = 120  # for each cell
    memory_megabytes: int = 2000  # for the kernel and its descendants
    is_confined: bool = True
    private_paths: tuple[Path, ...] = ()  # unreadable even inside a directory that the sandbox allows
    assignment_path: Path | None = None  # if set, each submission is a handout of this assignment
    student_ids: Mapping[str, str] = field(default_factory=dict)  # from the roster, by submission name


class Verdict(NamedTuple):
    """The result for one exercise. An assignment's open question is "answered" or "not attempted"."""

    outcome: str  # one of a check's four, "timed out", "not run", or "check missing", "check edited", "check skipped"
    detail: str = ""  # the whole feedback, which includes `mistake` and `advice`
    mistake: str = ""  # the name of the known mistake, if one was recognised
    advice: str = ""  # for that mistake
    level: str = ""  # the highest level that a project reached
    answer: str = ""  # the source of the answer cell, or the text that answers an open question

    @property
    def right(self) -> bool:
        return self.outcome == "right"


def create_verdict(result: Result) -> Verdict:
    detail = format_result(result).removeprefix(f"{result.outcome}.").strip()
    name, advice = result.mistake[:2] if result.mistake else ("", "")
    return Verdict(result.outcome, detail, name, advice, result.level)


@dataclass
class Grade:
    """One lesson of one submission, or one handout of an assignment, for which `lesson` is empty."""

    name: str
    lesson: str = ""
    verdicts: dict[str, Verdict] = field(default_factory=dict)  # for every exercise that the lesson requires
    problem: str = ""  # why the submission could not be graded
    notes: list[str] = field(default_factory=list)  # errors in cells other than the checks
    is_graded: bool = True  # false if the grader failed or was interrupted, which must not count as 0 points

    @property
    def points(self) -> int:
        return sum(verdict.right for verdict in self.verdicts.values())

    @property
    def passed(self) -> bool:
        return not self.problem and self.points == len(self.verdicts) > 0

    @property
    def score(self) -> str:
        return f"{self.points}/{len(self.verdicts)}" if self.verdicts else "-"


def create_ungraded(name: str, lesson: str, problem: str) -> Grade:
    """The grade of a submission that cannot be run: 0 points if `lesson` is known."""
    exercise_ids = syllabus.load_exercises(lesson) if lesson else {}
    return Grade(name, lesson, dict.fromkeys(exercise_ids, Verdict("not run")), problem)
