"""What the web edition runs needs only NumPy and pure-Python packages, and gives the same results without the rest."""

import json
import subprocess
import sys

import pytest

from sentlib import labs
from sentlib.discovery import find_lessons
from sentlib.paths import COURSE
from sentlib.practice import syllabus
from sentlib.practice.measured import Classification, Measured
from sentlib_tools.builder.source import Target, is_hidden, parse_source

LAB_EDITS = {
    "affective_states": {"sentence": "I am cross with the driver."},
    "naive_bayes": {"sentence": "Didn’t find it fun, café or no café", "binary": True, "negation": True},
    "pmi": {"near_poor": 0, "smoothing": 0.01},
    "opinions": {"review": "My son said that the keyboard is not good."},
    "shares": {"label_count": 400},
}
# An exercise on real data needs a corpus or a model. These need something else that a browser lacks.
LOCAL_EXERCISES = {
    "04.double_agent": "the General Inquirer, which may not be redistributed",
    "17.injection": "a language model",
}
LABS_CODE = """
import json
from sentlib import labs
def render_lab(name, values):
    lab = getattr(labs, name)()
    lab.set(**values)
    return lab.html
print(json.dumps({name: render_lab(name, values) for name, values in INPUT.items()}))
"""
EXERCISES_CODE = """
import contextlib, io, json
from sentlib.practice import checking, syllabus
outcomes = {}
def record_outcomes(exercise_id, answer):
    exercise = syllabus.find_exercise(exercise_id)
    results = [exercise.judge(answer), *(exercise.judge(mistake.answer) for mistake in exercise.mistakes)]
    checking.report_result(exercise_id, results[-1])
    outcomes[exercise_id] = [results[0].outcome, *(result.detail for result in results if "blocked" in result.detail)]
for cells in INPUT:
    namespace = {"__name__": "__main__"}
    for source in cells:
        with contextlib.redirect_stdout(io.StringIO()):
            exec(source, namespace)
        namespace["check"] = record_outcomes
print(json.dumps(outcomes))
"""


def run_restricted(code, data=None):
    command = [sys.executable, "-m", "tests.restricted_python"]
    return subprocess.run(command, input=f"INPUT = {data!r}\n{code}", cwd=COURSE, capture_output=True, text=True)


def evaluate_restricted(code, data=None):
    process = run_restricted(code, data)
    assert (process.returncode, process.stderr) == (0, "")
    return json.loads(process.stdout)


def is_local(exercise_id):
    exercise = syllabus.find_exercise(exercise_id)
    has_real_data = isinstance(exercise, Classification | Measured) or callable(getattr(exercise, "cases", None))
    return has_real_data or exercise_id in LOCAL_EXERCISES


def select_cells(lesson):
    """The source of the solutions' set-up cell, then of the cells that lead up to each check that is not local."""
    notebook = parse_source(Target(lesson, "solutions"))
    setup, *cells = (cell for cell in notebook.cells if cell.cell_type == "code" and not is_hidden(cell))
    sources, section = [], []
    for cell in cells:
        section.append(cell.source)
        if exercise_id := cell.metadata.get("answer"):
            sources += [] if is_local(exercise_id) else [*section, syllabus.format_check_source(exercise_id)]
        elif cell.source.startswith("check("):
            section = []
    lazy_setup = setup.source.replace("import torch", "lazy import torch")  # the web edition defers these imports
    return [lazy_setup, *sources] if sources else []


@pytest.mark.parametrize(
    "code",
    [
        "import scipy",
        "import threading; threading.Thread().start()",
        "import sentlib; sentlib.load_lexicon('nrc')",
    ],
)
def test_the_restrictions_apply(code):
    assert any(message in run_restricted(code).stderr for message in ("blocked", "is not installed"))


def test_labs_render_the_same_html():
    for name, html in evaluate_restricted(LABS_CODE, LAB_EDITS).items():
        lab = getattr(labs, name)()
        lab.set(**LAB_EDITS[name])
        assert html == lab.html and "could not work this out" not in html


def test_every_small_exercise_is_judged():
    exercise_ids = [id for lesson in syllabus.get_lesson_numbers() for id in syllabus.load_exercises(lesson)]
    outcomes = evaluate_restricted(EXERCISES_CODE, list(map(select_cells, find_lessons("checks.py").values())))
    assert outcomes == {id: ["right"] for id in exercise_ids if not is_local(id)}


def test_cards_and_every_naive_bayes_setting_run():
    code = """
import sentlib
from sentlib.practice import cards, recall, review
for card_id in cards.load_deck():
    recall(card_id)
review()
model = sentlib.NaiveBayes(binary=True, negation=True, ngrams=2, lexicon="vader").fit(["so good", "so bad"], [1, 0])
print(model.predict(["good", "bad"]).tolist())
"""
    assert evaluate_restricted(code) == [1, 0]
