"""The teacher's marks, comments and adjustments, through spreadsheets and regrades."""

import csv
import io
import os
import shutil
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sentlib.paths import COURSE
from sentlib_tools.classroom.spreadsheets import flatten_text, format_csv, format_number, parse_number
from tests.sentlib_tools.classroom.synthetic_class import (
    ASSIGNMENT,
    PLAIN_ROSTER,
    create_notebook,
    edit_marks,
    read_gradebook,
    read_rows,
    run_grade,
    write_rows,
)
from tests.submissions import read_files

pytestmark = pytest.mark.usefixtures("grader_calls")
FILES = {
    "9001.ipynb": create_notebook(""),
    "9002.ipynb": create_notebook('=1+1\n"\nwhy,Student Beta (0009002),3,3,,,,\n<b>x</b>\ud800', is_right=False),
    "9004.ipynb": create_notebook(),
}
MARKS_PATH = Path("week2-marks/marks.csv")


def test_answers_to_one_question_are_together_and_stay_text():
    run_grade(FILES, PLAIN_ROSTER)
    rows = read_rows("marks.csv")
    assert [row["question"] for row in rows] == ["why"] * 3 + ["(adjustment)"] * 3 + ["(total)"]
    assert [row["answer"][:6] for row in rows[:3]] == ["'=1+1 ", "To avo", ""]
    page = Path("week2-marks/answers.html").read_text()
    assert "<b>x" not in page and page.index("Row 2") < page.index("&lt;b&gt;x") < page.index("Row 3")
    run_grade(FILES, PLAIN_ROSTER)
    assert set(read_gradebook("points").values()) == {""}


@pytest.mark.parametrize(("delimiter", "encoding"), [(",", "utf-8"), (";", "cp1252"), ("\t", "utf-16")])
def test_marks_survive_a_spreadsheet_and_a_late_submission(delimiter, encoding):
    run_grade(FILES, PLAIN_ROSTER)
    edit_marks("why", "", mark="1,5", comment='- Très bien; "yes",\nbut short')
    edit_marks("(adjustment)", "Beta", mark="-0,25")
    rows = [row | {"My column": "kept"} for row in reversed(read_rows("marks.csv"))]
    rows.append({"question": "03.mark", "student": "9002", "mark": "4"})
    write_rows("marks.csv", rows, delimiter, encoding)
    saved_content = MARKS_PATH.read_bytes()
    for _ in range(2):
        run_grade(FILES | {"9003.ipynb": create_notebook()}, PLAIN_ROSTER)
        points = [parse_number(cell) for cell in read_gradebook("points", delimiter).values()]
        assert points == [8.5, 7.25, None, 8.5]
    assert saved_content in read_files(Path("week2-marks/earlier")).values()
    assert [row["My column"] for row in read_rows("marks.csv", delimiter)].count("kept") == 6
    feedback = Path("week2-marks/feedback/Student Beta (0009002).txt").read_text()
    assert 'Comment: - Très bien; "yes",\n    but short' in feedback and "Adjustment: -0.25" in feedback


def test_a_regrade_with_nothing_new_leaves_the_file_alone():
    run_grade(FILES, PLAIN_ROSTER)
    edit_marks("why", "", mark="2")
    write_rows("marks.csv", read_rows("marks.csv")[::-1], ";")
    content = MARKS_PATH.read_bytes()
    run_grade(FILES, PLAIN_ROSTER)
    assert MARKS_PATH.read_bytes() == content


def test_a_mark_for_work_that_changed_waits_for_the_teacher():
    run_grade(FILES, PLAIN_ROSTER)
    edit_marks("why", "", mark="1")
    edit_marks("(adjustment)", "Alpha", mark="-1")
    edit_marks("(total)", "Gamma", mark="0")
    files = FILES | {"9001.ipynb": create_notebook("A new answer."), "9003.ipynb": create_notebook(problem="Damaged.")}
    for _ in range(2):
        run_grade(files, PLAIN_ROSTER)
        assert list(read_gradebook("points").values()) == ["", "3", "", "8"]
    edit_marks("why", "Alpha", warning="")
    run_grade(files, PLAIN_ROSTER)
    assert read_gradebook("points")["0009001"] == "7"


