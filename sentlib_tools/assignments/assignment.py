"""An assignment, and the TOML file that defines it. docs/assignments.md describes the format."""

import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date, datetime, time
from functools import cache, partial
from pathlib import Path
from typing import Any

from sentlib_tools.assignments.exercise_sets import load_exercise_set
from sentlib_tools.assignments.items import Item, parse_item
from sentlib_tools.assignments.settings_table import FLAG, TEXT, Schema, validate_table

__all__ = ["Assignment", "Item", "load_assignment"]

MAX_MEGABYTES = 5
END_OF_DAY = time(23, 59, 59)
DUE_FORMAT = "a date such as 2027-02-01, or a time such as 2027-02-01T17:00:00-05:00"
SCHEMA: Schema = {
    "title": TEXT,
    "due": ((datetime, date, str), DUE_FORMAT),
    "instructions": TEXT,
    "show_hidden_cases": FLAG,
    "item": ((list,), "one table for each item, each below a line [[item]]"),
}


@dataclass(frozen=True)
class Assignment:
    path: Path
    title: str
    due: datetime | None  # always has a time zone
    items: tuple[Item, ...]
    instructions: str = ""  # Markdown
    show_hidden_cases: bool = False  # in the feedback on a failed one

    @property
    def points(self) -> float:
        return sum(item.points for item in self.items)

    @property
    def private_paths(self) -> tuple[Path, ...]:
        """The teacher's files, which no submission may read."""
        paths = (path for item in self.items if item.exercise_set for path in item.exercise_set.private_paths)
        return self.path.resolve(), self.path.resolve().parent, *dict.fromkeys(paths)


def load_assignment(path: Path) -> Assignment:
    """Read `path`, and run each checks.py that it names. Raises ValueError, which lists every invalid item."""
    if not path.is_file():
        raise FileNotFoundError(f"There is no assignment file {path}.")
    if path.stat().st_size > MAX_MEGABYTES * 10**6:
        raise ValueError(f"{path} is larger than {MAX_MEGABYTES} MB, so it is not an assignment file.")
    try:
        table = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except (ValueError, RecursionError) as error:
        raise ValueError(f"{path} is not TOML in UTF-8: {error}.{_describe_line(path, error)}") from None
    try:
        validate_table(table, SCHEMA, ["title", "item"])
        due = _parse_due(table["due"]) if "due" in table else None
    except ValueError as error:
        raise ValueError(f"{path}: {error}") from None
    title, instructions = " ".join(table["title"].split()), table.get("instructions", "").strip()
    items = _parse_items(table["item"], path)
    return Assignment(path, title, due, items, instructions, table.get("show_hidden_cases", False))


def _describe_line(path: Path, error: Exception) -> str:
    if not isinstance(error, tomllib.TOMLDecodeError):
        return ""
    line = error.doc.split("\n")[error.lineno - 1].strip()
    return f"\n    {line[:200]}" + (f"\n`due` must be {DUE_FORMAT}." if line.startswith("due") else "")


def _parse_due(due: date | str) -> datetime:
    """A date alone means the end of that day. Without an offset, the time is this machine's local time."""
    if isinstance(due, str):
        try:
            due = (datetime if ":" in due else date).fromisoformat(due.strip())
        except ValueError:
            raise ValueError(f"`due` must be {DUE_FORMAT}, but it is {due!r}.") from None
    moment = due if isinstance(due, datetime) else datetime.combine(due, END_OF_DAY)
    return moment if moment.tzinfo else moment.astimezone()


def _parse_items(tables: list[Any], path: Path) -> tuple[Item, ...]:
    load_set = cache(partial(load_exercise_set, base_directory=path.parent))
    items: dict[str, Item] = {}
    problems = []
    for number, table in enumerate(tables, start=1):
        is_table = isinstance(table, Mapping)
        try:
            if not is_table:
                raise ValueError(f"It must be a table below a line [[item]], but it is {table!r}.")
            if misplaced_keys := SCHEMA.keys() & table.keys() - {"title"}:
                raise ValueError(f"Move `{min(misplaced_keys)}` above the first [[item]].")
            item = parse_item(table, load_set)
            if items.setdefault(item.id, item) is not item:
                raise ValueError("An earlier item has the same `id`.")
        except ValueError as error:
            label = f" ({table['id']})" if is_table and "id" in table else ""
            problems.append(f"{path}, item {number}{label}: {error}")
    if problems:
        raise ValueError("\n".join(problems))
    return tuple(items.values())
