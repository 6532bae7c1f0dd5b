"""The learner's progress: a log of their answers, in SQLite, in their copy of the course.

Rows are only ever added, each in a transaction of its own. So a killed kernel loses at most the answer that it
was writing, and two notebooks cannot undo each other. All other state is derived from the log.
"""

import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Literal, NamedTuple, Protocol

from sentlib.paths import find_course_copy, is_saving_enabled

RELATIVE_PATH = Path(".sentlib", "progress.sqlite")
APPLICATION_ID = int.from_bytes(b"sent")
VERSION = 1
LOCK_TIMEOUT_SECONDS = 10.0  # for another process to release its lock
OUTCOMES = {"card": ("forgot", "hard", "good", "easy"), "exercise": ("wrong", "crashed", "right")}
Kind = Literal["card", "exercise"]


class Answer(NamedTuple):
    timestamp: datetime
    kind: Kind
    id: str
    outcome: str


class ProgressError(Exception):
    """The store cannot be used. The message says why, and what to do."""


class AnswerLog(Protocol):
    """What the checks, the cards and the map need from a store."""

    @property
    def home(self) -> Path: ...
    def add(self, kind: Kind, id: str, outcome: str) -> None: ...
    def load_answers(self) -> list[Answer]: ...


_installed_store: AnswerLog | None = None


@dataclass(frozen=True)
class Store:
    home: Path  # the directory that contains notebooks/

    @property
    def path(self) -> Path:
        return self.home / RELATIVE_PATH

    def add(self, kind: Kind, id: str, outcome: str, timestamp: datetime | None = None) -> None:
        self._insert_answers([Answer(timestamp or datetime.now(UTC), kind, id, outcome)], skip_stored=False)

    def merge(self, answers: Iterable[Answer]) -> int:
        """Add those of `answers` that are not stored yet, in one transaction, and return their count."""
        return self._insert_answers(dict.fromkeys(answers), skip_stored=True)

    def _insert_answers(self, answers: Iterable[Answer], skip_stored: bool) -> int:
        valid_answers = [parse_row(*format_row(answer)) for answer in answers]
        with self._translate_errors():
            self.path.parent.mkdir(exist_ok=True)
            with self._open_transaction("IMMEDIATE") as database:
                if (stored_answers := self._read_answers(database)) is None:
                    database.execute("CREATE TABLE answers (at TEXT, kind TEXT, id TEXT, outcome TEXT)")
                    database.execute(f"PRAGMA application_id = {APPLICATION_ID}")
                    database.execute(f"PRAGMA user_version = {VERSION}")
                skipped_answers = set(stored_answers or ()) if skip_stored else set()
                rows = [format_row(answer) for answer in valid_answers if answer not in skipped_answers]
                database.executemany("INSERT INTO answers VALUES (?, ?, ?, ?)", rows)
        return len(rows)

    def load_answers(self) -> list[Answer]:
        """Every answer, the oldest first."""
        with self._translate_errors():
            if not self.path.exists():
                return []
            with self._open_transaction("DEFERRED") as database:
                return self._read_answers(database) or []

    @contextmanager
    def _open_transaction(self, mode: str) -> Iterator[sqlite3.Connection]:
        # A connection each time, because a widget's callback may come on any thread.
        with closing(sqlite3.connect(self.path, timeout=LOCK_TIMEOUT_SECONDS, isolation_level=None)) as database:
            database.execute(f"BEGIN {mode}")
            yield database
            database.execute("COMMIT")

    def _read_answers(self, database: sqlite3.Connection) -> list[Answer] | None:
        """The answers, or None if the file is still empty. Raises unless it is a valid store of version VERSION."""
        application_id, version, schema_version, integrity = (
            database.execute(f"PRAGMA {name}").fetchone()[0]
            for name in ("application_id", "user_version", "schema_version", "quick_check")
        )
        if application_id == APPLICATION_ID and version > VERSION:
            raise ProgressError(f"`{self.path}` was written by a newer sentlib. Update the course to go on using it.")
        if integrity != "ok" or (schema_version and (application_id, version) != (APPLICATION_ID, VERSION)):
            raise ValueError("invalid progress store")
        if not schema_version:
            return None
        return [parse_row(*row) for row in database.execute("SELECT * FROM answers ORDER BY at, rowid")]

    @contextmanager
    def _translate_errors(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.Error, OSError, ValueError, TypeError) as error:
            code = getattr(error, "sqlite_errorcode", 0) & 0xFF
            if code == sqlite3.SQLITE_BUSY:
                problem = "is locked by another program. Close that program and try again."
            elif code in (sqlite3.SQLITE_READONLY, sqlite3.SQLITE_CANTOPEN) or isinstance(error, OSError):
                problem = "is read-only or cannot be opened. Check that you may write to it and to its folder."
            elif code in (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR):
                problem = f"could not be used: {error}."
            else:
                problem = "is damaged, and has been left as it is. Restore a backup, or rename it to start afresh."
            raise ProgressError(f"`{self.path}` {problem}") from error


def format_row(answer: Answer) -> tuple[str, Kind, str, str]:
    return answer.timestamp.astimezone(UTC).isoformat(), answer.kind, answer.id, answer.outcome


def parse_row(timestamp: str, kind: Kind, id: str, outcome: str) -> Answer:
    if kind not in OUTCOMES:
        raise ValueError(f"The kind {kind!r} of {id!r} is not one of {', '.join(OUTCOMES)}.")
    if outcome not in OUTCOMES[kind] or not isinstance(id, str):
        raise ValueError(f"{outcome!r} is not a valid outcome for the {kind} {id!r}.")
    return Answer(datetime.fromisoformat(timestamp).astimezone(UTC), kind, id, outcome)


def install_store(store: AnswerLog | None) -> None:
    """Make `find_store` return `store`. The web edition keeps its log in the browser's storage."""
    global _installed_store
    _installed_store = store


def find_store() -> AnswerLog | None:
    """The installed store, or that of the course copy or checkout that the notebook is in. None if there is none."""
    if _installed_store:
        return _installed_store
    home = find_course_copy(Path.cwd()) if is_saving_enabled() else None
    return Store(home) if home else None


def explain_missing_store() -> str:
    """The message that explains why `find_store` returned None."""
    if not is_saving_enabled():
        return "Progress is switched off here (`SENTLIB_PROGRESS`)."
    return "This notebook is not in a copy of the course, so progress is not kept. `sentlib init DIR` makes a copy."
