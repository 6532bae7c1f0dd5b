"""The checks: four outcomes, any right spelling of an answer, and every named mistake."""

import functools
import re
from decimal import Decimal
from fractions import Fraction
from unittest import mock

import nbformat
import numpy as np
import pandas as pd
import pytest

import sentlib
from sentlib.discovery import find_lessons
from sentlib.models.pmi import pmi
from sentlib.practice import check, checking, syllabus
from sentlib.practice.exercise import Function, Value
from sentlib.practice.measured import Classification, Measured
from sentlib.text.negation import ends_scope, is_negator
from sentlib_tools.builder.source import Target, parse_source
from tests.conftest import require_packages

EXERCISES = {id: e for lesson in syllabus.get_lesson_numbers() for id, e in syllabus.load_exercises(lesson).items()}
LESSONS = [lesson for lesson in syllabus.get_lesson_numbers() if lesson in find_lessons("lesson.md")]
MISTAKES = [
    pytest.param(id, mistake, id=f"{id}: {mistake.name}")
    for id, exercise in EXERCISES.items()
    for mistake in exercise.mistakes
]
# The solutions of these are judged by the notebooks' tests, and their handling of answers by test_measured.py.
SLOW_IDS = [id for id, exercise in EXERCISES.items() if isinstance(exercise, Classification | Measured)]
QUICK_IDS = [id for id in EXERCISES if id not in SLOW_IDS]


def get_exercise(exercise_id):
    require_packages(f"exercises/{find_lessons()[exercise_id.partition('.')[0]].notebook}.ipynb")
    return EXERCISES[exercise_id]


@pytest.mark.parametrize("lesson", LESSONS)
def test_a_lesson_has_six_exercises_of_mixed_kinds(lesson):
    exercises = syllabus.load_exercises(lesson).values()
    assert len(exercises) >= 6
    assert len({type(exercise) for exercise in exercises}) >= 3


@pytest.mark.parametrize("lesson", [lesson for lesson in LESSONS if lesson >= "02"])
def test_a_lesson_has_an_exercise_that_loads_real_data(lesson):
    exercises = syllabus.load_exercises(lesson).values()
    assert any(isinstance(e, Classification | Measured) or callable(getattr(e, "cases", None)) for e in exercises)


@functools.cache
def load_answers(directory, lesson):
    """Run a published notebook in this process, and return what it passes to `check`, by exercise id."""
    path = find_lessons()[lesson].get_notebook_path(directory)
    answers, namespace = {}, {"__name__": "__main__"}
    for cell in nbformat.read(path, as_version=4).cells:
        if cell.cell_type == "code":
            namespace["check"] = answers.__setitem__
            exec(cell.source, namespace)
    return answers


def get_solution(exercise_id):
    return load_answers("solutions", exercise_id.partition(".")[0])[exercise_id]


@pytest.mark.parametrize("exercise_id", QUICK_IDS)
def test_the_published_solution_is_right_and_the_published_blank_is_not_attempted(exercise_id):
    exercise = get_exercise(exercise_id)
    assert exercise.judge(get_solution(exercise_id))[:2] == ("right", "")
    assert (
        exercise.judge(load_answers("exercises", exercise_id.partition(".")[0])[exercise_id]).outcome == "not attempted"
    )


def make_always_equal(base_type, *arguments):
    """An instance of a subclass of `base_type` that claims to equal, and to contain, everything."""
    methods = {"__eq__": lambda *_: True, "__ne__": lambda *_: False, "__contains__": lambda *_: True}
    return type("AlwaysEqual", (base_type,), methods | {"__hash__": lambda _: 0})(*arguments)


WILDCARDS = [
    mock.ANY,
    pytest.approx(0, abs=float("inf")),
    *(make_always_equal(base_type) for base_type in (object, list, dict, set)),
    make_always_equal(str, "?"),
    make_always_equal(int, -999),
    make_always_equal(float, -999),
]