@pytest.mark.parametrize("points", [2, 10])
def test_a_mark_out_of_other_points_waits_for_the_teacher(points):
    run_grade(FILES, PLAIN_ROSTER)
    edit_marks("why", "", mark="3")
    edit_marks("why", "Alpha", mark="0")
    edit_marks("(total)", "Gamma", mark="10")
    Path("week2.toml").write_text(ASSIGNMENT.replace("points = 3", f"points = {points}"))
    for _ in range(2):
        assert run_grade(FILES, PLAIN_ROSTER) == 1
        assert list(read_gradebook("points").values()) == ["7", "", "", ""]
    assert [row["mark"] for row in read_rows("marks.csv") if row["warning"]] == ["3", "3", "10"]
    edit_marks("why", "Beta", mark=str(points), warning="")
    run_grade(FILES, PLAIN_ROSTER)
    assert read_gradebook("points")["0009002"] == str(2 + points)
    edit_marks("why", "Délta", mark=str(points + 1), warning="")
    assert run_grade(FILES, PLAIN_ROSTER) == 2


def test_last_weeks_adjustment_does_not_apply_to_this_weeks_assignment():
    run_grade(FILES, PLAIN_ROSTER)
    edit_marks("why", "", mark="1")
    edit_marks("(adjustment)", "Alpha", mark="-1")
    Path("week2.toml").write_text(ASSIGNMENT.replace("Week 2", "Week 3"))
    run_grade(FILES, PLAIN_ROSTER)
    assert read_gradebook("points")["0009001"] == ""


def test_marks_of_a_student_who_left_the_roster_are_kept():
    run_grade(FILES, PLAIN_ROSTER)
    edit_marks("why", "", mark="1")
    edit_marks("(adjustment)", "Beta", mark="-99")
    run_grade(FILES, PLAIN_ROSTER.replace("0009001,Student Alpha\n", ""))
    run_grade(FILES, PLAIN_ROSTER.replace("Student Alpha", "Student Renamed"))
    assert list(read_gradebook("points").values()) == ["8", "0", "", "8"]


@pytest.mark.parametrize(
    "cells",
    [
        {"mark": "3.5"},
        {"mark": "-1"},
        {"mark": "01-Feb"},
        {"mark": "nan"},
        {"mark": "1", "student": "9004"},
        {"mark": "1", "question": "whi", "fingerprint": ""},
        {"fingerprint": "v2-0"},
    ],
    ids=str,
)
def test_an_invalid_row_stops_the_run_before_grading(cells, grader_calls, capsys):
    run_grade(FILES, PLAIN_ROSTER)
    edit_marks("why", "Délta", mark="2")
    edit_marks("why", "Alpha", **cells)
    files = read_files(Path("week2-marks"))
    assert run_grade(FILES, PLAIN_ROSTER) == 2
    assert "row 4" in capsys.readouterr().err
    assert len(grader_calls) == 1 and read_files(Path("week2-marks")) == files


def test_marks_saved_as_a_workbook_are_not_silently_ignored():
    run_grade(FILES, PLAIN_ROSTER)
    MARKS_PATH.with_suffix(".xlsx").touch()
    os.utime(MARKS_PATH, (0, 0))
    assert run_grade(FILES, PLAIN_ROSTER) == 2


def test_sheets_of_format_version_1_still_apply():
    Path("week2-marks").mkdir()
    for name in ("marks.csv", "files.csv"):
        shutil.copy(COURSE / "tests/stored_files" / name, "week2-marks")
    files = {"9001.ipynb": b'{"student_id": "", "verdicts": {}, "problem": "Damaged."}'}
    run_grade(files | {"9002.ipynb": create_notebook(), "mine.ipynb": create_notebook("Mine.")}, PLAIN_ROSTER)
    assert list(read_gradebook("points").values()) == ["4", "8.5", "10", ""]


@given(st.text('=+-@,;"\t\r\n a1'), st.sampled_from(",;"), st.sampled_from(",;\t"))
def test_no_answer_becomes_a_formula_at_any_delimiter(text, written_delimiter, read_delimiter):
    content = format_csv([["why", flatten_text(text)]], written_delimiter)
    [row] = csv.reader(io.StringIO(content, newline=""), delimiter=read_delimiter)
    assert not any(cell.startswith(("=", "@", "+", "-a")) for cell in row)


@given(st.integers(-(10**6), 10**6), st.sampled_from(",;"))
def test_a_number_is_read_as_it_was_written(hundredths, delimiter):
    assert parse_number(format_number(hundredths / 100, delimiter)) == hundredths / 100
