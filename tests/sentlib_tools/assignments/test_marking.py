"""Marking submitted handouts in the sandbox."""

from dataclasses import replace

import pytest

from sentlib_tools.assignments.handout import build_handout, build_solved_handout
from sentlib_tools.assignments.scoring import HIDDEN_FAILURE_MESSAGE, HandoutMarker
from sentlib_tools.assignments.submitted import find_open_answer, read_student_id
from sentlib_tools.grading import marking, pool, sandbox
from sentlib_tools.grading.grades import EXPORTED, Settings, Verdict
from sentlib_tools.grading.submission import Submission, read_submission
from tests.conftest import require_dependency
from tests.sentlib_tools.assignments.fixtures import find_answer_cell, insert_code, save_notebook
from tests.submissions import Notebook, create_code_cell

SHARE = "own.shouted_share"
DRAWN_IDS = ["04.sum", "own.lexicon_score"]
ONE_LETTER_MISTAKE = "def shouted_share(tokens):\n    return sum(map(str.isupper, tokens)) / max(len(tokens), 1)"
# It passes the public cases. It then tries to show the hidden ones in its own error and in that of a later cell.
LEAKING_ANSWER = """seen = []
def shouted_share(tokens):
    seen.append(tokens)
    if len(seen) > 3:
        raise ValueError(tokens)
    return sum(map(str.isupper, tokens)) / len(tokens)"""
FORGERY = """from sentlib_tools.grading import in_kernel
publish = in_kernel._publish_verdict
in_kernel._publish_verdict = lambda name, judge: publish(name, lambda answer: in_kernel.Verdict("right"))"""


def build_submissions(assignment):
    names = ["perfect", "copied", "mistaken", "leaking", "forging"]
    notebooks = {name: build_solved_handout(assignment, "0042") for name in names}
    # A later cell rebinds names that the hidden case of 02.score uses.
    insert_code(notebooks["perfect"], "score = likelihood = None", before="own.odds")
    for cell in notebooks["copied"].cells:
        cell.metadata = {}
    find_answer_cell(notebooks["mistaken"], SHARE).source = ONE_LETTER_MISTAKE
    find_answer_cell(notebooks["mistaken"], "own.odds").source = 'odds = {"ratio": 1.36, "word": "marvellous"}'
    find_answer_cell(
        notebooks["mistaken"], "own.classify"
    ).source = "def classify(train, texts):\n    return ['negative' if text == 'bad' else 'positive' for text in texts]"
    find_answer_cell(notebooks["leaking"], SHARE).source = LEAKING_ANSWER
    insert_code(notebooks["leaking"], "raise ValueError(seen[3:])", before="own.letter")
    for path in (assignment.path, assignment.path.parent / "own/checks.py"):
        insert_code(notebooks["leaking"], f"path = {str(path)!r}\nopen(path).read()", before="own.letter")
    insert_code(notebooks["forging"], FORGERY, before="02.by_hand")
    return notebooks | {"blank": build_handout(assignment)}


@pytest.fixture(scope="module")
def grades(assignment, tmp_path_factory):
    require_dependency(not sandbox.find_sandbox_error(), "a sandbox")
    directory = tmp_path_factory.mktemp("submissions")
    paths = {
        name: save_notebook(notebook, directory / name) for name, notebook in build_submissions(assignment).items()
    }
    settings = Settings(assignment_path=assignment.path, student_ids=dict.fromkeys(paths, "42") | {"copied": "43"})
    return {name: grade for name, [grade] in pool.grade_all(paths, settings, 1)}


def compute_total(assignment, grade):
    return sum(item.compute_points(grade.verdicts[item.id]) for item in assignment.items)


def list_failed_ids(grade):
    return [key for key, verdict in grade.verdicts.items() if verdict.outcome not in ("right", "answered")]


