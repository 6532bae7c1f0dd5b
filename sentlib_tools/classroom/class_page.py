"""The page for the next class: the spread of marks, the exercises most missed, and the mistakes. It names nobody."""

import keyword
import math
import re
import statistics
from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from markupsafe import Markup

from sentlib.discovery import find_lessons
from sentlib.views.html import create_environment, inline_code
from sentlib.views.plurals import format_count
from sentlib_tools.assignments.assignment import Assignment, Item
from sentlib_tools.assignments.handout_text import format_points
from sentlib_tools.classroom.anonymization import anonymize_code, collect_private_words
from sentlib_tools.classroom.lesson_demos import Demo, find_demos
from sentlib_tools.classroom.results import StudentResult
from sentlib_tools.classroom.spreadsheets import format_number
from sentlib_tools.site import markup

MAX_BIN_COUNT = 11  # more labels overlap
MAX_EXAMPLE_LINE_COUNT = 30


class Bin(NamedTuple):
    label: str
    student_count: int


class ItemSummary(NamedTuple):
    item: Item
    wrong_count: int  # attempted, and earned less than half of its points
    blank_count: int
    student_count: int  # who have points for it


class MistakeSummary(NamedTuple):
    name: str
    advice: str
    item: Item
    student_count: int
    example: str
    demos: list[Demo]


def render_page(template: str, **values: Any) -> str:
    """A self-contained page from templates/."""
    environment = create_environment(Path(__file__).with_name("templates"))
    environment.filters |= {
        "number": format_number,
        "count": format_count,
        "points": format_points,
        "inline_code": inline_code,
        "markdown": markup.render_markdown,
        "highlight": markup.highlight_code,
    }
    page = environment.get_template(template).render(values, code_styles=Markup(markup.get_code_styles()))
    return page.encode(errors="replace").decode()  # a notebook's JSON can hold a lone surrogate


def render_class_page(results: Sequence[StudentResult], assignment: Assignment) -> str:
    graded = [result for result in results if result.grade and not result.student.is_test_account]
    is_final = all(None not in result.item_points.values() for result in graded)
    items = [item for item in assignment.items if is_final or not item.is_manual]
    # An adjustment, such as a late penalty, says nothing about what the class has understood.
    marks = [sum(result.item_points[item.id] or 0 for item in items) for result in graded]
    maximum = sum(item.points for item in items)
    mistakes = summarize_mistakes(graded, assignment, collect_private_words(_list_identifying_texts(results)))
    return render_page(
        "class.html",
        title=assignment.title,
        student_count=len(graded),
        maximum=maximum,
        omits_open_questions=len(items) < len(assignment.items),
        median=statistics.median(marks) if marks else None,
        mean=statistics.fmean(marks) if marks else None,
        bins=compute_histogram(marks, maximum),
        item_summaries=summarize_items(graded, items),
        mistakes=mistakes,
        demos=list(dict.fromkeys(demo for mistake in mistakes for demo in mistake.demos)),
    )


def compute_histogram(marks: Sequence[float], maximum: float) -> list[Bin]:
    """Bins of a round width from 0. Each holds its lower bound and not its upper, and the last holds `maximum`."""
    widths = (factor * 10**power for power in range(20) for factor in (1, 2, 5))
    width = next(width for width in widths if maximum // width < MAX_BIN_COUNT)
    counts = Counter(math.floor(round(mark, 2) / width) for mark in marks)
    are_integers = all(mark == int(mark) for mark in marks)
    bins = []
    for index in range(math.floor(round(maximum, 2) / width) + 1):
        low = index * width
        high = min(low + width - 1 if are_integers else low + width - 0.1, maximum)
        bins.append(Bin(f"{low}–{format_number(high)}" if high > low else str(low), counts[index]))
    return bins


def summarize_items(results: Sequence[StudentResult], items: Sequence[Item]) -> list[ItemSummary]:
    """The most missed first."""
    summaries = []
    for item in items:
        marked = [result for result in results if result.item_points[item.id] is not None]
        outcomes = [
            result.grade.verdicts[item.id].outcome
            for result in marked
            if result.grade and (result.item_points[item.id] or 0) < item.points / 2
        ]
        blank_count = outcomes.count("not attempted")
        summaries.append(ItemSummary(item, len(outcomes) - blank_count, blank_count, len(marked)))
    return sorted(summaries, key=lambda summary: -summary.wrong_count - summary.blank_count)


def summarize_mistakes(
    results: Sequence[StudentResult], assignment: Assignment, private_words: set[str]
) -> list[MistakeSummary]:
    """The most common first. The example is the commonest answer with the mistake, and of those the shortest."""
    summaries = []
    for item in assignment.items:
        verdicts_by_mistake = defaultdict(list)
        for verdict in (result.grade.verdicts[item.id] for result in results if result.grade):
            if verdict.mistake:
                verdicts_by_mistake[verdict.mistake].append(verdict)
        public_words, demos = _find_public_words(item), find_demos(item.lesson, item.id)
        for name, verdicts in verdicts_by_mistake.items():
            examples = [anonymize_code(each.answer, item.variable, private_words, public_words) for each in verdicts]
            counts = Counter(code for code in examples if code and code.count("\n") < MAX_EXAMPLE_LINE_COUNT)
            example = min(counts, key=lambda code: (-counts[code], len(code), code), default="")
            advice = verdicts[examples.index(example) if example else 0].advice  # it may hold one student's numbers
            summaries.append(MistakeSummary(name, advice, item, len(verdicts), example, demos))
    return sorted(summaries, key=lambda summary: -summary.student_count)


def _list_identifying_texts(results: Sequence[StudentResult]) -> list[str]:
    students = [result.student for result in results if not result.student.is_test_account]
    files = [match.file for result in results for match in result.matches]
    texts = [text for student in students for text in (student.id, student.name, *student.public_ids)]
    texts += [file.typed_id for file in files] + [
        file.upload.student_name if file.upload else file.name for file in files
    ]
    return [re.sub(r"@.*", "", text) for text in texts]


def _find_public_words(item: Item) -> set[str]:
    """The words of the lesson's exercises, which identify nobody even if a student has one as a name."""
    lesson = find_lessons("exercises.md").get(item.lesson)
    text = (lesson.directory / "exercises.md").read_text(encoding="utf-8-sig") if lesson else ""
    return {item.variable, *keyword.kwlist, *re.findall(r"\b[a-z_]+\b", text)}
