"""Python values as JSON. Unlike a pickle, decoding one runs no code, so the grader can decode a submission's output."""

import base64
import builtins
import copy
import json
import zlib
from collections import Counter
from collections.abc import Callable, Iterable
from fractions import Fraction
from numbers import Integral
from typing import Any

lazy import numpy as np
lazy import pandas as pd

from sentlib.data.catalogue import DataError
from sentlib.practice.answers import OpaqueValue, normalize_answer
from sentlib.practice.exercise import Arguments

MAX_TEXT_LENGTH = 200  # of an exception's message, or the repr of an OpaqueValue
DECODERS: dict[str, Callable[[list[Any]], Any]] = {
    "tuple": tuple,
    "set": set,
    "frozenset": frozenset,
    "dict": dict,
    "Counter": lambda pairs: Counter(dict(pairs)),
    "Fraction": lambda terms: Fraction(*map(int, terms)),
    "ellipsis": lambda fields: ...,
    "opaque": lambda fields: OpaqueValue(*fields),
    "exception": lambda fields: _create_exception(*fields),
    "ndarray": lambda fields: np.array(*fields),
    "Series": lambda fields: pd.Series(fields[0], index=fields[1]),
    "DataFrame": lambda fields: pd.DataFrame(fields[0], index=fields[1]),
}


def encode_value(value: Any) -> Any:
    """`value` in JSON's types. Any other type becomes {tag: fields}. Raises TypeError if there is no tag for it."""
    match value:
        case None | bool() | int() | float() | str():
            return value
        case list():
            return list(map(encode_value, value))
        case Integral():
            return int(value)
    tag, fields = _split_value(value)
    return {tag: list(map(encode_value, fields))}


def decode_value(data: Any) -> Any:
    if isinstance(data, list):
        return list(map(decode_value, data))
    if isinstance(data, dict):
        [(tag, fields)] = data.items()
        return DECODERS[tag](list(map(decode_value, fields)))
    return data


def format_json(value: Any) -> str:
    return json.dumps(encode_value(value))


def compress_json(data: Any) -> str:
    return base64.b64encode(zlib.compress(json.dumps(data).encode())).decode()


def decompress_json(text: str) -> Any:
    return json.loads(zlib.decompress(base64.b64decode(text)))


def record_outputs(function: Callable[..., Any], cases: Iterable[Arguments]) -> list[Any]:
    """The normalized output of `function` for each case, or the exception that it raised."""
    outputs = []
    for case in cases:
        try:
            outputs.append(normalize_answer(function(*copy.deepcopy(case))))
        except DataError:
            raise
        except Exception as error:
            outputs.append(error)
    return outputs


def create_replay(cases: Iterable[Arguments], outputs: Iterable[Any]) -> Callable[..., Any]:
    """A function that returns or raises what `record_outputs` recorded for its arguments."""
    outputs_by_case = dict(zip(map(format_json, cases), outputs, strict=True))

    def replay_output(*case: Any) -> Any:
        if isinstance(output := outputs_by_case[format_json(case)], Exception):
            raise output
        return output

    return replay_output


def _split_value(value: Any) -> tuple[str, Iterable[Any]]:
    match value:
        case tuple():
            return "tuple", value
        case set() | frozenset():
            return "set" if isinstance(value, set) else "frozenset", sorted(value, key=format_json)
        case dict():
            return "Counter" if isinstance(value, Counter) else "dict", map(list, value.items())
        case Fraction():
            return "Fraction", value.as_integer_ratio()
        case OpaqueValue():
            return "opaque", [repr(value)[:MAX_TEXT_LENGTH]]
        case Exception():
            base = next(base for base in type(value).__mro__ if base.__module__ == "builtins")
            return "exception", [base.__name__, str(value)[:MAX_TEXT_LENGTH]]
        case _ if value is ...:
            return "ellipsis", []
        case np.ndarray():
            return "ndarray", [value.tolist()]
        case pd.Series():
            return "Series", [value.tolist(), value.index.tolist()]
        case pd.DataFrame():
            return "DataFrame", [value.to_dict("list"), value.index.tolist()]
    raise TypeError(f"a value of type {type(value).__name__} is not plain data, a NumPy array or a pandas table")


def _create_exception(name: str, message: str) -> Exception:
    """The built-in exception `name`, or a plain Exception if `name` is none that takes just a message."""
    kind = getattr(builtins, name, None)
    is_simple = (
        isinstance(kind, type) and issubclass(kind, Exception) and not issubclass(kind, UnicodeError | ExceptionGroup)
    )
    return kind(message) if kind and is_simple else Exception(message)
