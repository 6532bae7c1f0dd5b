"""The review: which cards to ask today."""

import random
from datetime import date

from sentlib.practice import cards, progress, schedule
from sentlib.practice.quiz import Quiz, Round
from sentlib.views.html import render

MAX_ROUND_SIZE = 15  # a larger backlog is split into several rounds


def review(*lessons: int | str) -> Quiz:
    """Ask the cards that are due. Given lesson numbers, ask all of their cards, due or not."""
    selected = {id: card for lesson in lessons for id, card in cards.load_lesson_cards(str(lesson).zfill(2)).items()}
    snapshot = render("review_still.html", lessons=lessons)
    if not lessons:
        store = progress.find_store()
        return Quiz("Review", lambda: get_due_round(store, date.today()), "Look for due cards", snapshot, "<review>")

    def get_practice_round() -> Round:
        return [selected[id] for id in schedule.interleave_lessons(random.sample(list(selected), len(selected)))], ""

    return Quiz("Practice", get_practice_round, "Start again", snapshot, "<review>")


def get_due_round(store: progress.AnswerLog | None, today: date) -> Round:
    if store is None:
        return [], progress.explain_missing_store()
    try:
        answers = store.load_answers()
    except progress.ProgressError as error:
        return [], str(error)
    deck = cards.load_deck()
    # The log may name cards that have been removed.
    dates = schedule.compute_due_dates(answer for answer in answers if answer.id in deck)
    if not dates:
        return [], "No cards yet. A card joins your review when you first answer it in a lesson."
    due = schedule.select_due_cards(today, dates)[:MAX_ROUND_SIZE]
    random.shuffle(due)
    empty_message = (
        f"Nothing is due. Your next card comes back {schedule.format_relative_date(min(dates.values()), today)}."
    )
    return [deck[id] for id in schedule.interleave_lessons(due)], empty_message
