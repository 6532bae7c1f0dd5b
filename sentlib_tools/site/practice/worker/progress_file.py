"""The progress file: a JSON document that carries the answer log and typed code between browsers and local copies.

    {"format": "sentlib-progress", "version": 1,
     "answers": [{"at": "2027-01-08T09:30:00+00:00", "kind": "card", "id": "02.prior", "outcome": "good"}],
     "drafts": {"02.by_hand": {"at": "2027-01-08T09:31:00+00:00", "source": "by_hand = 1"}}}

static/transfer.js writes it too, so that a download does not need Python.
"""

import json
import re
import textwrap
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any, NamedTuple

from sentlib.practice.progress import Answer, format_row, parse_row

FORMAT_NAME = "sentlib-progress"
VERSION = 1
MAX_FILE_BYTES = 20_000_000  # a browser's storage holds about a quarter of this
ANSWER_KEYS = ("at", "kind", "id", "outcome")
EXERCISE_ID_PATTERN = re.compile(r"\w[\w-]{0,60}\.\w{1,100}")  # safe as a file name
YEAR_RANGE = range(1970, 3000)  # the scheduler adds up to a century to a date
OLDER_DRAFT_HEADER = "# An older version of this answer, kept when a progress file was loaded:"


class InvalidProgressFileError(ValueError):
    """The content is not a valid progress file."""


class NewerProgressFileError(InvalidProgressFileError):
    """The file's version is above VERSION."""


class Draft(NamedTuple):
    """The code typed for an exercise."""

    timestamp: datetime
    source: str


@dataclass(frozen=True)
class ProgressFile:
    answers: list[Answer]
    drafts: dict[str, Draft]  # by exercise id


def parse_progress_file(content: bytes, file_name: str) -> ProgressFile:
    """Validate all of `content`. `file_name` is for the error message."""
    if len(content) > MAX_FILE_BYTES:
        raise InvalidProgressFileError(f"{file_name} exceeds {MAX_FILE_BYTES:,} bytes, the limit for a progress file.")
    try:
        document = json.loads(content)
    except (ValueError, RecursionError) as error:
        raise InvalidProgressFileError(f"{file_name} is not a progress file: its JSON is invalid ({error}).") from None
    if not isinstance(document, dict) or document.get("format") != FORMAT_NAME:
        raise InvalidProgressFileError(f'{file_name} is not a progress file: its "format" is not "{FORMAT_NAME}".')
    version, answers, drafts = (document.get(key) for key in ("version", "answers", "drafts"))
    if type(version) is int and version > VERSION:
        raise NewerProgressFileError(f"{file_name} has version {version}. Update the course, which reads {VERSION}.")
    if version != VERSION or not isinstance(answers, list) or not isinstance(drafts, dict):
        raise InvalidProgressFileError(f'{file_name} is damaged: its "version", "answers" or "drafts" is invalid.')
    try:
        return ProgressFile(list(map(parse_answer, answers)), {id: parse_draft(id, drafts[id]) for id in drafts})
    except ValueError as error:
        raise InvalidProgressFileError(f"{file_name} is damaged: {error}") from None


def format_progress_file(progress_file: ProgressFile) -> str:
    answers = list(map(format_answer, progress_file.answers))
    drafts = {id: format_draft(draft) for id, draft in progress_file.drafts.items()}
    return json.dumps({"format": FORMAT_NAME, "version": VERSION, "answers": answers, "drafts": drafts}, indent=1)


def parse_answer(record: Any) -> Answer:
    timestamp, kind, id, outcome = _get_strings(record, ANSWER_KEYS)
    return parse_row(_parse_timestamp(timestamp).isoformat(), kind, id, outcome)


def format_answer(answer: Answer) -> dict[str, str]:
    return dict(zip(ANSWER_KEYS, format_row(answer), strict=True))


def parse_draft(exercise_id: str, record: Any) -> Draft:
    if not EXERCISE_ID_PATTERN.fullmatch(exercise_id):
        raise ValueError(f"{exercise_id!r:.200} is not an exercise id.")
    timestamp, source = _get_strings(record, ("at", "source"))
    return Draft(_parse_timestamp(timestamp), source)


def format_draft(draft: Draft) -> dict[str, str]:
    return {"at": draft.timestamp.isoformat(), "source": draft.source}


def merge_drafts(first: Draft, second: Draft) -> Draft:
    """The newer draft. If it lacks any line of the older one, the older one follows it as a comment."""
    # A merged draft keeps its timestamp, so the longer one wins a tie.
    older, newer = sorted([first, second], key=lambda draft: (draft.timestamp, len(draft.source.rstrip()), draft))
    if _get_lines(older.source) <= _get_lines(newer.source):
        return newer
    comment = textwrap.indent("\n".join(older.source.splitlines()), "# ")
    return newer._replace(source=f"{newer.source.rstrip()}\n\n{OLDER_DRAFT_HEADER}\n{comment}")


def _get_lines(source: str) -> set[str]:
    """The non-empty lines of `source`, without indentation and comment markers."""
    return {re.sub(r"^[#\s]+", "", line).rstrip() for line in source.splitlines()} - {""}


def _get_strings(record: Any, keys: tuple[str, ...]) -> list[Any]:
    if not isinstance(record, dict) or not all(isinstance(record.get(key), str) for key in keys):
        raise ValueError(f"{record!r:.200} must have a string for each of {', '.join(keys)}.")
    return [record[key].encode().decode() for key in keys]  # raises UnicodeEncodeError for a lone surrogate


def _parse_timestamp(text: str) -> datetime:
    timestamp = datetime.fromisoformat(text)
    if timestamp.tzinfo is None or timestamp.year not in YEAR_RANGE:
        raise ValueError(f"the timestamp {text!r} needs a UTC offset and a year in {YEAR_RANGE}.")
    return timestamp.astimezone(UTC)
