"""Prove an assignment before it is handed out: under the real grader, the solutions pass and the blanks fail."""

import json
import os
import tempfile
from pathlib import Path

from nbformat import NotebookNode

from sentlib.files import write_atomically
from sentlib_tools.assignments.assignment import Assignment
from sentlib_tools.assignments.handout import build_solved_handout
from sentlib_tools.grading import pool, sandbox
from sentlib_tools.grading.grades import Grade, Settings

STUDENT_ID = "example"


def prove_assignment(assignment: Assignment, handout: NotebookNode) -> Grade:
    """Return the grade of the solutions. Raises ValueError, which lists every item that breaks the proof."""
    notebooks = {"solved": build_solved_handout(assignment, STUDENT_ID), "blank": handout}
    settings = Settings(
        is_confined=not sandbox.find_sandbox_error(),  # this is the teacher's own code
        assignment_path=assignment.path.resolve(),
        student_ids=dict.fromkeys(notebooks, STUDENT_ID),
    )
    with tempfile.TemporaryDirectory(prefix="sentlib-") as directory:
        paths = {name: Path(directory, f"{name}.ipynb") for name in notebooks}
        for name, path in paths.items():
            write_atomically(path, json.dumps(notebooks[name]))
        grades = {name: grade for name, [grade] in pool.grade_all(paths, settings, os.process_cpu_count() or 1)}
    if problems := list_problems(assignment, grades["solved"], grades["blank"]):
        raise ValueError("\n  ".join([f"{assignment.path} is not ready, so no handout was written:", *problems]))
    return grades["solved"]


def list_problems(assignment: Assignment, solved: Grade, blank: Grade) -> list[str]:
    if problem := solved.problem or blank.problem:
        return [problem]
    problems = [f"With the solutions: {note}" for note in solved.notes]
    for item in assignment.items:
        if not (item.is_manual or (verdict := solved.verdicts[item.id]).right):
            problems.append(f"{item.id}: the solution does not pass ({verdict.outcome}). {verdict.detail}")
        if blank.verdicts[item.id].right:
            problems.append(f"{item.id}: the blank already passes.")
    return problems
