"""A card used as an exercise, so that nbval grades recall as well as code."""

import json
import random
import textwrap
from collections.abc import Mapping, Sequence
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any

from sentlib.practice import cards
from sentlib.practice.answers import quote_value
from sentlib.practice.exercise import Exercise, Result, map_mistakes
from sentlib.practice.questions import AnswerFormatError, ChoiceQuestion, NumberQuestion, PrecisionError, Question

# The cards beside a teacher's checks.py, which is in no lesson, while that file is imported.
OWN_CARDS: ContextVar[Mapping[str, cards.Card]] = ContextVar("OWN_CARDS")


@dataclass(frozen=True, kw_only=True)
class CardExercise(Exercise):
    right: Any
    question: Question

    def _judge_answer(self, answer: Any) -> Result:
        try:
            result = self.question.judge(self.question.parse_response(answer))
        except PrecisionError as error:
            return Result("wrong", f"You answered {quote_value(answer)}. {error}")
        except AnswerFormatError:
            return Result("wrong", f"You answered {quote_value(answer)}. {self.instruction}")
        return result if result.outcome == "right" else result._replace(detail=f"You answered {quote_value(answer)}.")

    @property
    def instruction(self) -> str:
        if isinstance(self.question, ChoiceQuestion):
            return "Answer with a letter in quotes."
        if isinstance(self.question, NumberQuestion):
            scale = " Give a share between 0 and 1, not a percentage." if 0 < self.right < 1 else ""
            return f"Answer with a number, or the arithmetic for it.{scale}"
        return "Answer with a list of strings" + (", in any order." if self.question.any_order else ".")

    @property
    def task(self) -> str:
        """The question, as Markdown."""
        question = self.question
        options = (
            [f"- **{question.get_letter(o)}.** {o}" for o in question.options]
            if isinstance(question, ChoiceQuestion)
            else []
        )
        return "\n\n".join(filter(None, [question.text, "\n".join(options), self.instruction]))

    @property
    def solution(self) -> str:
        """The code of the solved cell."""
        comment = textwrap.fill(self.explanation, 110, initial_indent="# ", subsequent_indent="# ")
        return f"{comment}\n{self.name} = {self.answer_source}"

    @property
    def answer_source(self) -> str:
        return f"{self.right:.12g}" if isinstance(self.right, float) else json.dumps(self.right, ensure_ascii=False)


def from_card(card_id: str, title: str, hints: Sequence[str]) -> CardExercise:
    """An exercise with the card's name. Its numbers and the order of its options never change."""
    return create_card_exercise(OWN_CARDS.get({}).get(card_id) or cards.find_card(card_id), title, hints)


def create_card_exercise(
    card: cards.Card, title: str, hints: Sequence[str], variant: int | None = None
) -> CardExercise:
    """The card's example as an exercise, or the draw that `variant` seeds."""
    if card.kind == "open":
        raise ValueError(f"Card {card.id} is open, so no check can judge it. Use a choice, number or tokens card.")
    question = card.create_example() if variant is None else card.draw_question(random.Random(f"{card.id} {variant}"))
    encode_answer = question.get_letter if isinstance(question, ChoiceQuestion) else lambda answer: answer
    return CardExercise(
        name=card.id.partition(".")[2],
        title=title,
        hints=hints,
        explanation=question.why,
        right=encode_answer(question.answer),
        mistakes=map_mistakes(encode_answer, question.mistakes),
        question=question,
    )
