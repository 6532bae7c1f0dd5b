"""One `[[item]]` table of an assignment file."""

import ast
import builtins
import keyword
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from sentlib.practice.card_exercise import CardExercise, create_card_exercise
from sentlib.practice.cards import Card
from sentlib.practice.exercise import PROJECT_LEVELS, Arguments, Exercise, Function
from sentlib.practice.handout.serialization import format_json, record_outputs
from sentlib.practice.measured import Classification, Measured
from sentlib_tools.assignments.exercise_sets import ExerciseSet
from sentlib_tools.assignments.settings_table import FLAG, TEXT, Schema, format_suggestion, validate_table
from sentlib_tools.grading.grades import Verdict

MAX_POINTS = 10_000
OWN_VARIANT_COUNT = 100  # a handout stores each variant of a teacher's card, since it must not hold the formula
COURSE_VARIANT_COUNT = 10**6
QUESTION_SCHEMA: Schema = {"id": TEXT, "points": ((int, float), "a number"), "title": TEXT, "question": TEXT}
EXERCISE_SCHEMA: Schema = {
    **QUESTION_SCHEMA,
    "points": ((int, float, dict), "a number, or for a project a table of numbers by level"),
    "hidden": ((list,), "a list of calls in quotes"),
    "card": FLAG,
}


@dataclass(frozen=True)
class Item:
    """One exercise, by-hand question or open question."""

    id: str
    title: str
    points: float
    is_manual: bool = False  # an open question, which the teacher marks
    lesson: str = ""  # the id of the lesson or project that it comes from, if any
    level_points: Mapping[str, float] = field(default_factory=dict)
    prompt: str = ""  # of an open question, in Markdown
    hidden_cases: tuple[Arguments, ...] = ()
    exercise: Exercise | None = field(default=None, repr=False, compare=False)  # None for an open question
    exercise_set: ExerciseSet | None = field(default=None, repr=False, compare=False)
    card: Card | None = field(default=None, repr=False)

    def compute_points(self, verdict: Verdict) -> float:
        """The points that `verdict` earns automatically, which for an open question is 0."""
        lowest_points = min(self.level_points.values(), default=self.points)
        return self.level_points.get(verdict.level, lowest_points) if verdict.right else 0

    @property
    def is_own(self) -> bool:
        return bool(self.exercise_set and self.exercise_set.is_own)

    @property
    def variable(self) -> str:
        """The name of the answer in the handout. A card's name may be a keyword or shadow a builtin."""
        name = self.id.partition(".")[2]
        return f"{name}_" if self.card and (keyword.iskeyword(name) or hasattr(builtins, name)) else name

    @property
    def check_source(self) -> str:
        return f'handout.check("{self.id}", {self.variable})'

    @property
    def variant_count(self) -> int:
        """Above 1 if the numbers are drawn from the student's id."""
        if self.card and self.card.draw:
            return OWN_VARIANT_COUNT if self.is_own else COURSE_VARIANT_COUNT
        return 1

    def create_exercise(self, variant: int = 0) -> Exercise:
        assert self.exercise, f"{self.id} is an open question"
        if self.card and self.card.draw:
            return create_card_exercise(self.card, self.exercise.title, self.exercise.hints, variant)
        return self.exercise


def parse_item(table: Mapping[str, Any], load_set: Callable[[str], ExerciseSet]) -> Item:
    """`load_set` takes the part of an id before the dot."""
    validate_table(table, QUESTION_SCHEMA if "question" in table else EXERCISE_SCHEMA, ["id", "points"])
    item_id = table["id"]
    if "question" in table:
        validate_table(table, QUESTION_SCHEMA, ["question"])
        if not re.fullmatch(r"\w+(-\w+)*", item_id):
            raise ValueError("The `id` of an open question is a name of letters, digits and _, such as why_smooth.")
        item = Item(item_id, _format_title(item_id), 0, is_manual=True, prompt=table["question"].strip())
    else:
        if not re.fullmatch(r"\w+(-\w+)*\.\w+", item_id):
            raise ValueError('An `id` has the form "02.priors" or "own.name". An open question needs a `question`.')
        item = create_item(item_id, load_set(item_id.partition(".")[0]), table.get("card", False))
    level_points = _parse_level_points(table["points"], item) if isinstance(table["points"], dict) else {}
    return replace(
        item,
        title=" ".join(table.get("title", "").split()) or item.title,
        points=max(level_points.values()) if level_points else _parse_points(table["points"]),
        level_points=level_points,
        hidden_cases=tuple(_parse_hidden_case(call, item) for call in table.get("hidden", ())),
    )


