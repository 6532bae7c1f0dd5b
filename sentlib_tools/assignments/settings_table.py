"""Validation of the tables in an assignment file."""

import difflib
from collections.abc import Iterable, Mapping
from typing import Any

# For each key, the types that it accepts, and their description in an error message.
type Schema = Mapping[str, tuple[tuple[type, ...], str]]

TEXT = (str,), "text in quotes"
FLAG = (bool,), "true or false"


def validate_table(table: Mapping[str, Any], schema: Schema, required_keys: Iterable[str]) -> None:
    """Raise ValueError for a key that is unknown, missing or blank, and for a value of the wrong type."""
    for key, value in table.items():
        if key not in schema:
            raise ValueError(f"The key {key!r} is unknown here. {format_suggestion(key, schema)}")
        types, description = schema[key]
        if type(value) not in types:
            raise ValueError(f"`{key}` must be {description}, but it is {value!r}.")
    for key in required_keys:
        if key not in table or table[key] == [] or not str(table[key]).strip():
            raise ValueError(f"`{key}` is missing. It must be {schema[key][1]}.")


def format_suggestion(name: str, known_names: Iterable[str], prefix: str = "") -> str:
    """Name the closest of `known_names`, or all of them if none is close. Their shared `prefix` is not compared."""
    names = {known.removeprefix(prefix): known for known in known_names}
    if matches := difflib.get_close_matches(name.removeprefix(prefix).lower(), names, n=1, cutoff=0.7):
        return f"Did you mean {names[matches[0]]!r}?"
    return f"Choose from {', '.join(names.values())}."
