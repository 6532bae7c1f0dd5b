"""A class's download, from Canvas, Moodle or a directory, to the files that return its marks."""

import csv
import io
import json
import os
import re
import zipfile
from pathlib import Path

import nbformat
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sentlib_tools.classroom import canvas, moodle
from sentlib_tools.classroom.roster import read_roster
from sentlib_tools.cli import main
from tests.sentlib_tools.classroom.synthetic_class import (
    ASSIGNMENT,
    CANVAS_EXPORT,
    MOODLE_WORKSHEET,
    PLAIN_ROSTER,
    create_notebook,
    edit_marks,
    read_feedback_archive,
    read_gradebook,
    read_rows,
    run_grade,
    write_rows,
)
from tests.submissions import build_zip, write_files

pytestmark = pytest.mark.usefixtures("grader_calls")
CANVAS_FILES = {
    "alphastudent_101_5001_week2-1.ipynb": create_notebook(),
    "alphastudent_101_5002_notes.pdf": b"",
    "betastudent_LATE_102_5003_my_103_9_work.zip": build_zip({"x_103_1_a.ipynb": create_notebook(is_right=False)}),
    "déltastudent_104_5004_week2.ipynb": create_notebook(),
}


def test_canvas_gets_only_complete_marks_on_its_own_scale():
    assert run_grade(CANVAS_FILES, CANVAS_EXPORT) == 1
    assert not any(Path("week2-marks", name).exists() for name in ("import.csv", "feedback.zip"))
    assert read_gradebook("notes") == {
        "101": "unmarked: why",
        "102": "late; unmarked: why",
        "103": "missing",
        "104": "unmarked: why; excused in Canvas",
    }
    edit_marks("why", "", mark="1.25")
    assert run_grade(CANVAS_FILES, CANVAS_EXPORT) == 1
    assert Path("week2-marks/import.csv").read_text().splitlines() == [
        "Student,ID,SIS User ID,SIS Login ID,Section,Week 2 (71)",
        "    Points Possible,,,,,20",
        '"Alpha, Student",101,0009001,alpha,Section A,16.5',
        '"Beta, Student",102,0009002,beta,Section A,6.5',
    ]
    edit_marks("(total)", "Gamma", mark="0")
    assert run_grade(CANVAS_FILES, CANVAS_EXPORT) == 0
    assert "replaces 17 in Canvas" in read_gradebook("notes")["103"]


def test_canvas_feedback_opens_under_the_name_of_the_students_file():
    run_grade(CANVAS_FILES, CANVAS_EXPORT)
    edit_marks("why", "", mark="3")
    edit_marks("why", "Alpha", comment="<script>For one student")
    run_grade(CANVAS_FILES, CANVAS_EXPORT)
    files = read_feedback_archive()
    assert [[part for part in name.split("_") if part.isdigit()][:2] for name in files] == [
        ["101", "5001"],
        ["102", "5003"],
    ]
    notebook_content, archive_content = files.values()
    nbformat.validate(notebook := nbformat.reads(notebook_content.decode(), 4))
    text = notebook.cells[0].source
    assert all(line.startswith("    ") for line in text.splitlines() if line)
    assert "10 of 10" in text and "For one student" in text and not re.search("Beta|Gamma|102", text)
    text = zipfile.Path(io.BytesIO(archive_content), "feedback.txt").read_text()
    assert "5 of 10" in text and not re.search("Alpha|101|For one student", text)


