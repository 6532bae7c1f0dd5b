"""Grades as a table, feedback, a gradebook, JUnit XML and Markdown. Each escapes names and answers."""

import csv
import io
import re
import textwrap
import unicodedata
from collections import Counter, defaultdict
from xml.etree import ElementTree as xml

from sentlib_tools.grading.grades import Grade
lazy from sentlib.data.export import escape_formula


def format_table(grades: list[Grade]) -> str:
    """A line for each grade, followed by its notes."""
    rows = [("Submission", "Lesson", "Score", "Not right"), *map(_format_row, grades)]
    width = max(len(row[0]) for row in rows)
    lines = []
    for (name, lesson, score, missed), notes in zip(rows, [[], *(grade.notes for grade in grades)], strict=True):
        lines.append(f"{name:<{width}}  {lesson:<6}  {score:>5}  {missed}".rstrip())
        lines += [f"    {escape_control_characters(note)}" for note in notes]
    return "\n".join(lines)


def format_feedback(grade: Grade) -> str:
    """The verdicts and notes of `grade`, for the submission's author."""
    lesson = f" lesson {grade.lesson}," if grade.lesson else ""  # a handout has none
    score = f":{lesson} {grade.score} right" if grade.verdicts else ""
    lines = [escape_control_characters(grade.name) + score, ""]
    if grade.problem:
        return "\n".join([*lines, f"Not graded. {escape_control_characters(grade.problem)}"])
    width = max(map(len, grade.verdicts))
    for exercise, verdict in grade.verdicts.items():
        lines.append(f"{exercise:<{width}}  {verdict.outcome}")
        lines += wrap_indented(verdict.detail)
    if grade.notes:
        lines += ["", "Outside the checks:", *(line for note in grade.notes for line in wrap_indented(note))]
    return "\n".join(lines)


def format_totals(grades: list[Grade], timeout_seconds: float) -> str:
    passed_count = sum(grade.passed for grade in grades)
    return f"{passed_count} of {len(grades)} passed. The time limit was {timeout_seconds:g} seconds for each cell."


def format_most_missed(grades: list[Grade]) -> str:
    """List up to three exercises that more than one graded notebook did not get right."""
    verdicts = [pair for grade in grades if not grade.problem for pair in grade.verdicts.items()]
    graded_counts = Counter(exercise for exercise, _ in verdicts)
    missed = Counter(exercise for exercise, verdict in verdicts if not verdict.right)
    most_missed = [
        f"{exercise} ({miss_count} of {graded_counts[exercise]})"
        for exercise, miss_count in missed.most_common(3)
        if miss_count > 1
    ]
    return f"Most missed: {', '.join(most_missed)}." if most_missed else ""


def format_gradebook(grades: list[Grade]) -> str:
    exercises = [exercise for grade in sorted(grades, key=lambda grade: grade.lesson) for exercise in grade.verdicts]
    text = io.StringIO()
    writer = csv.DictWriter(text, ["submission", "lesson", "points", "out_of", *dict.fromkeys(exercises), "notes"])
    writer.writeheader()
    for grade in grades:
        row = {
            "submission": _escape_csv_field(grade.name),
            "lesson": grade.lesson,
            "points": grade.points if grade.is_graded else "",
        }
        row |= {"out_of": len(grade.verdicts) or "", "notes": _escape_csv_field(grade.problem or " ".join(grade.notes))}
        writer.writerow(row | {exercise: verdict.outcome for exercise, verdict in grade.verdicts.items()})
    return text.getvalue()


def format_junit(grades: list[Grade]) -> str:
    """A suite for each submission and a case for each exercise. A submission that was not graded is one error."""
    root = xml.Element("testsuites", name="sentlib grade")
    for grade in grades:
        name = escape_control_characters(grade.name)
        suite = xml.SubElement(root, "testsuite", name=name)
        if grade.problem:
            case = xml.SubElement(suite, "testcase", classname=name, name="notebook")
            xml.SubElement(case, "error", message=escape_control_characters(grade.problem))
        else:
            for exercise, verdict in grade.verdicts.items():
                case = xml.SubElement(suite, "testcase", classname=name, name=exercise)
                if not verdict.right:
                    failure = xml.SubElement(case, "failure", message=verdict.outcome)
                    failure.text = escape_control_characters(verdict.detail)
        xml.SubElement(suite, "system-out").text = "\n".join(map(escape_control_characters, grade.notes))
    for element in (root, *root):
        for attribute, tag in (("tests", "testcase"), ("failures", "failure"), ("errors", "error")):
            element.set(attribute, str(len(element.findall(f".//{tag}"))))
    xml.indent(root)
    return xml.tostring(root, encoding="unicode") + "\n"


def format_markdown(grades: list[Grade], timeout_seconds: float) -> str:
    lines = [
        "## Exercises",
        "",
        format_totals(grades, timeout_seconds),
        "",
        "| Notebook | Lesson | Score | Not right |",
    ]
    lines += [
        "|---|---|--:|---|",
        *(f"| {' | '.join(map(_escape_markdown, _format_row(grade)))} |" for grade in grades),
    ]
    for grade in grades:
        if not grade.passed:  # Markdown renders an indented block verbatim
            lines += [
                "",
                f"### {_escape_markdown(escape_control_characters(grade.name))}",
                "",
                textwrap.indent(format_feedback(grade), "    "),
            ]
    return "\n".join(lines) + "\n"


def escape_control_characters(text: str) -> str:
    """Replace newlines and other non-printable characters by escape sequences, such as `\\x1b`."""
    return "".join(
        character if character.isprintable() or unicodedata.category(character) == "Zs" else ascii(character)[1:-1]
        for character in text
    )


def _format_row(grade: Grade) -> tuple[str, str, str, str]:
    missed = defaultdict(list)
    for exercise, verdict in grade.verdicts.items():
        if not verdict.right:
            missed[verdict.outcome].append(exercise.rpartition(".")[2])
    summary = "; ".join(
        f"{outcome}: {'all' if len(names) == len(grade.verdicts) else ', '.join(names)}"
        for outcome, names in missed.items()
    )
    return (
        escape_control_characters(grade.name),
        grade.lesson or "-",
        grade.score,
        escape_control_characters(grade.problem) or summary,
    )


def wrap_indented(text: str) -> list[str]:
    return textwrap.wrap(
        escape_control_characters(text), 100, initial_indent="    ", subsequent_indent="    ", break_on_hyphens=False
    )


def _escape_csv_field(text: str) -> str:
    return escape_formula(escape_control_characters(text))


def _escape_markdown(text: str) -> str:
    return re.sub(r"[\\`*_\[\]<>|&~#$@]", r"\\\g<0>", text)
