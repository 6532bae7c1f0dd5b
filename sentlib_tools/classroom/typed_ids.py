"""The id that a student typed in the handout, from which the numbers of the by-hand questions are drawn."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from sentlib.practice.handout.student_ids import normalize_student_id
from sentlib_tools.classroom.matching import Match
from sentlib_tools.classroom.students import Roster, Student

MAX_LISTED_STUDENT_COUNT = 3


class IdDecision(NamedTuple):
    grading_id: str  # empty if neither the notebook nor the roster has one
    note: str = ""  # for the teacher
    is_disputed: bool = False  # several students typed `grading_id`, and the roster does not say whose it is


def resolve_typed_ids(matches: Sequence[Match], roster: Roster) -> dict[str, IdDecision]:
    """A decision for each file that has a student, by file name.

    The typed id applies unless it is absent or is another student's. So a typo costs nothing, and a copy fails.
    """
    owners_by_id, typists_by_id = defaultdict[str, set[Student]](set), defaultdict[str, set[Student]](set)
    for student in roster.students:
        for public_id in student.public_ids:
            owners_by_id[normalize_student_id(public_id)].add(student)
    files = [(match.student, match.file, normalize_student_id(match.file.typed_id)) for match in matches]
    for typist, _, key in files:
        if typist:
            typists_by_id[key].add(typist)
    # If the class typed student numbers and the roster has only e-mail addresses, an unknown id is no sign of a typo.
    reports_unknown_id = any(owners_by_id[key] for key in typists_by_id)
    return {
        file.name: _resolve_typed_id(file.typed_id, typist, owners_by_id[key], typists_by_id[key], reports_unknown_id)
        for typist, file, key in files
        if typist
    }


def _resolve_typed_id(
    typed_id: str, student: Student, owners: set[Student], typists: set[Student], reports_unknown_id: bool
) -> IdDecision:
    roster_id = next(iter(student.public_ids), "")
    if not typed_id or student in owners:
        return IdDecision(typed_id or roster_id)
    if labels := sorted(other.label for other in owners or typists - {student}):
        note = f"shares the id {typed_id!r} with {', '.join(labels[:MAX_LISTED_STUDENT_COUNT])}"
        return IdDecision(roster_id, note) if owners and roster_id else IdDecision(typed_id, note, is_disputed=True)
    return IdDecision(typed_id, f"typed the id {typed_id!r}, which is not in the roster" if reports_unknown_id else "")
