"""Rebuild a teacher's exercise from the data in a handout. `sentlib_tools.assignments.packing` is the inverse.

The data of a Puzzle or a Measured exercise is source code, so only a kernel may unpack one that a student supplies.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from pkgutil import resolve_name
from typing import Any

from sentlib.practice.card_exercise import CardExercise
from sentlib.practice.exercise import Choice, Exercise, Function, Mistake, Puzzle, Result, Value, map_mistakes
from sentlib.practice.handout.sealing import decrypt_text, unseal_value
from sentlib.practice.handout.serialization import create_replay, decode_value, format_json
from sentlib.practice.measured import Classification, Measured
from sentlib.practice.questions import LETTERS, QUESTION_TYPES

type Fields = dict[str, Any]


@dataclass(frozen=True, kw_only=True)
class SealedExercise(Exercise):
    """A by-hand exercise whose known answers and explanation are encrypted. It judges as the original does."""

    kind: str
    fields: Fields
    task: str = ""  # of a card

    def unseal(self, guess: Any) -> Exercise:
        """The original exercise, as far as the normalized `guess` decrypts it."""
        fields = dict(self.fields)
        right, *wrong = unseal_value([fields["right"], *(mistake.answer for mistake in self.mistakes)], guess)
        fields["right"] = right
        fields["mistakes"] = [m._replace(answer=answer) for m, answer in zip(self.mistakes, wrong, strict=True)]
        fields["explanation"] = decrypt_text(fields["explanation"], format_json(right))
        if self.kind != "CardExercise":
            return {"Value": Value, "Choice": Choice}[self.kind](**fields)
        kind, options, any_order = fields["question"]

        def decode_answer(answer: Any) -> Any:
            return options[LETTERS.index(answer)] if options else answer

        mistakes = map_mistakes(decode_answer, fields["mistakes"])
        fields["question"] = QUESTION_TYPES[kind]("", "", decode_answer(right), "", mistakes, options, any_order)
        return CardExercise(**fields)

    def _judge_answer(self, answer: Any) -> Result:
        return self.unseal(answer)._judge_answer(answer)


def unpack_exercise(packed: Mapping[str, Any]) -> Exercise:
    kind, fields = packed["kind"], decode_value(packed["fields"])
    fields["mistakes"] = [Mistake(*mistake) for mistake in fields["mistakes"]]
    match kind:
        case "Function":
            return _unpack_function(fields)
        case "Classification":
            return _unpack_classification(fields)
        case "Puzzle":
            return replace(Puzzle(**fields), validate=_define_function(*fields["validate"]))
        case "Measured":
            return replace(Measured(**fields), measure=_define_function(*fields["measure"]))
    shared = {name: fields[name] for name in ("name", "title", "hints", "mistakes")}
    return SealedExercise(kind=kind, fields=fields, task=packed.get("task", ""), explanation="", **shared)


def _unpack_function(fields: Fields) -> Function:
    """The outputs of the reference, the starter and each mistake stand in for their code."""
    exercise, cases = Function(**fields), fields["cases"]
    arguments = list(cases.values()) if isinstance(cases, dict) else cases
    return replace(
        exercise,
        cases=cases.copy if isinstance(cases, dict) else cases,
        right=create_replay(arguments, fields["right"]),
        starter=fields["starter"] and create_replay(arguments, fields["starter"]),
        mistakes=map_mistakes(lambda outputs: create_replay(arguments, outputs), exercise.mistakes),
        allowed_helpers=list(map(resolve_name, fields["allowed_helpers"])),
    )


def _unpack_classification(fields: Fields) -> Classification:
    """A mistake's answer is its predictions."""
    train, test = fields["load_data"]
    mistakes = map_mistakes(lambda predictions: lambda *arguments: predictions, fields["mistakes"])
    return replace(Classification(**fields), load_data=lambda: (train.copy(), test.copy()), mistakes=mistakes)


def _define_function(name: str, source: str) -> Callable[..., Any]:
    namespace: dict[str, Any] = {}
    exec(source, namespace)
    return namespace[name]
