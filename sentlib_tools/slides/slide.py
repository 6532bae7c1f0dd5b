"""One slide of a deck."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Literal

from markupsafe import Markup

from sentlib.practice.questions import Question
from sentlib_tools.slides.sentences import Sentence
from sentlib_tools.slides.visuals import BODY_HEIGHT, Visual, estimate_prose_height

type SlideKind = Literal["title", "content", "predict", "outcome", "question", "answer", "discuss"]


@dataclass(eq=False)
class Slide:
    """From top to bottom: `heading`, `introduction`, `visuals`, `prompt` and `conclusion`."""

    kind: SlideKind
    heading: Markup
    introduction: list[Sentence] = field(default_factory=list)
    visuals: list[Visual] = field(default_factory=list)
    prompt: list[Sentence] = field(default_factory=list)
    conclusion: list[Sentence] = field(default_factory=list)
    question: Question | None = None
    lab: str = ""  # the slug of the lab that the slide pictures
    notes: list[Markup] = field(default_factory=list)

    def join_notes(self) -> Markup:
        return Markup("\n").join(dict.fromkeys(self.notes))

    def has_room(self, *additions: Sentence | Visual) -> bool:
        parts = [*self.introduction, *self.visuals, *self.prompt, *self.conclusion, *additions]
        return estimate_height(parts) <= BODY_HEIGHT


def estimate_height(parts: Iterable[Sentence | Visual]) -> int:
    return sum(part.height if isinstance(part, Visual) else estimate_prose_height(part.text) for part in parts)
