"""What a handout holds and withholds, and how it behaves in a student's kernel."""

import json
import re
import subprocess
import sys

import nbformat
import pytest

from sentlib.paths import COURSE
from sentlib.practice import cards, syllabus
from sentlib.practice.exercise import Function
from sentlib.practice.handout import Handout
from sentlib.practice.handout.serialization import compress_json, decompress_json
from sentlib.practice.measured import Classification, Measured
from sentlib_tools.added_lessons import use_lesson_directories
from sentlib_tools.assignments.assignment import load_assignment
from sentlib_tools.assignments.handout import build_handout, build_solved_handout
from sentlib_tools.assignments.output import write_starter
from tests.sentlib_tools.assignments.fixtures import create_assignment, find_answer_cell, list_code, write_assignment

EXERCISES = {
    key: exercise
    for lesson in syllabus.get_lesson_numbers()
    for key, exercise in syllabus.load_exercises(lesson).items()
}


def run_handout(notebook):
    namespace = {}
    for source in list_code(notebook):
        exec(source, namespace)
    return namespace["handout"]


def list_outcomes(handout):
    return {key: result.outcome for key, result in handout.results.items()}


def read_payload(notebook):
    return decompress_json(re.search(r'Handout\("(.*)"\)', list_code(notebook)[0])[1])


@pytest.fixture(scope="module")
def single_handouts(tmp_path_factory):
    """For each exercise of the course, the blank and the solved handout of it alone."""
    directory = tmp_path_factory.mktemp("single")
    assignments = {key: create_assignment(directory, key) for key in EXERCISES}
    return {key: (build_handout(one), build_solved_handout(one, "1")) for key, one in assignments.items()}


def test_no_exercise_uses_an_undefined_name_when_it_is_alone(single_handouts, tmp_path):
    for key, notebooks in single_handouts.items():
        for index, notebook in enumerate(notebooks):
            (tmp_path / f"{key}.{index}.py").write_text("\n".join(list_code(notebook)))
    command = [sys.executable, "-m", "ruff", "check", "--isolated", "--no-cache", "--select=F821", tmp_path]
    process = subprocess.run(command, capture_output=True, text=True)
    assert process.returncode == 0, process.stdout


def test_no_exercise_brings_a_solution_or_a_dead_reference(single_handouts):
    solutions = {key: syllabus.read_solution_source(key) for key in EXERCISES}
    for key, (notebook, _) in single_handouts.items():
        text = "\n".join(cell.source for cell in notebook.cells)
        assert [other for other, solution in solutions.items() if solution in text] == [], key
        assert not re.search(r"\.ipynb|(?<!sentlib )\bexercises? \d", text), key


@pytest.mark.parametrize("lesson", syllabus.get_lesson_numbers())
def test_each_small_exercise_passes_when_it_is_alone(lesson, single_handouts, displayed):
    """The other exercises load corpora or models, so only the test above covers them."""
    for key, exercise in syllabus.load_exercises(lesson).items():
        is_slow = isinstance(exercise, Classification | Measured) or lesson in ("16", "17")
        if not (is_slow or (isinstance(exercise, Function) and callable(exercise.cases))):
            assert set(list_outcomes(run_handout(single_handouts[key][1])).values()) == {"right"}, key


def test_every_card_passes_with_its_drawn_answer(tmp_path, displayed):
    card_ids = [key for key, card in cards.load_deck().items() if card.kind != "open" and key not in EXERCISES]
    handout = run_handout(build_solved_handout(create_assignment(tmp_path, *card_ids), "s17"))
    assert list_outcomes(handout) == dict.fromkeys(card_ids, "right")


def test_a_prerequisite_comes_first_and_blank(tmp_path):
    notebook = build_handout(create_assignment(tmp_path, "02.priors", "02.score"))
    answer_ids = [cell.metadata.answer for cell in notebook.cells if "answer" in cell.metadata]
    assert answer_ids == ["02.priors", "02.likelihood", "02.score"]
    assert find_answer_cell(notebook, "02.likelihood").source.endswith("return ...")
    with pytest.raises(ValueError, match=r"02\.score.*02\.priors"):
        build_handout(create_assignment(tmp_path, "02.score", "02.priors"))


def test_a_cited_exercise_is_quoted_only_if_it_is_absent(tmp_path):
    for item_ids in (["01.by_hand"], ["01.verdict", "01.by_hand"]):
        notebook = build_handout(create_assignment(tmp_path, *item_ids))
        assert json.dumps(notebook).count("Write `verdict(") == 1