@pytest.mark.parametrize("separator", ["/", "_/", "_"], ids=["folders", "older folders", "no folders"])
def test_moodle_gets_its_identifiers_and_dates_back(separator):
    files = {
        f"Student {name}_assignsubmission_file{separator}week2.ipynb": create_notebook(is_right=name == "Alpha_101")
        for name in ("Alpha_101", "Beta_102", "Délta_104")
    }
    run_grade(files, MOODLE_WORKSHEET)
    edit_marks("why", "", mark="3")
    run_grade(files, MOODLE_WORKSHEET)
    assert Path("week2-marks/import.csv").read_text().splitlines() == [
        "Identifier,Full name,Last modified (grade),Grade",
        "Participant 101,Student Alpha,-,100",
        'Participant 102,Student Beta,"Monday, 1 February 2027, 9:05 AM",50',
    ]
    assert list(read_gradebook("notes").values()) == [
        "",
        "2 hours late; replaces 40 in Moodle",
        "missing",
        "Draft (not submitted); locked in Moodle",
    ]
    assert [name.split("_", 4)[1:] for name in read_feedback_archive()] == [
        [student_id, "assignsubmission", "file", "feedback.txt"] for student_id in ("101", "102")
    ]
    edit_marks("(adjustment)", "Alpha", mark="+1")
    run_grade(files, MOODLE_WORKSHEET)
    assert [row["Identifier"] for row in read_rows("import.csv")] == ["Participant 102"]
    assert "above 100" in read_gradebook("notes")["101"]


def test_a_translated_blind_worksheet_keeps_its_headings(tmp_path):
    worksheet = (
        "ID;Status;Bewertung;Bestwertung;Änderbar;Geändert (Abgabe);Geändert (Bewertung);Kommentar\n"
        "Teilnehmer/in7;Abgegeben - 2 Stunden später;;20,00;Ja;Montag, 1. Februar 2027, 09:05;-;\n"
    )
    files = {"Teilnehmerin_7_assignsubmission_file/a.ipynb": create_notebook()}
    run_grade(files, worksheet)
    write_rows("marks.csv", [read_rows("marks.csv", ";")[0] | {"mark": "0,25"}], ";")
    assert run_grade(files, worksheet) == 0
    assert read_rows("import.csv") == [{"ID": "Teilnehmer/in7", "Geändert (Bewertung)": "-", "Bewertung": "14.5"}]
    assert read_gradebook("points", ";") == {"7": "7,25"}
    assert read_gradebook("notes", ";") == {"7": "2 Stunden später"}


@pytest.mark.parametrize("text", [CANVAS_EXPORT, MOODLE_WORKSHEET, PLAIN_ROSTER], ids=["Canvas", "Moodle", "plain"])
@pytest.mark.parametrize(("delimiter", "encoding"), [(";", "cp1252"), ("\t", "utf-16")])
def test_a_roster_that_a_spreadsheet_saved_has_the_same_students(text, delimiter, encoding):
    Path("clean.csv").write_text(text, encoding="utf-8")
    with Path("saved.csv").open("w", encoding=encoding, newline="") as file:
        rows = csv.reader(io.StringIO(text.removeprefix("\ufeff")))
        csv.writer(file, delimiter=delimiter).writerows([["Spring term"], [], *rows, []])
    expected = read_roster(Path("clean.csv"), "week 2")
    assert len(expected.students) >= 4 and read_roster(Path("saved.csv"), "week 2") == expected


@pytest.mark.parametrize(
    "roster",
    [
        "name\nStudent Alpha\n",
        "id,name\n",
        "id,name\n007,Student Alpha\n7,Student Beta\n",
        "id,name\n,Student Alpha\n",
        "id,name\n1.23457E+11,Student Alpha\n",
        CANVAS_EXPORT.replace("Week 2", "Second week"),
        CANVAS_EXPORT.replace("Week 1", "Week 2"),
        MOODLE_WORKSHEET.replace("Maximum grade", "Scale"),
        MOODLE_WORKSHEET.replace("100.00", "n/a", 1),
    ],
    ids=["no ids", "empty", "same id", "blank id", "rounded id", "no column", "two columns", "scale", "edited"],
)
def test_an_unusable_roster_stops_the_run(roster, grader_calls):
    assert run_grade(CANVAS_FILES, roster) == 2
    assert not grader_calls and not Path("week2-marks").exists()


