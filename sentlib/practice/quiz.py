"""The widget that asks cards one at a time. A card's answer is sent to the page only after the learner's."""

import random
import re
import threading
from collections.abc import Callable, Sequence
from datetime import date
from functools import partial
from typing import Any, Literal

import ipywidgets as widgets

from sentlib.practice import cards, progress, schedule
from sentlib.practice.cards import Card
from sentlib.practice.click_guard import DoubleClickGuard
from sentlib.practice.panel import Panel
from sentlib.practice.questions import LETTERS, AnswerFormatError
from sentlib.practice.timer import call_later
from sentlib.views.html import render, wrap_html

RATING_TOOLTIPS = {
    "forgot": "I missed the main point",
    "hard": "I had it, with a struggle",
    "good": "I had it",
    "easy": "I had it at once",
}
SUBMIT_TIMEOUT_SECONDS = 0.5
# The cards of a round, and the message to display if there are none.
Round = tuple[Sequence[Card], str]


class Quiz(Panel):
    """A card's stage is `asked`, then `revealed` while an open card awaits its rating, then `graded`."""

    def __init__(
        self, title: str, get_round: Callable[[], Round], restart_label: str, snapshot: str, summary: str
    ) -> None:
        self.title, self.get_round, self.restart_label = title, get_round, restart_label
        self.store, self.rng = progress.find_store(), random.Random()
        self.stage: Literal["empty", "asked", "revealed", "graded"] = "empty"
        self._lock, self._submit_pending = threading.RLock(), False

        self.front, self.back = widgets.HTML(), widgets.HTML()
        self.text_field = widgets.Text(description="Your answer", placeholder="Your answer", continuous_update=False)
        self.text_area = widgets.Textarea(description="Your answer", placeholder="Your answer", continuous_update=False)
        self.options = widgets.RadioButtons(description="Your choice")
        self.buttons = {
            "check": self._create_button("Check", "See the answer", self._check_answer).add_class("sl-main"),
            "pass": self._create_button(
                "I don’t know", "See the answer, and meet this card again soon", self._skip_card
            ),
            **{
                rating: self._create_button(rating.capitalize(), tooltip, partial(self._rate_card, rating))
                for rating, tooltip in RATING_TOOLTIPS.items()
            },
            "next": self._create_button("Next", "Go on", self._advance_card).add_class("sl-main"),
        }
        self.inputs = [control.add_class("sl-answer") for control in (self.text_field, self.text_area, self.options)]
        button_row = widgets.HBox(list(self.buttons.values())).add_class("sl-buttons")
        self.guard = DoubleClickGuard([self.front, *self.inputs, self.back, button_row])
        super().__init__([self.guard], snapshot, summary)
        self.text_field.on_msg(self._handle_submit)
        self.text_field.observe(lambda _: self._check_pending_submission(), "value")
        self._start_round()

    def _create_button(self, label: str, tooltip: str, action: Callable[[], None]) -> widgets.Button:
        button = widgets.Button(description=label, tooltip=tooltip)
        button.on_click(lambda _: self._handle_click(action))
        return button

    def _handle_click(self, action: Callable[[], None]) -> None:
        with self._lock:
            options = self.question.options if self.stage == "asked" else ()
            self.guard.activate(
                render("recall_guard.html", front=self.front.value, back=self.back.value, options=options)
            )
            self._run_action(action)

    def _run_action(self, action: Callable[[], None]) -> None:
        try:
            action()
        except Exception as error:  # JupyterLab would only write it to its log
            self.back.value = wrap_html(render("message.html", title="Something went wrong", text=str(error)))

    def _handle_submit(self, _: object, message: dict[str, Any], __: object) -> None:
        """The browser sends `submit` first, then the text if it has changed. A change alone is not a submission."""
        if message.get("event") == "submit":
            self._submit_pending = True
            call_later(SUBMIT_TIMEOUT_SECONDS, self._check_pending_submission)

    def _check_pending_submission(self) -> None:
        with self._lock:
            if self._submit_pending:
                self._submit_pending = False
                self._run_action(self._check_answer)

    def _start_round(self, missed_cards: Sequence[Card] = ()) -> None:
        self.round, empty_message = (missed_cards, "") if missed_cards else self.get_round()
        self.card_index, self.missed_cards = 0, list[Card]()
        if self.round:
            self._show_question()
        else:
            self.stage = "empty"
            self.front.value = wrap_html(render("recall_none.html", title=self.title, text=empty_message))
            self.back.value = ""
            self.buttons["next"].description = self.restart_label
            self._show_buttons("next")

    def _show_question(self) -> None:
        card = self.round[self.card_index]
        self.question, self.response = card.draw_question(self.rng), None
        self.stage, self._submit_pending = "asked", False
        self.text_field.value = self.text_area.value = self.back.value = ""
        labels = [re.sub("`(.+?)`", r"“\1”", option) for option in self.question.options]  # labels cannot hold HTML
        self.options.options, self.options.index = list(zip(labels, LETTERS, strict=False)), None
        self.active_input = {"open": self.text_area, "choice": self.options}.get(card.kind, self.text_field)
        self.front.value = wrap_html(render("recall_front.html", quiz=self))
        self.buttons["check"].description = "Show the answer" if card.kind == "open" else "Check"
        self._show_buttons("check", "pass")

    def _show_buttons(self, *names: str) -> None:
        """Display only the buttons in `names`, and the active input if the stage is `asked`."""
        visible = [self.buttons[name] for name in names] + ([self.active_input] if self.stage == "asked" else [])
        for control in (*self.buttons.values(), *self.inputs):
            control.layout.display = None if control in visible else "none"

    # Each action checks the stage, because both clicks of a double click can precede the page's update.

    def _check_answer(self) -> None:
        if self.stage != "asked":
            return
        try:
            self.response = self.question.parse_response(self.active_input.value)
        except AnswerFormatError as error:
            self.back.value = wrap_html(render("recall_hint.html", text=str(error)))
            return
        if self.active_input is self.text_area:
            self.stage = "revealed"
            self._show_answer()
            self._show_buttons(*RATING_TOOLTIPS)
            self.buttons["good"].focus()
        else:
            result = self.question.judge(self.response)
            self._grade_card("good" if result.outcome == "right" else "forgot", result=result)

    def _skip_card(self) -> None:
        if self.stage == "asked":
            self._grade_card("forgot")

    def _rate_card(self, rating: str) -> None:
        if self.stage == "revealed":
            self._grade_card(rating)

    def _grade_card(self, rating: str, **context: Any) -> None:
        self.stage = "graded"
        if rating == "forgot":
            self.missed_cards.append(self.round[self.card_index])
        is_last = self.card_index + 1 == len(self.round)
        self._show_answer(is_last=is_last, **context, **self._save_rating(rating))
        final_label = "Retry what I missed" if self.missed_cards else self.restart_label
        self.buttons["next"].description = final_label if is_last else "Next"
        self._show_buttons("next")
        self.buttons["next"].focus()

    def _save_rating(self, rating: str) -> dict[str, str]:
        if self.store is None:
            return {"note": progress.explain_missing_store()}
        try:
            self.store.add("card", self.question.card_id, rating)
            due_date = schedule.compute_due_dates(self.store.load_answers())[self.question.card_id]
        except progress.ProgressError as error:
            return {"problem": str(error)}
        return {"note": f"This card comes back in your review {schedule.format_relative_date(due_date, date.today())}."}

    def _show_answer(self, **context: Any) -> None:
        self.front.value = wrap_html(render("recall_front.html", quiz=self))
        defaults: dict[str, Any] = {"result": None, "is_last": False, "note": "", "problem": ""}
        self.back.value = wrap_html(render("recall_back.html", quiz=self, **defaults | context))

    def _advance_card(self) -> None:
        if self.stage == "graded" and self.card_index + 1 < len(self.round):
            self.card_index += 1
            self._show_question()
        elif self.stage in ("graded", "empty"):
            self._start_round(self.missed_cards)
        if self.stage == "asked":
            self.active_input.focus()


def recall(*card_ids: str) -> Quiz:
    """Ask the cards in `card_ids`, such as "02.prior", and add them to the learner's schedule."""
    if not card_ids:
        raise ValueError('Name at least one card, as in recall("02.prior").')
    selected = [cards.find_card(card_id) for card_id in card_ids]
    snapshot = render("recall_still.html", questions=[card.create_example() for card in selected])
    return Quiz("Recall", lambda: (selected, ""), "Ask me again", snapshot, f"<recall: {', '.join(card_ids)}>")
