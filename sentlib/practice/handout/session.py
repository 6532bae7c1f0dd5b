"""The `handout` object that the first cell of an assignment creates."""

import zlib
from typing import Any

lazy from IPython.display import Markdown, display

from sentlib.practice import cards, syllabus
from sentlib.practice.answers import normalize_answer, quote_value
from sentlib.practice.card_exercise import create_card_exercise
from sentlib.practice.checking import UnsolvedError, format_result, is_under_nbval, report_result
from sentlib.practice.exercise import Exercise, Result
from sentlib.practice.handout.serialization import decompress_json
from sentlib.practice.handout.student_ids import compute_variant, normalize_student_id
from sentlib.practice.handout.unpacking import SealedExercise, unpack_exercise
from sentlib.views.html import Card, render

FORMAT_VERSION = 1
MISSING_ID_MESSAGE = "The numbers are drawn from your student id. Type it in the `student_id` cell, and run that cell."
ID_MESSAGE = (
    "Your by-hand questions are drawn for the id {}. It must be your own: an answer for a classmate's id "
    "earns nothing. If you change it, run their cells again."
)


class Handout:
    """The checks of one assignment. `payload` is the compressed JSON that `sentlib assign` wrote."""

    def __init__(self, payload: str) -> None:
        try:
            data = decompress_json(payload)
        except ValueError, zlib.error:
            raise ValueError("This cell was changed. Copy it again from the handout that you were given.") from None
        if data["version"] != FORMAT_VERSION:
            raise ValueError(f"The handout has format {data['version']}, not {FORMAT_VERSION}. Upgrade sentlib.")
        self.entries: dict[str, dict[str, Any]] = data["items"]
        self.student_id = ""
        self.results: dict[str, Result] = {}
        for item_id in self.entries:
            if not self._is_drawn(item_id):  # for `load_training_data`, and the plain `check` of a set-up cell
                syllabus.register_exercise(item_id, self.create_exercise(item_id))

    def set_student_id(self, student_id: str | int) -> None:
        """Draw the by-hand questions for `student_id`."""
        if not isinstance(student_id, str | int):
            raise TypeError(f"student_id must be text in quotes, but it is {quote_value(student_id)}.")
        if normalize_student_id(student_id) != normalize_student_id(self.student_id):
            self.results = {key: result for key, result in self.results.items() if not self._is_drawn(key)}
        self.student_id = str(student_id).strip()
        if self.student_id:
            _show_message("Student id", ID_MESSAGE.format(f"`{self.student_id}`"))
        else:
            _show_message("No student id yet", "Type it between the quotes, and run this cell again.")

    def show_question(self, item_id: str) -> None:
        """Show a by-hand question with this student's numbers."""
        if self.student_id:
            exercise: Any = self.create_exercise(item_id)
            display(Markdown(exercise.task))
        else:
            _show_message("No student id yet", f"{MISSING_ID_MESSAGE} Then run this cell again.")

    def check(self, item_id: str, answer: Any) -> None:
        """Judge an answer on the public cases, and show the result with its hints, but never a solution."""
        exercise = self.create_exercise(item_id)
        result = self.results[item_id] = self.judge_answer(item_id, answer)
        if result.outcome != "right" and is_under_nbval():
            raise UnsolvedError(f"{item_id}: {format_result(result)}")
        if result.outcome == "right" and isinstance(exercise, SealedExercise):
            exercise = exercise.unseal(normalize_answer(answer))  # for its explanation
        syllabus.register_exercise(item_id, exercise)
        display(report_result(item_id, result))

    def show_summary(self) -> None:
        """Show the latest result of each check."""
        rows = [
            (entry, self.results.get(item_id, Result("not attempted")))
            for item_id, entry in self.entries.items()
            if entry["heading"]
        ]
        right_count = sum(result.outcome == "right" for _, result in rows)
        summary = f"{right_count} of {len(rows)} checks pass"
        display(
            Card(render("handout_summary.html", summary=summary, rows=rows, is_done=right_count == len(rows)), summary)
        )

    def judge_answer(self, item_id: str, answer: Any) -> Result:
        if self._is_drawn(item_id) and not self.student_id:
            return Result("not attempted", MISSING_ID_MESSAGE)
        return self.create_exercise(item_id).judge(answer)

    def create_exercise(self, item_id: str) -> Exercise:
        if item_id not in self.entries:
            raise ValueError(f"This handout has no exercise {item_id!r}. It has {', '.join(self.entries)}.")
        entry = self.entries[item_id]
        variant = compute_variant(self.student_id, item_id, entry["variant_count"])
        if "variants" in entry:
            return unpack_exercise(entry["variants"][variant])
        if "card" in entry:
            card = cards.find_card(item_id)
            return create_card_exercise(card, **entry["card"], variant=variant if card.draw else None)
        return syllabus.find_course_exercise(item_id)

    def _is_drawn(self, item_id: str) -> bool:
        return item_id in self.entries and self.entries[item_id]["variant_count"] > 1


def _show_message(title: str, text: str) -> None:
    display(Card(render("message.html", title=title, text=text), f"{title}. {text}"))
