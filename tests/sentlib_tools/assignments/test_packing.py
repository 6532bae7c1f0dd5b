"""A packed exercise judges as its original does. The course's own exercises serve as a teacher's."""

import json
from collections import Counter
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sentlib.practice import cards, syllabus
from sentlib.practice.card_exercise import create_card_exercise
from sentlib.practice.exercise import Function, Value
from sentlib.practice.handout.sealing import UNKNOWN_NUMBER, seal_value, unseal_value
from sentlib.practice.handout.serialization import decode_value, format_json
from sentlib.practice.handout.unpacking import unpack_exercise
from sentlib_tools.assignments.items import Item
from sentlib_tools.assignments.packing import BY_HAND_TYPES, pack_item
from sentlib_tools.grading.grades import create_verdict

LEAVES = st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False) | st.fractions() | st.text()
VALUES = st.recursive(
    LEAVES | st.sets(LEAVES) | st.frozensets(LEAVES),
    lambda parts: st.lists(parts) | st.tuples(parts, parts) | st.dictionaries(LEAVES, parts),
    max_leaves=8,
)


def repack_exercise(exercise):
    return unpack_exercise(json.loads(json.dumps(pack_item(Item("own.name", "", 1, exercise=exercise)))))


def assert_same_verdicts(exercise, answers):
    packed = repack_exercise(exercise)
    for answer in answers:
        assert create_verdict(packed.judge(answer)) == create_verdict(exercise.judge(answer)), exercise.name


@given(VALUES)
def test_a_value_survives_json(value):
    decoded = decode_value(json.loads(format_json(value)))
    assert decoded == value and type(decoded) is type(value)


def test_counters_arrays_and_tables_survive_json():
    table = pd.DataFrame({"text": ["a", "b"], "score": [0.5, np.nan]}, index=[3, 1])
    values = [Counter("aab"), np.eye(2), table, table.score, Fraction(1, 3), np.int64(3)]
    counter, array, decoded_table, series, *numbers = decode_value(json.loads(format_json(values)))
    assert counter["z"] == 0 and counter["a"] == 2 and (array == np.eye(2)).all() and numbers == values[4:]
    assert decoded_table.equals(table) and series.equals(table.score)


@pytest.mark.parametrize("name", ["exec", "SystemExit", "UnicodeDecodeError", "type"])
def test_decoding_calls_no_builtin_but_an_exception(name):
    assert type(decode_value({"exception": [name, "raise SystemExit"]})) is Exception


@given(st.floats(1e-30, 1e30), st.sampled_from([1, -1]), st.floats(0.98, 1.02))
def test_a_sealed_number_opens_only_for_a_close_guess(size, sign, factor):
    number = sign * size
    assert unseal_value(seal_value(number), number * factor) == number
    assert unseal_value(seal_value(number), [number * 3, -number]) == UNKNOWN_NUMBER
    answers = [number * factor, number * 100, float(f"{number:.1g}"), str(number)]
    assert_same_verdicts(Value(name="x", title="", hints=[], explanation="", right=number), answers)


@pytest.mark.parametrize("lesson", cards.get_lesson_numbers())
def test_by_hand_exercises_and_cards_judge_alike(lesson):
    exercises = [e for e in syllabus.load_exercises(lesson).values() if isinstance(e, BY_HAND_TYPES)]
    exercises += [create_card_exercise(c, "", []) for c in cards.load_lesson_cards(lesson).values() if c.kind != "open"]
    for exercise in exercises:
        known_answers = [exercise.right, *(mistake.answer for mistake in exercise.mistakes)]
        assert_same_verdicts(exercise, [*known_answers, str(exercise.right).upper(), ..., 123456.5])


@pytest.mark.parametrize("lesson", ["02", "03", "04", "09", "13"])
def test_functions_judge_alike(lesson):
    for exercise in syllabus.load_exercises(lesson).values():
        if isinstance(exercise, Function) and not callable(exercise.cases):
            functions = [exercise.right, exercise.starter, *(mistake.answer for mistake in exercise.mistakes)]
            assert_same_verdicts(exercise, functions)