@pytest.mark.parametrize("column", ["Week 1", "70", "week 1 (70)"])
def test_column_chooses_the_canvas_assignment(column):
    run_grade(CANVAS_FILES, CANVAS_EXPORT, "--column", column)
    edit_marks("why", "Alpha", mark="3")
    run_grade(CANVAS_FILES, CANVAS_EXPORT, "--column", column)
    assert [row["Week 1 (70)"] for row in read_rows("import.csv")] == ["5", "5"]


@given(
    st.from_regex(r"[a-zé]{0,8}", fullmatch=True),
    st.integers(1, 10**12),
    st.booleans(),
    st.from_regex(r"[a-z0-9_ .-]{1,20}", fullmatch=True),
)
def test_no_file_name_that_a_student_chooses_changes_the_id(name, student_id, is_late, file_name):
    upload = canvas.parse_upload_name(f"{name}_{'LATE_' * is_late}{student_id}_55_{file_name}")
    assert (upload.student_id, upload.is_late) == (str(student_id), is_late)
    assert moodle.parse_upload_name(f"{name}_{student_id}_assignsubmission_file_{file_name}").student_id == str(
        student_id
    )


@pytest.mark.parametrize(
    ("roster", "name", "typed_id", "expected_id"),
    [
        (PLAIN_ROSTER, "9001/week2.ipynb", "", "0009001"),
        ("id,name\n9001.0,Student Alpha\n", "9001.ipynb", "", "9001"),
        (PLAIN_ROSTER, "week2_0009002 (1).ipynb", "", "0009002"),
        (PLAIN_ROSTER, "Untitled.ipynb", "9003", "0009003"),
        (PLAIN_ROSTER, "9001/week2.ipynb", "9003", "0009001"),
        (PLAIN_ROSTER, "x_55_66_week2.ipynb", "9003", "0009003"),
        (CANVAS_EXPORT, "BETA.ipynb", "", "102"),
        (PLAIN_ROSTER, "betastudent_55_66_week2.ipynb", "9002", "0009002"),
        (PLAIN_ROSTER, "Student Beta.ipynb", "9002", "0009002"),
        (PLAIN_ROSTER, "betastudent_55_66_week2.ipynb", "9003", None),
        (PLAIN_ROSTER, "Student Beta_55_assignsubmission_file/a.ipynb", "9003", None),
        (PLAIN_ROSTER, "Student Beta.ipynb", "9003", None),
        (PLAIN_ROSTER, "19001.ipynb", "", None),
        (PLAIN_ROSTER, "Student Alpha.ipynb", "", None),
        (PLAIN_ROSTER, "9001 and 9002.ipynb", "", None),
        (PLAIN_ROSTER, "from 9001.ipynb", "9002", None),
        (PLAIN_ROSTER, "Someone Else_9001_assignsubmission_file/a.ipynb", "", None),
        ("id,name\n2,Student Alpha\n", "02_naive_bayes.ipynb", "", None),
        (CANVAS_EXPORT, "alphastudent_555_101_week2.ipynb", "9001", None),
        (CANVAS_EXPORT, "anon_Ab3dE_101_02_bayes.ipynb", "", None),
        (MOODLE_WORKSHEET, "Group One_101_assignsubmission_file/a.ipynb", "", None),
        (MOODLE_WORKSHEET, "alphastudent_101_5_a.ipynb", "", None),
    ],
    ids=lambda value: str(value)[:24],
)
def test_a_file_goes_to_one_student_by_id_or_to_nobody(roster, name, typed_id, expected_id):
    run_grade({name: create_notebook(student_id=typed_id)}, roster)
    owners = [student_id for student_id, submission in read_gradebook("submission").items() if submission]
    assert owners == ([expected_id] if expected_id else [])
    assert expected_id or [row["file"] for row in read_rows("files.csv")] == [name]


