"""A synthetic class in the formats of Canvas and Moodle. A stand-in notebook is the JSON of its own verdicts."""

import csv
import io
import json
import zipfile
from pathlib import Path

from sentlib_tools.cli import main
from tests.submissions import build_zip

ASSIGNMENT = """title = "Week 2"
due = 2027-02-01T12:00:00Z
[[item]]
id = "02.priors"
points = 2
[[item]]
id = "03.mark"
points = 5
[[item]]
id = "why"
question = "Why smooth?"
points = 3
"""
CANVAS_EXPORT = f"""Student,ID,SIS User ID,SIS Login ID,Section,Notes,Week 1 (70),Week 2 (71),Current Score
,,,,,,,Manual Posting,
    Points Possible,,,,,,5.00,20.00,(read only)
"Alpha, Student",101,0009001,alpha,Section A,private,5.00,,100.00
"Beta, Student",102,0009002,beta,Section A,,4.00,,80.00
"Gamma, Student",103,0009003,gamma,Section A,,3.00,17.00,60.00
"Délta, Student",104,0009004,delta,Section B,,2.00,EX,40.00
"Student, Test",199,,{"0a" * 20},Section A and Section B,,,,
"""
MOODLE_DATE = '"Monday, 1 February 2027, 9:05 AM"'
MOODLE_WORKSHEET = f"""\ufeff\
Identifier,"Full name","Email address",Status,Grade,"Maximum grade","Grade can be changed",\
"Last modified (submission)","Last modified (grade)","Feedback comments"
"Participant 101","Student Alpha",alpha@example.org,"Submitted for grading",,100.00,Yes,{MOODLE_DATE},-,
"Participant 102","Student Beta",beta@example.org,"Submitted for grading - 2 hours late - Graded",40.00,100.00,Yes,\
{MOODLE_DATE},{MOODLE_DATE},Earlier comment
"Participant 103","Student Gamma",gamma@example.org,"No submission - Assignment is overdue by: 1 day",\
,100.00,Yes,-,-,
"Participant 104","Student Délta",delta@example.org,"Draft (not submitted)",,100.00,No,{MOODLE_DATE},-,
"""
PLAIN_ROSTER = "id,name\n0009001,Student Alpha\n0009002,Student Beta\n0009003,Student Gamma\n0009004,Student Délta\n"


def create_notebook(answer="To avoid zeros.", is_right=True, student_id="", **fields):
    """Worth 7 points before the open question, or 2 if not `is_right`."""
    verdicts = {
        "02.priors": {"outcome": "right", "answer": "priors = 0.6"},
        "03.mark": {"outcome": "right" if is_right else "wrong", "answer": f"mark = {is_right}"},
        "why": {"outcome": "answered" if answer else "not attempted", "answer": answer},
    }
    return json.dumps({"student_id": student_id, "verdicts": verdicts, **fields}).encode()


def run_grade(files, roster=None, *arguments):
    """Grade a download of `files` in the current directory, and return the exit status."""
    Path("download.zip").write_bytes(build_zip(files))
    if roster:
        Path("roster.csv").write_text(roster, encoding="utf-8")
        arguments += ("--roster", "roster.csv")
    return main(["grade", "download.zip", "--assignment", "week2.toml", "--unconfined", *arguments])


def read_rows(name, delimiter=","):
    with Path("week2-marks", name).open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file, delimiter=delimiter))


def write_rows(name, rows, delimiter=",", encoding="utf-8-sig"):
    with Path("week2-marks", name).open("w", encoding=encoding, newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]), delimiter=delimiter)
        writer.writeheader()
        writer.writerows(rows)


def edit_marks(question, student, /, **cells):
    """Set `cells` in each row of `question` whose student contains `student`."""
    rows = read_rows("marks.csv")
    selected = [row for row in rows if row["question"] == question and student in row["student"]]
    assert selected
    for row in selected:
        row.update(cells)
    write_rows("marks.csv", rows)


def read_gradebook(column, delimiter=","):
    return {row["id"]: row[column] for row in read_rows("gradebook.csv", delimiter)}


def read_feedback_archive():
    with zipfile.ZipFile(io.BytesIO(Path("week2-marks/feedback.zip").read_bytes())) as archive:
        return {name: archive.read(name) for name in archive.namelist()}
