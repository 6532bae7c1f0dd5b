"""The fixed text of a handout, and the markers by which the grader finds its parts."""

import re

from sentlib.discovery import find_lessons
from sentlib_tools.assignments.assignment import Assignment
from sentlib_tools.assignments.items import Item

# An invisible first line in each heading cell. Unlike metadata, it survives every notebook editor.
MARKER = re.compile(r"\s*<!-- sentlib (?P<kind>exercise|question|section)(?: (?P<id>\S+))? -->")
SECTION_MARKER = "<!-- sentlib section -->"
ANSWER_PLACEHOLDER = "*Double-click here, and write your answer.*"
LOADER_SOURCE = """# Run this cell first. It loads the checks.
from sentlib.practice.handout import Handout

handout = Handout("{}")"""
STUDENT_ID_TEXT = "Some questions have different numbers for each student. Type your student id, and run the cell."
STUDENT_ID_SOURCE = 'student_id = "{}"\nhandout.set_student_id(student_id)'
CLOSING_TEXT = f"""{SECTION_MARKER}

## Before you hand it in

Choose **Kernel ▸ Restart Kernel and Run All Cells**, and read the summary below. Then save this notebook, and hand in
that one file. It is marked by running it from the top, without a network."""


def format_introduction(assignment: Assignment) -> str:
    facts = [f"**{format_points(assignment.points)}.**"]
    if due := assignment.due:
        facts.append(f"Due on {due:%A} {due.day} {due:%B %Y at %H:%M} (UTC{due:%:z}).")
    directions = [
        "Run the cells in order. Replace each `...`, run your cell, then run the check below it, which offers hints."
    ]
    lessons = find_lessons()
    if any(
        item.lesson and not item.card and lessons[item.lesson].exercises_require_neural for item in assignment.items
    ):
        directions.append("You need the course's `neural` extra.")
    paragraphs = [f"# {assignment.title}", " ".join(facts), assignment.instructions, " ".join(directions)]
    return "\n\n".join(filter(None, paragraphs))


def format_heading(item: Item, number: int) -> str:
    marker = f"<!-- sentlib {'question' if item.is_manual else 'exercise'} {item.id} -->"
    paragraphs = [marker, f"## {number}. {item.title} ({format_points(item.points)})"]
    if item.level_points:
        levels = (f"{format_points(points)} for {level}" for level, points in item.level_points.items())
        paragraphs.append(f"*The level that you reach sets your mark: {', '.join(levels)}.*")
    if item.hidden_cases:
        paragraphs.append("*It is also marked on cases that the check does not try.*")
    return "\n\n".join(filter(None, [*paragraphs, item.prompt]))


def format_prerequisite_heading(item: Item, number: int) -> str:
    return (
        f"{SECTION_MARKER}\n\n## Before {number}: {item.title} (no points)\n\n*Exercise {number} builds on this one.*"
    )


def format_points(points: float) -> str:
    return "1 point" if points == 1 else f"{points:g} points"
