"""A lab's state in a small JSON file that a person can read and edit.

The file holds values, never option indices, so it keeps opening when a slider gains or reorders its options.
The standard controls are handled here. Any other is a SerializableControl or a DerivedControl.
"""

import json
import math
import os
from pathlib import Path
from typing import Any, Protocol, runtime_checkable

import ipywidgets as widgets

from sentlib.discovery import find_labs
lazy from sentlib.data.decoding import decode_text
lazy from sentlib.files import write_atomically
lazy from sentlib.labs.lab import Lab

FORMAT_VERSION = 1
MAX_BYTE_COUNT = 1_000_000


@runtime_checkable
class SerializableControl(Protocol):
    """A control that converts its own value to and from JSON."""

    def serialize_value(self) -> object:
        """The control's value, in types that JSON has."""

    def deserialize_value(self, value: object) -> Any:
        """The control's value for a saved `value`, without assigning it.

        If `value` is invalid, raise a ValueError whose message completes "NAME must be".
        """


@runtime_checkable
class DerivedControl(Protocol):
    """A control whose value is not saved, because it can be computed from the lab's other controls."""

    def check_restorable(self) -> None:
        """Called before saving. Raise ValueError if `restore_value` could not reproduce the current value."""

    def restore_value(self) -> None:
        """Called after the other controls have been loaded."""


class ControlValueError(ValueError):
    """A saved lab has a `value` that the control `name` does not accept."""

    def __init__(self, message: str, name: str, value: object) -> None:
        super().__init__(message)
        self.name, self.value = name, value


def get_lab_name(lab: Lab) -> str:
    """The name that `sentlib present` and a saved file know the lab by."""
    for entry in find_labs().values():
        if entry.template == lab.template:
            return entry.slug
    raise ValueError(f"No lesson.toml lists a lab with the template {lab.template}.")


def save_lab(lab: Lab, path: str | os.PathLike[str], overwrite: bool = False) -> None:
    """Write the value of every control. A different file that is already there is kept, unless `overwrite`."""
    path, controls = Path(path).expanduser(), _get_saved_controls(lab)
    for control in _get_derived_controls(lab):
        control.check_restorable()
    values = {name: _serialize_value(control) for name, control in controls.items()}
    state = {"version": FORMAT_VERSION, "lab": get_lab_name(lab), "values": values}
    content = f"{json.dumps(state, indent=2, ensure_ascii=False, allow_nan=False)}\n".encode()
    path.parent.mkdir(parents=True, exist_ok=True)
    if overwrite or not path.exists():
        write_atomically(path, content, overwrite)
    elif path.read_bytes() != content:
        raise FileExistsError(f"{path} already holds something else. Choose another name, or pass overwrite=True.")


def load_lab(lab: Lab, path: str | os.PathLike[str]) -> None:
    """Set the controls from a file; those that it omits are reset. An invalid file changes nothing."""
    path, controls = Path(path).expanduser(), _get_saved_controls(lab)
    name, saved = read_saved_lab(path)
    if name != get_lab_name(lab):
        raise ValueError(f"{path.name} is for the {name} lab, and this is {get_lab_name(lab)}.")
    values = dict(lab.initial_values)
    for key, value in saved.items():
        if key not in controls:
            raise ValueError(f"{path.name}: this lab has no {format_json(key)}. It has {', '.join(controls)}.")
        try:
            values[key] = _deserialize_value(controls[key], value)
        except ValueError as error:
            raise ControlValueError(f"{path.name}: {format_json(key)} must be {error}.", key, value) from None
    lab.set(**values)
    lab.redraw()  # a second render clears the change marks
    for control in _get_derived_controls(lab):
        control.restore_value()


def read_saved_lab(path: Path) -> tuple[str, dict[str, Any]]:
    """The name of the lab that a file is for, and its values, which are not yet validated."""
    if not path.is_file():
        raise FileNotFoundError(f"There is no file {path}.")
    if path.stat().st_size > MAX_BYTE_COUNT:
        raise ValueError(f"{path.name} is too large for a saved lab: the limit is {MAX_BYTE_COUNT:,} bytes.")
    try:
        state = json.loads(decode_text(path.read_bytes(), "it"), object_pairs_hook=_parse_object)
    except json.JSONDecodeError as error:
        raise ValueError(f"{path.name} is not JSON. Line {error.lineno}, column {error.colno}: {error.msg}.") from None
    except (ValueError, RecursionError) as error:
        raise ValueError(f"{path.name} is not a saved lab: {error}") from None
    match state:
        case {"version": int(version)} if version > FORMAT_VERSION:
            raise ValueError(f"{path.name} was saved by a newer sentlib (file version {version}). Upgrade to open it.")
        case {"version": version, "lab": str(name), "values": dict(values), **rest} if (
            version == FORMAT_VERSION and not rest
        ):
            return name.replace("_", "-"), values
    shape = f'{{"version": {FORMAT_VERSION}, "lab": "…", "values": {{…}}}}'
    raise ValueError(f"{path.name} is not a saved lab. One has just these three parts: {shape}.")


def format_json(value: object) -> str:
    """`value` as JSON, truncated for an error message."""
    text = json.dumps(value, ensure_ascii=False)
    return text if len(text) <= 60 else f"{text[:59]}…"


def _get_saved_controls(lab: Lab) -> dict[str, widgets.Widget]:
    return {name: control for name, control in lab.controls.items() if not isinstance(control, DerivedControl)}


def _get_derived_controls(lab: Lab) -> list[DerivedControl]:
    return [control for control in lab.controls.values() if isinstance(control, DerivedControl)]


def _serialize_value(control: widgets.Widget) -> object:
    return control.serialize_value() if isinstance(control, SerializableControl) else _encode_infinity(control.value)


def _encode_infinity(value: object) -> object:
    """JSON has no infinity, so it is written as "inf" or "-inf"."""
    return str(value) if isinstance(value, float) and math.isinf(value) else value


def _deserialize_value(control: widgets.Widget, value: Any) -> Any:
    """Like `SerializableControl.deserialize_value`, for the standard controls too."""
    if isinstance(control, SerializableControl):
        return control.deserialize_value(value)
    if hasattr(control, "options"):
        options = [option[1] if isinstance(option, tuple) else option for option in control.options]
        for option in options:
            if _encode_infinity(option) == value and not isinstance(value, bool):
                return option
        is_valid, expected = False, f"one of {', '.join(format_json(_encode_infinity(option)) for option in options)}"
    elif isinstance(control, widgets.Checkbox):
        is_valid, expected = isinstance(value, bool), "true or false"
    elif isinstance(control, widgets.BoundedIntText):
        is_valid = type(value) is int and control.min <= value <= control.max
        expected = f"a whole number from {control.min:,} to {control.max:,}"
    else:
        is_valid, expected = isinstance(value, str), "text in double quotes"
    if not is_valid:
        raise ValueError(f"{expected}, not {format_json(value)}")
    return value


def _parse_object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """The dict of a JSON object's `pairs`. Raises ValueError for a duplicate key or a lone surrogate."""
    members: dict[str, Any] = {}
    for key, value in pairs:
        if key in members:
            raise ValueError(f"it gives {format_json(key)} twice.")
        f"{key}{value if isinstance(value, str) else ''}".encode()  # raises for a lone surrogate
        members[key] = value
    return members