def test_the_teacher_assigns_an_unmatched_file_and_chooses_between_repeats():
    files = {
        "alphastudent_101_1_a.ipynb": create_notebook(is_right=False),
        "alphastudent_101_2_a-1.ipynb": create_notebook(),
        "betastudent_102_3_a.ipynb": create_notebook(),
        "betastudent_102_4_copy.ipynb": create_notebook(),
        "betastudent_102_5_other.ipynb": create_notebook(problem="It holds no exercise."),
        "stranger_555_6_a.ipynb": create_notebook(),
        "stranger_555_7_a.ipynb": create_notebook(),
    }
    run_grade(files, CANVAS_EXPORT)
    assert [row["student"] for row in read_rows("marks.csv") if row["question"] == "why"] == ["Beta, Student (102)"]
    assert all("repeated" in read_gradebook("notes")[student_id] for student_id in ("101", "102"))
    choices = ["gamma", "Ignore", "", "9001"]
    rows = read_rows("files.csv")
    write_rows("files.csv", [row | {"student": choice} for row, choice in zip(rows, choices, strict=True)])
    run_grade(files, CANVAS_EXPORT)
    edit_marks("why", "", mark="3")
    assert run_grade(files, CANVAS_EXPORT) == 0
    assert read_gradebook("points") == {"101": "10", "102": "10", "103": "10", "104": ""}
    assert [name.split("_")[1] for name in read_feedback_archive()] == ["101", "102"]  # not the stranger's submission

    files["stranger_555_6_a.ipynb"] = create_notebook("Another file of the same name.")
    assert run_grade(files, CANVAS_EXPORT) == 1
    assert read_gradebook("notes")["103"] == "missing"
    write_rows("files.csv", [row | {"student": "nobody"} for row in read_rows("files.csv")])
    assert run_grade(files, CANVAS_EXPORT) == 2


@pytest.mark.parametrize(
    ("fields", "exit_status"),
    [({"problem": "Damaged."}, 1), ({"problem": "No data.", "is_graded": False}, 1), ({"interrupts": True}, 130)],
)
def test_ungraded_work_is_not_imported_and_keeps_its_manual_marks(fields, exit_status):
    files = {"a_101_1_a.ipynb": create_notebook(), "g_103_2_a.ipynb": create_notebook()}
    run_grade(files, CANVAS_EXPORT)
    edit_marks("why", "", mark="2")
    assert run_grade(files | {"g_103_2_a.ipynb": create_notebook(**fields)}, CANVAS_EXPORT) == exit_status
    assert [row["ID"] for row in read_rows("import.csv")] == ["", "101"]
    run_grade(files, CANVAS_EXPORT)
    assert read_gradebook("points")["103"] == "9"


def test_a_copied_id_is_flagged_and_replaced_by_the_students_own(grader_calls):
    typed_ids = {"101": "ALPHA", "102": "alpha", "103": "9030", "104": ""}
    run_grade(
        {f"s_{key}_1_a.ipynb": create_notebook(student_id=text) for key, text in typed_ids.items()}, CANVAS_EXPORT
    )
    assert list(grader_calls[0].student_ids.values()) == ["ALPHA", "0009002", "9030", "0009004"]
    notes = read_gradebook("notes")
    assert "shares the id 'alpha' with Alpha" in notes["102"] and "'9030'" in notes["103"] and "id" not in notes["101"]
    feedback = Path("week2-marks/feedback/Beta, Student (102).txt").read_text()
    assert feedback.count("It has the id") == 3 and "alpha" not in feedback.casefold()


