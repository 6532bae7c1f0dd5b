"""A teacher's exercise as data for the handout: outputs instead of functions, and sealed by-hand answers."""

import ast
import dataclasses
import inspect
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from sentlib.practice.answers import are_equal, normalize_answer
from sentlib.practice.card_exercise import CardExercise
from sentlib.practice.exercise import Arguments, Choice, Exercise, Function, Puzzle, Value, map_mistakes
from sentlib.practice.handout.sealing import encrypt_text, seal_value
from sentlib.practice.handout.serialization import encode_value, format_json, record_outputs
from sentlib.practice.handout.unpacking import Fields
from sentlib.practice.library_calls import COURSE_PACKAGES
from sentlib.practice.measured import Classification, Measured
from sentlib.practice.questions import QUESTION_TYPES
from sentlib_tools.assignments.items import Item
from sentlib_tools.assignments.names import find_names

BY_HAND_TYPES = (Value, Choice, CardExercise)


def pack_item(item: Item, variant: int = 0) -> dict[str, Any]:
    """The JSON that `unpack_exercise` reads. It depends on no hidden case."""
    exercise = item.create_exercise(variant)
    siblings = item.exercise_set.exercises.values() if item.exercise_set else ()
    try:
        fields = {field.name: getattr(exercise, field.name) for field in dataclasses.fields(exercise)}
        packed_fields = encode_value(fields | _convert_fields(exercise, siblings))
    except (TypeError, ValueError) as error:
        raise ValueError(f"{item.id} cannot be put in a handout: {error}.") from None
    task = {"task": exercise.task} if isinstance(exercise, CardExercise) else {}
    return {"kind": type(exercise).__name__, "fields": packed_fields, **task}


def list_public_cases(exercise: Function) -> list[Arguments]:
    return list(exercise.cases().values() if callable(exercise.cases) else exercise.cases)


def passes_public_cases(exercise: Function, function: Callable[..., Any]) -> bool:
    cases = list_public_cases(exercise)
    return are_equal(record_outputs(function, cases), record_outputs(exercise.right, cases), exercise.tolerance)


def _convert_fields(exercise: Exercise, siblings: Iterable[Exercise]) -> Fields:
    if type(exercise) not in (*BY_HAND_TYPES, Function, Classification, Puzzle, Measured):
        raise TypeError(f"students do not have its class {type(exercise).__name__}")
    match exercise:
        case Function():
            return _convert_function(exercise)
        case Classification():
            return _convert_classification(exercise)
        case Puzzle():
            return {"validate": _extract_source(exercise.validate, siblings)}
        case Measured():
            return {"measure": _extract_source(exercise.measure, siblings), "mistakes": []}
    assert isinstance(exercise, BY_HAND_TYPES)
    right = normalize_answer(exercise.right)
    fields = {
        "right": seal_value(right),
        "mistakes": map_mistakes(lambda answer: seal_value(normalize_answer(answer)), exercise.mistakes),
        "explanation": encrypt_text(exercise.explanation, format_json(right)),
    }
    if isinstance(exercise, CardExercise):
        question = exercise.question
        kind = next(name for name, question_type in QUESTION_TYPES.items() if question_type is type(question))
        fields["question"] = kind, question.options, question.any_order
    return fields


def _convert_function(exercise: Function) -> Fields:
    """A mistake that passes every public case is left out: its name would describe a hidden one."""
    cases = list_public_cases(exercise)
    mistakes = [mistake for mistake in exercise.mistakes if not passes_public_cases(exercise, mistake.answer)]
    helpers = [helper for helper in exercise.allowed_helpers if helper.__module__.partition(".")[0] in COURSE_PACKAGES]
    return {
        "cases": dict(exercise.cases()) if callable(exercise.cases) else cases,
        "right": record_outputs(exercise.right, cases),
        "starter": exercise.starter and record_outputs(exercise.starter, cases),
        "mistakes": map_mistakes(lambda function: record_outputs(function, cases), mistakes),
        "allowed_helpers": [f"{helper.__module__}:{helper.__qualname__}" for helper in helpers],
    }


def _convert_classification(exercise: Classification) -> Fields:
    """A mistake's predictions are recorded for the arguments that the check passes, which it has shuffled."""
    data, calls = exercise.load_data(), list[Arguments]()

    def record_call(*arguments: Any) -> Any:
        calls.append(arguments)
        return ...  # ends the check before it scores

    exercise.judge(record_call)
    mistakes = map_mistakes(lambda function: record_outputs(function, calls)[0], exercise.mistakes)
    scores = exercise.reference_scores
    return {
        "load_data": data,
        "mistakes": mistakes,
        "reference_scores": dict(scores() if callable(scores) else scores),
    }


def _extract_source(function: Callable[..., Any], siblings: Iterable[Exercise]) -> tuple[str, str]:
    """The name of `function`, and the top-level statements of its file that it needs, without comments."""
    if not inspect.isfunction(function) or function.__globals__.get(function.__name__) is not function:
        raise TypeError("its `validate` or `measure` must be a top-level function that is defined with `def`")
    statements = [ast.unparse(node) for node in ast.parse(Path(inspect.getfile(function)).read_bytes()).body]
    names = {function.__name__}
    while True:
        sources = [source for source in statements if find_names(source).defined & names]
        if not (new_names := {name for source in sources for name in find_names(source).needed} - names):
            break
        names |= new_names
    references = [exercise.right for exercise in siblings if isinstance(exercise, Function)]
    for name in sorted(names):
        if name == "EXERCISES" or any(function.__globals__.get(name) is reference for reference in references):
            raise ValueError(f"students get the code of `{function.__name__}`, and it needs the reference `{name}`")
    return function.__name__, "\n".join(sources)