def test_the_bytes_hold_no_secret(assignment):
    notebook = build_handout(assignment)
    nbformat.validate(notebook)
    content = json.dumps(notebook) + json.dumps(read_payload(notebook))
    secrets = [
        *("compute_shouted_share", "token.isupper()", "min_length"),  # the reference and the solution
        *("0.73519", "1.3602", "marvellous", "redivider", "Dividing gives", "good * weight"),  # answers
        *("QUAGMIRE", "zeugma", "One letter counted"),  # hidden cases, and a mistake that only they reveal
        str(assignment.path.parent),
    ]
    assert [secret for secret in secrets if secret in content] == []
    assert "A count, not a share" in content  # the search does reach the compressed data


def test_the_solved_handout_passes_and_the_blank_one_does_not(assignment, displayed):
    assert set(list_outcomes(run_handout(build_solved_handout(assignment, "007"))).values()) == {"right"}
    assert "12 of 12" in repr(displayed[-1]) and any(
        "Dividing gives" in getattr(output, "html", "") for output in displayed
    )
    assert set(list_outcomes(run_handout(build_handout(assignment))).values()) == {"not attempted"}
    assert "0 of 12" in repr(displayed[-1])


@pytest.mark.parametrize(
    ("item_id", "answer", "mistake_name"),
    [
        ("03.binary_counts", lambda *arguments: {}, None),
        ("own.shouted_share", lambda tokens: sum(map(str.isupper, tokens)), "A count, not a share"),
        ("own.odds", {"ratio": 1.36, "word": "marvellous"}, "Inverted"),
        ("own.letter", "A", "The first"),
        ("own.palindrome", "aba", "Too short"),
        ("own.classify", lambda train, texts: ["positive"] * len(texts), "Constant"),
    ],
)
def test_a_check_gives_hints_and_mistakes_but_no_solution(item_id, answer, mistake_name, assignment, displayed):
    run_handout(build_handout(assignment)).check(item_id, answer)
    html = displayed[-1].html
    assert "Wrong" in html and "Hint 1" in html and "solution" not in html
    assert mistake_name is None or mistake_name in html


@pytest.mark.parametrize("item_id", ["04.sum", "own.lexicon_score"])
def test_a_question_is_drawn_from_the_normalized_id(item_id, assignment, displayed):
    handout = run_handout(build_handout(assignment))
    assert handout.judge_answer(item_id, 1).outcome == "not attempted"

    def draw_task(student_id):
        handout.set_student_id(student_id)
        handout.show_question(item_id)
        return displayed[-1].data

    assert len({draw_task(student_id) for student_id in ["0012", " 12 ", 12, "１２"]}) == 1
    assert draw_task("Ab12") == draw_task("aB12")
    assert len({draw_task(student_id) for student_id in range(1, 21)}) >= 15


@pytest.mark.parametrize(
    ("old", "new", "value"),
    [
        ("return None if text", "return compute_shouted_share([]) or None if text", "compute_shouted_share"),
        ("validate=validate_palindrome", "validate=lambda text: None", "own.palindrome"),
        ('(["SO", "good"],)', "(object(),)", "object"),
    ],
)
def test_an_exercise_that_cannot_be_packed_safely_is_refused(old, new, value, tmp_path):
    path, checks_path = write_assignment(tmp_path), tmp_path / "own/checks.py"
    checks_path.write_text(checks_path.read_text().replace(old, new))
    with pytest.raises(ValueError, match=value):
        build_handout(load_assignment(path))


@pytest.mark.parametrize("payload", ["", "AAAA", "é", compress_json({"version": 2})])
def test_a_damaged_or_newer_payload_is_refused(payload):
    with pytest.raises(ValueError, match="handout"):
        Handout(payload)


def test_a_stored_handout_still_runs(displayed):
    outcomes = list_outcomes(run_handout(json.loads((COURSE / "tests/stored_files/handout.json").read_bytes())))
    assert len(outcomes) == 8 and set(outcomes.values()) == {"right"}


def test_an_added_lesson_is_packed_since_students_may_lack_it(tmp_path, displayed):
    directory = write_starter(tmp_path / "sentlib_lessons/unused.toml")
    (directory / "lesson.toml").write_text('notebook = "50_shouting"')
    with use_lesson_directories([directory.parent]):
        assignment = create_assignment(tmp_path, "50.shouted_share")
        notebook = build_solved_handout(assignment, "1")
    assert list_outcomes(run_handout(notebook)) == {"50.shouted_share": "right"}
    assert directory / "checks.py" in assignment.private_paths
