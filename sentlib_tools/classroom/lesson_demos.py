"""The demos in the lessons' teaching.md files, and the exercises that each one addresses.

A demo is a list item that opens with **Demo** (`LAB`). If it ends with a sentence such as "For `03.mark` and
`03.twins`.", it addresses those exercises. Otherwise it addresses every exercise that no demo names.
"""

import re
from dataclasses import dataclass

from sentlib.discovery import LabEntry, find_labs, find_lessons

DEMO_ITEM = re.compile(r"^- \*\*[\w ]*[Dd]emo\*\* \(`(?P<lab>[\w-]+)`\)(?P<text>.*(?:\n  .*)*)", re.MULTILINE)
EXERCISE_SENTENCE = re.compile(r"\sFor(?:\s+(?:and\s+)?`\w+\.\w+`,?)+\.\s*\Z")


@dataclass(frozen=True)
class Demo:
    lab: LabEntry
    markdown: str
    exercise_ids: tuple[str, ...]


def find_demos(lesson_id: str, exercise_id: str) -> list[Demo]:
    """A project has the demos of the lesson before it."""
    demos = read_demos(lesson_id) or read_demos(lesson_id.removesuffix("p"))
    specific_demos = [demo for demo in demos if exercise_id in demo.exercise_ids]
    return specific_demos or [demo for demo in demos if not demo.exercise_ids]


def read_demos(lesson_id: str) -> list[Demo]:
    lesson = find_lessons("teaching.md").get(lesson_id)
    return parse_demos((lesson.directory / "teaching.md").read_text(encoding="utf-8-sig")) if lesson else []


def parse_demos(teaching_notes: str) -> list[Demo]:
    demos = []
    for match in DEMO_ITEM.finditer(teaching_notes):
        if lab := find_labs().get(match["lab"]):
            text = EXERCISE_SENTENCE.sub("", match["text"]).lstrip("., ")
            exercise_ids = re.findall(r"`(.*?)`", "".join(EXERCISE_SENTENCE.findall(match["text"])))
            demos.append(Demo(lab, text[:1].upper() + text[1:], tuple(exercise_ids)))
    return demos