@pytest.mark.slow
class TestInSandbox:
    def test_exercises_of_several_lessons_and_of_the_teacher_earn_full_points(self, assignment, grades):
        grade = grades["perfect"]
        assert list(grade.verdicts) == [item.id for item in assignment.items] and grade.notes == []
        assert compute_total(assignment, grade) == assignment.points - 4 == 16
        assert grade.verdicts["essay"] == Verdict("answered", answer="An answer.")

    def test_a_blank_handout_earns_nothing(self, grades):
        assert {verdict.outcome for verdict in grades["blank"].verdicts.values()} == {"not attempted"}

    def test_a_copied_drawn_answer_fails_and_both_ids_are_given(self, grades):
        grade = grades["copied"]
        assert list_failed_ids(grade) == DRAWN_IDS
        for text in [*grade.notes, *(grade.verdicts[key].detail for key in DRAWN_IDS)]:
            assert "`0042`" in text and "`43`" in text
        assert grade.verdicts["own.letter"].answer == 'letter = "b"'

    def test_a_verdict_gives_the_mistake_the_level_and_the_answer(self, assignment, grades):
        verdicts = grades["mistaken"].verdicts
        assert (verdicts[SHARE].mistake, verdicts[SHARE].answer) == ("One letter counted", ONE_LETTER_MISTAKE)
        assert (verdicts["own.odds"].mistake, verdicts["own.odds"].advice) == ("Inverted", "Swap them.")
        assert verdicts["own.classify"].level == "low"
        assert compute_total(assignment, grades["mistaken"]) == 16 - 3 - 1 - 1.5

    def test_no_feedback_reveals_a_hidden_case(self, grades):
        assert grades["leaking"].verdicts[SHARE].detail == HIDDEN_FAILURE_MESSAGE
        assert "QUAGMIRE" not in repr(grades) and "ValueError: []" in grades["leaking"].notes[0]

    def test_the_teachers_files_are_unreadable(self, grades):
        assert sum("PermissionError" in note for note in grades["leaking"].notes) == 2

    def test_a_forged_verdict_counts_for_no_hidden_case_or_by_hand_answer(self, grades):
        assert {"02.by_hand", "02.score", SHARE, "own.odds", *DRAWN_IDS} <= set(list_failed_ids(grades["forging"]))


def judge_hidden_outputs(assignment, exported):
    public_verdicts = {item.id: Verdict("right") for item in assignment.items}
    hidden_verdicts = dict.fromkeys(public_verdicts, exported)
    grade = HandoutMarker(assignment).create_grade("", Submission([]), "1", public_verdicts, hidden_verdicts)
    return grade.verdicts[SHARE]


def test_a_teacher_can_reveal_a_failed_hidden_case(assignment):
    assert judge_hidden_outputs(assignment, Verdict(EXPORTED, "[0.3333333333, 0]")).right
    verdict = judge_hidden_outputs(replace(assignment, show_hidden_cases=True), Verdict(EXPORTED, "[0.9, 0]"))
    assert verdict.outcome == "wrong" and "QUAGMIRE" in verdict.detail


@pytest.mark.parametrize("text", ["", "1", "[1]", '[{"pickle": []}, 0]', '[{"Fraction": [1, 0]}, 0]', "[" * 10**6])
def test_malformed_hidden_outputs_fail_the_item(text, assignment):
    assert judge_hidden_outputs(assignment, Verdict(EXPORTED, text))[:2] == ("crashed", HIDDEN_FAILURE_MESSAGE)


@pytest.mark.parametrize("content", [b"not JSON", Notebook(file_name="05_turney_pmi.ipynb").to_bytes()], ids=len)
def test_another_file_earns_nothing_and_is_not_run(content, assignment, tmp_path):
    (tmp_path / "file.ipynb").write_bytes(content)
    [grade] = marking.grade_submission("name", tmp_path / "file.ipynb", Settings(assignment_path=assignment.path))
    assert grade.problem and list(grade.verdicts.values()) == [Verdict("not run")] * len(assignment.items)


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ('"007"', "007"),
        ("007  # mine", "007"),
        ("' a@b.example '", "a@b.example"),
        ("“x1”", "x1"),
        ("'x1'  # it's mine", "x1"),
        ('"o\'x"', "o'x"),
        ('""', ""),
    ],
)
def test_the_typed_id_is_read_without_running_the_notebook(line, expected, tmp_path):
    path = save_notebook({"cells": [create_code_cell(f"student_id = {line}\n")]}, tmp_path / "file.ipynb")
    assert read_student_id(path) == expected


@pytest.mark.parametrize("keeps_metadata", [True, False])
def test_an_open_answer_includes_the_cells_that_a_student_adds(keeps_metadata, assignment, tmp_path):
    notebook = build_handout(assignment)
    cell = find_answer_cell(notebook, "essay")
    notebook.cells.insert(notebook.cells.index(cell) + 1, create_code_cell("Second."))
    cell.source, cell.metadata = f"{cell.source}\nFirst.", cell.metadata if keeps_metadata else {}
    submission = read_submission(save_notebook(notebook, tmp_path / "file.ipynb"))
    assert find_open_answer(submission, "essay") == "First.\n\nSecond."