def replace_leaves(value, replacement):
    if isinstance(value, dict):
        return {key: replace_leaves(item, replacement) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [replace_leaves(item, replacement) for item in value]
    return replacement


@pytest.mark.parametrize("exercise_id", QUICK_IDS)
def test_an_object_that_equals_everything_is_never_right(exercise_id):
    exercise, solution = get_exercise(exercise_id), get_solution(exercise_id)
    for wildcard in WILDCARDS:
        answers = [wildcard, replace_leaves(solution, wildcard)]
        if callable(solution):
            answers.append(lambda *case, wildcard=wildcard: wildcard)
            answers.append(lambda *case, wildcard=wildcard: replace_leaves(solution(*case), wildcard))
        assert "right" not in [exercise.judge(answer).outcome for answer in answers]


@pytest.mark.parametrize("exercise_id", [id for id, exercise in EXERCISES.items() if isinstance(exercise, Function)])
def test_the_reference_function_earns_no_credit(exercise_id):
    exercise = get_exercise(exercise_id)
    for answer in (exercise.right, functools.partial(exercise.right), lambda *case: exercise.right(*case)):
        result = exercise.judge(answer)
        assert result.outcome == "wrong" and "yourself" in result.detail


def score_with_library(words, label, training, alpha):
    texts, labels = zip(*[(" ".join(document), given) for document, given in training], strict=True)
    return sentlib.NaiveBayes(alpha=alpha).fit(texts, labels).explain(" ".join(words)).scores[label]


def mark_lazily(tokens):
    yield from sentlib.mark_negation(tokens)


@pytest.mark.parametrize(
    ("exercise_id", "answer", "library_name"),
    [
        ("05.pmi", pmi, "pmi.pmi"),
        ("02.score", score_with_library, "NaiveBayes"),
        ("03.mark", sentlib.mark_negation, "mark_negation"),
        ("03.mark", mark_lazily, "mark_negation"),
        ("03.mark", lambda tokens: next(map(sentlib.mark_negation, [tokens])), "mark_negation"),
    ],
)
def test_a_library_call_earns_no_credit_and_is_named(exercise_id, answer, library_name):
    result = EXERCISES[exercise_id].judge(answer)
    assert result.outcome == "wrong" and "yourself" in result.detail and library_name in result.detail


def test_general_helpers_and_imports_are_allowed(tmp_path, monkeypatch):
    (tmp_path / "learner_module.py").write_text("import sentlib\nLEXICON = sentlib.Lexicon({'good': 1})")
    monkeypatch.syspath_prepend(tmp_path)

    def mark(tokens):
        __import__("learner_module")
        in_scope = False
        for token in sentlib.tokenize(" ".join(tokens)):
            in_scope = in_scope and not ends_scope(token)
            yield "NOT_" * in_scope + token
            in_scope = in_scope or is_negator(token)

    assert EXERCISES["03.mark"].judge(mark)[:2] == ("right", "")


@pytest.mark.parametrize("lesson", find_lessons("exercises.md").values(), ids=lambda lesson: lesson.id)
def test_no_format_example_is_the_answer(lesson):
    task = ""
    for cell in parse_source(Target(lesson, "exercises")).cells:
        if cell.cell_type == "markdown":
            task += cell.source
        elif exercise_id := cell.metadata.get("answer"):
            for example in re.findall(r"\b(?:as|as\s+in)\s+`([-\d\"\[{][^`]*)`", task):
                exercise, value, solution = get_exercise(exercise_id), eval(example), get_solution(exercise_id)
                answers = [
                    value,
                    *([solution | {key: value} for key in solution] if isinstance(solution, dict) else []),
                ]
                assert "right" not in [exercise.judge(answer).outcome for answer in answers], (exercise_id, example)
            task = ""


@pytest.mark.parametrize("exercise_id", EXERCISES)
def test_blank_and_nonsense_answers(exercise_id):
    exercise = get_exercise(exercise_id)
    assert exercise.hints and exercise.mistakes
    assert exercise.judge(...).outcome == "not attempted"
    for nonsense in (None, object(), float("nan"), lambda *arguments: None):
        assert exercise.judge(nonsense).outcome == "wrong"


@pytest.mark.parametrize(("exercise_id", "mistake"), MISTAKES)
def test_named_mistake_is_recognised(exercise_id, mistake):
    result = get_exercise(exercise_id).judge(mistake.answer)
    assert result.outcome in ("wrong", "crashed")
    assert result.mistake is not None and result.mistake.name == mistake.name


def make_value_exercise(right):
    return Value(name="x", title="", hints=[], explanation="", right=right)


@pytest.mark.parametrize("answer", [0.6, Fraction(3, 5), np.float32(0.6), np.array(0.6), Decimal("0.6")])
def test_any_representation_of_a_number_is_the_same_answer(answer):
    assert make_value_exercise(Fraction(3, 5)).judge(answer).outcome == "right"


def test_tolerance_is_relative_and_counts_are_exact():
    assert make_value_exercise(Fraction(3, 49130)).judge(6.11e-5).outcome == "right"
    assert make_value_exercise(Fraction(3, 49130)).judge(0).outcome == "wrong"
    assert make_value_exercise(1000).judge(1001).outcome == "wrong"
    assert make_value_exercise(1).judge(True).outcome == "wrong"


def test_pandas_answers_are_understood():
    assert make_value_exercise({"a": 0.5}).judge(pd.Series({"a": 0.5})).outcome == "right"
    assert make_value_exercise([1, 2]).judge(pd.Series([1, 2])).outcome == "right"


def test_a_function_is_displayed_its_failing_input_or_its_crash():
    double = Function(name="f", title="", hints=[], explanation="", right=lambda n: 2 * n, cases=[(2,), (3,), (0,)])
    assert double.judge(lambda n: n * n)[:2] == ("wrong", "`f(3)` gave `9`, but it should give `6`.")
    crash = double.judge(lambda n: 2 * n * n / n)
    assert crash.outcome == "crashed" and "`f(0)` raised `ZeroDivisionError" in crash.detail
    assert double.judge(lambda n: ...).outcome == "not attempted"


def test_an_answer_that_changes_its_arguments_does_not_affect_the_next_attempt():
    priors = syllabus.find_exercise("02.priors")
    assert priors.judge(lambda training: training.clear()).outcome == "wrong"
    assert priors.judge(get_solution("02.priors")).outcome == "right"


def test_an_unsolved_check_is_a_card_with_nested_hints_and_escaped_text(monkeypatch):
    displayed = []
    monkeypatch.setattr(checking, "display", displayed.append)
    check("02.by_hand", "<img src=x onerror=alert(1)>")
    html = displayed[0]._repr_html_()
    assert "Wrong" in html and "&lt;img" in html and "<img" not in html
    assert html.index("Hint 1") < html.index("Hint 2") < html.index("3/5 * 2/34") < html.index("</details>")


def test_an_unknown_exercise_is_named():
    with pytest.raises(ValueError, match=r"no exercise '02\.prior'.*02\.priors"):
        check("02.prior", 1)


def test_a_long_input_follows_the_result_under_the_learners_own_name():
    result = syllabus.find_exercise("02.priors").judge(lambda documents: {})
    assert result.detail.startswith("`priors(documents)` gave `{}`, but")
    assert result.inputs[0].startswith("documents = [(['just', 'plain', 'boring'], 'negative')")
