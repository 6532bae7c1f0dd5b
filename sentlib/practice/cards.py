"""Recall cards, read from each lesson's cards.toml. docs/contributing.md describes the format."""

import random
import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from sentlib.discovery import find_lessons
from sentlib.practice.exercise import Mistake
from sentlib.practice.formulas import evaluate_formula, fill_fields
from sentlib.practice.questions import QUESTION_TYPES, Question

CARDS_FILE = "cards.toml"
MAX_DRAW_COUNT = 500


@dataclass(frozen=True, kw_only=True)
class Card:
    """A card's definition. `draw_question` makes a Question from it, with values drawn and options shuffled."""

    id: str  # the lesson's number and the card's name: "02.prior"
    kind: str
    question: str
    answer: Any
    why: str = ""
    mistakes: Sequence[Mapping[str, Any]] = ()
    draw: Mapping[str, Any] = field(default_factory=dict)
    require: Sequence[str] = ()
    any_order: bool = False

    def __post_init__(self) -> None:
        if self.kind not in QUESTION_TYPES:
            raise ValueError(f"its kind must be one of {', '.join(QUESTION_TYPES)}")
        if self.kind != "open" and not (self.why and self.mistakes):
            raise ValueError("it needs a `why` and at least one mistake")
        if any(set(mistake) != {"name", "answer", "why"} for mistake in self.mistakes):
            raise ValueError("each mistake needs a `name`, an `answer` and a `why`, and nothing else")

    def create_example(self) -> Question:
        """A deterministic question, for stored outputs and exercises."""
        return self.draw_question(random.Random(self.id))

    def draw_question(self, rng: random.Random) -> Question:
        """Draw values from `rng` until they satisfy `require` and all known answers are distinct."""
        for _ in range(MAX_DRAW_COUNT):
            names = {name: rng.choice(_parse_values(values)) for name, values in self.draw.items()}
            try:
                if (
                    all(evaluate_formula(rule, names) for rule in self.require)
                    and (question := self._build_question(names, rng)).is_unambiguous
                ):
                    return question
            except ArithmeticError, ValueError:
                continue  # these values cause a division by zero or a domain error
            except (SyntaxError, TypeError) as error:
                raise ValueError(f"Card {self.id}: {error}.") from None
        raise ValueError(f"Card {self.id}: no draw meets `require` and tells all of its answers apart.")

    def _build_question(self, names: Mapping[str, Any], rng: random.Random) -> Question:
        def evaluate_answer(answer: Any) -> Any:
            if self.kind == "number":
                return evaluate_formula(str(answer), names)
            return (
                [fill_fields(token, names) for token in answer] if self.kind == "tokens" else fill_fields(answer, names)
            )

        answer = evaluate_answer(self.answer)
        mistakes = [
            Mistake(m["name"], fill_fields(m["why"], names), evaluate_answer(m["answer"])) for m in self.mistakes
        ]
        options = [answer, *(mistake.answer for mistake in mistakes)] if self.kind == "choice" else []
        rng.shuffle(options)
        text, why = fill_fields(self.question, names).strip(), fill_fields(self.why, names).strip()
        return QUESTION_TYPES[self.kind](self.id, text, answer, why, mistakes, options, self.any_order)


def get_lesson_numbers() -> list[str]:
    """The lessons that have cards."""
    return list(find_lessons(CARDS_FILE))


def load_lesson_cards(lesson: str) -> dict[str, Card]:
    """The cards of a lesson, in order, by id."""
    if lesson not in get_lesson_numbers():
        raise ValueError(f"Lesson {lesson!r} has no cards. These do: {', '.join(get_lesson_numbers())}.")
    return read_cards(find_lessons(CARDS_FILE)[lesson].directory / CARDS_FILE, lesson)


def read_cards(path: Path, lesson: str) -> dict[str, Card]:
    """The cards in the TOML file at `path`, in order, by id. Each id starts with `lesson`."""
    try:
        tables = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except ValueError as error:
        raise ValueError(f"{path} is not TOML in UTF-8: {error}") from None
    cards = {}
    for name, table in tables.items():
        try:
            cards[f"{lesson}.{name}"] = Card(id=f"{lesson}.{name}", **table)
        except (TypeError, ValueError) as error:
            raise ValueError(f"Card {name!r} in {path}: {error}.") from None
    return cards


def load_deck() -> dict[str, Card]:
    """Every card of the course."""
    return {card.id: card for lesson in get_lesson_numbers() for card in load_lesson_cards(lesson).values()}


def find_card(card_id: str) -> Card:
    known = load_lesson_cards(card_id.partition(".")[0])
    if card_id not in known:
        raise ValueError(f"There is no card {card_id!r}. This lesson has {', '.join(known)}.")
    return known[card_id]


def _parse_values(specification: Any) -> Sequence[Any]:
    """`specification` is a list of values, or an inclusive integer range such as "2..9"."""
    if isinstance(specification, str):
        first, last = map(int, specification.split(".."))
        return range(first, last + 1)
    return specification
