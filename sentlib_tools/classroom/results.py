"""Each student's result. A total exists only when every part of it is known."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from sentlib_tools.assignments.assignment import Assignment
from sentlib_tools.classroom.manual_marks import ADJUSTMENT, TOTAL, ManualMark
from sentlib_tools.classroom.matching import Match
from sentlib_tools.classroom.spreadsheets import format_number
from sentlib_tools.classroom.students import Roster, Student
from sentlib_tools.classroom.typed_ids import IdDecision
from sentlib_tools.grading.grades import Grade
from sentlib_tools.grading.report_files import MARKS_NAME

# These score 0 without a verdict on the answer, so the teacher is told of them.
UNJUDGED_OUTCOMES = ("check missing", "check edited", "check skipped", "timed out", "not run")


@dataclass
class StudentResult:
    student: Student
    matches: Sequence[Match] = ()
    graded_match: Match | None = None
    grade: Grade | None = None  # of `graded_match`
    competing_matches: Sequence[Match] = ()  # notebooks with different answers, between which the teacher must choose
    notes: list[str] = field(default_factory=list)  # for the teacher only
    manual_item_ids: Sequence[str] = ()  # the items of `grade` that only the teacher can mark
    manual_marks: Mapping[str, ManualMark] = field(default_factory=dict)
    item_points: dict[str, float | None] = field(default_factory=dict)
    total: float | None = None
    import_mark: float | None = None  # `total` on the roster's scale, if it can be imported

    def get_manual_mark(self, question: str) -> ManualMark:
        """The teacher's entry for `question`, or an empty one if there is none or it has a warning."""
        mark = self.manual_marks.get(question, ManualMark())
        return ManualMark() if mark.has_warning else mark


def select_work(student: Student, matches: Sequence[Match], grades: Mapping[str, Grade]) -> StudentResult:
    """A result with the one notebook that counts, or with a note on why there is none."""
    result = StudentResult(student, matches, notes=list(student.notes))
    if any(upload.is_late for match in matches if (upload := match.file.upload)):
        result.notes.append("late")
    notebooks = [match for match in matches if match.file.path]
    candidates = [match for match in notebooks if match.is_chosen] or notebooks
    failures = [grade for match in candidates if not (grade := grades[match.file.name]).is_graded]
    readable = [match for match in candidates if not grades[match.file.name].problem]
    attempted = [match for match in readable if _is_attempted(grades[match.file.name])] or readable[:1]
    if not matches:
        result.notes.append("missing")
    elif failures or not readable:
        grade = (failures or [grades[(candidates or matches)[0].file.name]])[0]
        result.notes.append(f"not graded ({grade.name}): {grade.problem.removesuffix('.')}")
    elif len({_list_answers(grades[match.file.name]) for match in attempted}) > 1:
        result.competing_matches = attempted
        result.notes.append(f"repeated: choose one of {len(attempted)} different notebooks")
    else:
        result.graded_match, result.grade = attempted[0], grades[attempted[0].file.name]
        if len(notebooks) > 1:
            result.notes.append(f"repeated: graded {attempted[0].file.name} of {len(notebooks)} notebooks")
    return result


def _is_attempted(grade: Grade) -> bool:
    return any(verdict.outcome not in ("not attempted", "check missing") for verdict in grade.verdicts.values())


def _list_answers(grade: Grade) -> tuple[tuple[str, bool], ...]:
    return tuple((verdict.answer, verdict.right) for verdict in grade.verdicts.values())


def review_notebook(result: StudentResult, assignment: Assignment, id_decisions: Mapping[str, IdDecision]) -> None:
    """Set `manual_item_ids`, and add notes on the graded notebook's date, typed id and unjudged answers."""
    if not (result.graded_match and result.grade):
        return
    file, verdicts, due = result.graded_match.file, result.grade.verdicts, assignment.due
    # Canvas and Moodle know of extensions, so they judge the date of an upload.
    if due and file.path and not file.upload and (seconds := file.path.stat().st_mtime - due.timestamp()) > 0:
        result.notes.append(f"late by the file's date ({seconds / 3600:,.1f} hours)")
    decision = id_decisions[file.name]
    if decision.note:
        result.notes.append(decision.note)
    for outcome in UNJUDGED_OUTCOMES:
        if item_ids := [item_id for item_id, verdict in verdicts.items() if verdict.outcome == outcome]:
            result.notes.append(f"{outcome}: {', '.join(item_ids)}")
    result.manual_item_ids = [
        item.id
        for item in assignment.items
        if item.is_manual or (decision.is_disputed and item.variant_count > 1 and verdicts[item.id].right)
    ]


def compute_total(result: StudentResult, assignment: Assignment) -> None:
    """Set `item_points` and `total` from the grade and the manual marks."""
    if result.grade:
        for item in assignment.items:
            points = result.get_manual_mark(item.id).points
            if points is None and item.id not in result.manual_item_ids:
                points = item.compute_points(result.grade.verdicts[item.id])
            result.item_points[item.id] = points
    unmarked = [key for key, points in result.item_points.items() if points is None]
    if changed := [question for question, mark in result.manual_marks.items() if mark.has_warning]:
        result.notes.append(f"see the warning in {MARKS_NAME}: {', '.join(changed)}")
    elif (total := result.get_manual_mark(TOTAL).points) is not None:
        result.total = total
        result.notes.append("total set by you")
    elif unmarked:
        result.notes.append(f"unmarked: {', '.join(unmarked)}")
    elif result.grade:
        adjustment = result.get_manual_mark(ADJUSTMENT).points or 0
        result.total = max(0, sum(filter(None, result.item_points.values())) + adjustment)


def compute_import_mark(
    result: StudentResult, assignment: Assignment, roster: Roster, allows_extra_credit: bool
) -> None:
    """Set `import_mark`, or add a note on why the total cannot be imported."""
    if result.student.exclusion:
        result.notes.append(result.student.exclusion)
    elif result.total is not None and roster.system:
        maximum = roster.maximum_mark or assignment.points
        mark = round(result.total * maximum / assignment.points, 2)
        if mark > maximum and not allows_extra_credit:
            result.notes.append(f"not imported: {roster.system} refuses a mark above {maximum:g}")
            return
        result.import_mark = mark
        if result.student.existing_mark not in (None, mark):
            result.notes.append(f"replaces {format_number(result.student.existing_mark)} in {roster.system}")
