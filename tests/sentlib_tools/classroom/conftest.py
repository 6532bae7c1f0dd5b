import json

import pytest

from sentlib_tools.classroom import workflow
from sentlib_tools.grading import pool
from sentlib_tools.grading.grades import Grade, Verdict
from tests.sentlib_tools.classroom.synthetic_class import ASSIGNMENT


@pytest.fixture
def grader_calls(tmp_path, monkeypatch):
    """Work beside an assignment, with a grader that starts no kernel. Returns the settings of each of its calls."""
    calls = []

    def grade_all(notebooks, settings, job_count):
        calls.append(settings)
        for name, path in notebooks.items():
            notebook = json.loads(path.read_bytes())
            if notebook.get("interrupts"):
                raise KeyboardInterrupt
            verdicts = {key: Verdict(**fields) for key, fields in notebook["verdicts"].items()}
            notes = [f"It has the id `{notebook['student_id']}`."] if notebook["student_id"] else []
            verdicts = {key: verdict._replace(detail="".join(notes)) for key, verdict in verdicts.items()}
            yield name, [Grade(name, "", verdicts, notebook.get("problem", ""), notes, notebook.get("is_graded", True))]

    monkeypatch.chdir(tmp_path)
    (tmp_path / "week2.toml").write_text(ASSIGNMENT)
    monkeypatch.setattr(pool, "grade_all", grade_all)
    monkeypatch.setattr(workflow, "read_student_id", lambda path: json.loads(path.read_bytes())["student_id"])
    return calls