def create_item(item_id: str, exercise_set: ExerciseSet, is_card: bool = False) -> Item:
    """An item without points. Of an exercise and a card with the same id, `is_card` selects the card."""
    exercises, cards = exercise_set.exercises, exercise_set.cards
    known_ids = dict.fromkeys(cards if is_card else [*exercises, *cards])
    if item_id not in known_ids:
        suggestion = format_suggestion(item_id, known_ids, prefix=f"{exercise_set.prefix}.")
        raise ValueError(f"There is no such {'card' if is_card else 'exercise or card'}. {suggestion}")
    lesson = "" if exercise_set.is_own else exercise_set.prefix
    exercise, card = exercises.get(item_id), None
    if isinstance(exercise, CardExercise):
        card = cards.get(exercise.question.card_id)
    elif is_card or not exercise:
        card, title = cards[item_id], _format_title(item_id)
        if card.kind == "open":
            prompt = card.create_example().text
            return Item(item_id, title, 0, True, lesson, prompt=prompt, exercise_set=exercise_set)
        exercise = create_card_exercise(card, title, hints=[])
    return Item(item_id, exercise.title, 0, lesson=lesson, exercise=exercise, exercise_set=exercise_set, card=card)


def _format_title(item_id: str) -> str:
    return re.sub("[_-]", " ", item_id.rpartition(".")[2]).capitalize()


def _parse_points(points: Any) -> float:
    if type(points) not in (int, float) or not 0 < points <= MAX_POINTS:
        raise ValueError(f"`points` must be a number above 0 and at most {MAX_POINTS:,}, but it is {points!r}.")
    return points


def _parse_level_points(table: Mapping[str, Any], item: Item) -> dict[str, float]:
    levels: list[str] = []
    if isinstance(item.exercise, Classification):
        levels = list(item.exercise.thresholds)
    elif isinstance(item.exercise, Measured) and (item.is_own or item.lesson.endswith("p")):
        levels = list(PROJECT_LEVELS)
    if len(levels) < 2:
        raise ValueError("It has no levels, so `points` must be a number.")
    validate_table(table, dict.fromkeys(levels, QUESTION_SCHEMA["points"]), levels)
    points = [_parse_points(table[level]) for level in levels]
    if points != sorted(points):
        raise ValueError(f"`points` must not fall from one level to the next: {', '.join(levels)}.")
    return dict(zip(levels, points, strict=True))


def _parse_hidden_case(call: Any, item: Item) -> Arguments:
    """The arguments of `call`, such as "pmi(3, 4, 5, 100)". The reference must accept them."""
    if not isinstance(exercise := item.exercise, Function):
        raise ValueError("Only an exercise that compares a function with a reference can have `hidden` cases.")
    try:
        match ast.parse(str(call).strip(), mode="eval").body:
            case ast.Call(ast.Name(exercise.name), arguments, []):
                case = tuple(map(ast.literal_eval, arguments))
                format_json(case)
            case _:
                raise ValueError
    except SyntaxError, ValueError, TypeError:
        raise ValueError(
            f"A hidden case must be a call of `{exercise.name}`, in quotes, whose arguments are Python literals "
            f"without keywords. This one is {call!r}."
        ) from None
    [output] = record_outputs(exercise.right, [case])
    if isinstance(output, Exception):
        raise ValueError(f"On the hidden case {call!r}, the reference raises {type(output).__name__}: {output}.")
    return case
