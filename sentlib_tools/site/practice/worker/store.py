"""The answer log in a browser. The page owns the storage, and this is the worker's copy of it."""

from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path

from sentlib.paths import COURSE
from sentlib.practice.progress import Answer, Kind


@dataclass
class BrowserStore:
    """An AnswerLog in memory, which passes each new answer to `save`."""

    save: Callable[[Answer], None]
    answers: set[Answer] = field(default_factory=set)
    home: Path = COURSE

    def add(self, kind: Kind, id: str, outcome: str) -> None:
        answer = Answer(datetime.now(UTC), kind, id, outcome)
        self.answers.add(answer)
        self.save(answer)

    def load_answers(self) -> list[Answer]:
        return sorted(self.answers)