@pytest.mark.parametrize("roster", [MOODLE_WORKSHEET, None], ids=["e-mail addresses only", "no roster"])
def test_the_teacher_marks_a_drawn_answer_if_the_owner_of_a_shared_id_is_unknown(roster, grader_calls):
    Path("week2.toml").write_text(f'{ASSIGNMENT}[[item]]\nid = "02.smoothing"\npoints = 1\n')
    verdicts = json.loads(create_notebook())["verdicts"] | {"02.smoothing": {"outcome": "right"}}
    files = {
        f"Student {name}_assignsubmission_file/a.ipynb": create_notebook(student_id=typed_id, verdicts=verdicts)
        for name, typed_id in (("Alpha_101", "9001"), ("Beta_102", "9001"), ("Gamma_103", "9003"))
    }
    run_grade(files, roster)
    assert list(grader_calls[0].student_ids.values()) == ["9001", "9001", "9003"]
    edit_marks("why", "", mark="3")
    run_grade(files, roster)
    assert list(read_gradebook("points").values())[:3] == ["", "", "11"]
    notes = read_gradebook("notes")
    assert "Beta" in notes["101"] and "Alpha" in notes["102"] and "9003" not in notes["103"]
    edit_marks("02.smoothing", "Alpha", mark="1")
    edit_marks("02.smoothing", "Beta", mark="0")
    run_grade(files, roster)
    assert list(read_gradebook("points").values())[:3] == ["11", "10", "11"]


def test_the_notes_name_a_late_upload_an_unjudged_answer_and_an_ungraded_file():
    verdicts = json.loads(create_notebook())["verdicts"] | {"03.mark": {"outcome": "timed out"}}
    files = {"betastudent_LATE_55_66_a.ipynb": create_notebook(student_id="9002", verdicts=verdicts)}
    run_grade(files | {"9001.pdf": b"", "9003.ipynb": create_notebook()}, PLAIN_ROSTER)
    notes = read_gradebook("notes")
    assert notes["0009002"] == "late; timed out: 03.mark; unmarked: why" and "9001.pdf" in notes["0009001"]


def test_without_a_roster_the_students_come_from_the_file_names():
    files = CANVAS_FILES | {"by mail/work.ipynb": create_notebook()}
    run_grade(files)
    edit_marks("why", "", mark="1")
    assert run_grade(files) == 0
    assert read_gradebook("points") == {"101": "8", "102": "3", "104": "8", "by mail/work.ipynb": "8"}
    assert len(read_feedback_archive()) == 3 and not Path("week2-marks/import.csv").exists()


@pytest.mark.parametrize("is_archived", [False, True])
def test_outside_canvas_and_moodle_a_files_date_decides_lateness(is_archived):
    write_files(Path("class"), {"9001.ipynb": create_notebook(), "9002.ipynb": create_notebook()})
    with zipfile.ZipFile("class.zip", "w") as archive:
        for name, timestamp in (("9001.ipynb", 1_801_400_000), ("9002.ipynb", 1_801_483_200 + 7200)):
            os.utime(f"class/{name}", (timestamp, timestamp))
            archive.write(f"class/{name}", name)
    Path("roster.csv").write_text(PLAIN_ROSTER, encoding="utf-8")
    download = "class.zip" if is_archived else "class"
    main(["grade", download, "--assignment", "week2.toml", "--roster", "roster.csv", "--unconfined"])
    notes = read_gradebook("notes")
    assert "late" not in notes["0009001"] and re.search(r"late.*2\.0 hours", notes["0009002"])


def test_reports_inside_the_download_are_not_graded():
    write_files(Path.cwd(), CANVAS_FILES)
    command = ["grade", ".", "--assignment", "week2.toml", "--unconfined"]
    main(command)
    edit_marks("why", "", mark="1")
    assert [main(command), main(command)] == [0, 0]
    assert list(read_gradebook("points")) == ["101", "102", "104"]


@pytest.mark.parametrize(
    "arguments", [["--roster", "roster.csv"], ["--assignment", "week2.toml", "--lesson", "02"], ["--column", "70"]]
)
def test_options_that_do_not_belong_together_are_refused(arguments, grader_calls):
    write_files(Path("class"), CANVAS_FILES)
    assert main(["grade", "class", *arguments]) == 2 and not grader_calls
