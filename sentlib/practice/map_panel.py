"""The learner's map, in lesson 0."""

from collections.abc import Collection
from dataclasses import replace
from datetime import date

import ipywidgets as widgets

from sentlib.practice import progress
from sentlib.practice.exercise import PROJECT_LEVELS
from sentlib.practice.panel import Panel
from sentlib.practice.progress_summary import ProgressSummary, Suggestion, load_lesson_contents
from sentlib.views.html import render, wrap_html


class Map(Panel):
    def __init__(self, deferred_exercises: Collection[str] = ()) -> None:
        """The ids in `deferred_exercises`, which cannot be run here, are suggested only when nothing else is left."""
        self.deferred_exercises = deferred_exercises
        self.store, self.lessons = progress.find_store(), load_lesson_contents()
        self.display = widgets.Output()  # unlike an HTML widget's, its links open inside JupyterLab
        self.refresh_button = widgets.Button(description="Refresh", tooltip="Count what you have done since")
        self.refresh_button.on_click(lambda _: self.refresh())
        row = widgets.HBox([self.refresh_button]).add_class("sl-buttons")
        super().__init__([self.display, row], render("map_still.html"), "<your map>")
        self.refresh()

    def refresh(self) -> None:
        try:
            answers, problem = (self.store.load_answers(), "") if self.store else ([], progress.explain_missing_store())
        except progress.ProgressError as error:
            answers, problem = [], str(error)
        summary = ProgressSummary(self.lessons, answers, date.today())
        step = self._suggest_next_step(summary)
        self.html = render("map.html", summary=summary, step=step, levels=PROJECT_LEVELS, problem=problem)
        data = {"text/html": wrap_html(self.html)}
        self.display.outputs = ({"output_type": "display_data", "data": data, "metadata": {}},)

    def _suggest_next_step(self, summary: ProgressSummary) -> Suggestion:
        lessons = [
            lesson._replace(exercises=[id for id in lesson.exercises if id not in self.deferred_exercises])
            for lesson in self.lessons
        ]
        is_work_left = any(
            set(lesson.exercises) - summary.passed or set(lesson.cards) - set(summary.met) for lesson in lessons
        )
        return (replace(summary, lessons=lessons) if is_work_left else summary).suggest_next_step()


def course_map() -> Map:
    """Exercises passed, cards met and due, and what to do next."""
    return Map()
