"""By-hand answers in a form that a handout can check, and that a reader cannot look up.

Each number or string is encrypted with itself as the key, a number rounded to two significant digits. An answer
therefore decrypts only the parts that it is close to. Like any offline check, this gives way to exhaustive guessing.
"""

import base64
import hashlib
import json
import math
import re
import secrets
from collections.abc import Callable, Iterator
from itertools import islice
from numbers import Real
from string import ascii_lowercase
from typing import Any

from sentlib.practice.answers import parse_letter
from sentlib.practice.formulas import parse_number
from sentlib.practice.handout.serialization import decode_value, format_json

NONCE_BYTES = 6
MAGIC = bytes(6)  # the start of every plaintext, which shows that a key is right
BLOCK_BYTES = 24  # a plaintext is padded to a multiple of this, so that its length says little
MAX_GUESS_COUNT = 500
NUMBER_PREFIX, OTHER_PREFIX = "n", "s"
UNKNOWN_NUMBER = 1.2345e300  # stands for a number that stayed sealed, and equals no plausible answer
# From 0.5 to 1.5, which covers rounding to one digit, in steps smaller than any gap between two-digit numbers.
NEARBY_FACTORS = [0.5 + step / 250 for step in range(251)]


def seal_value(value: Any) -> Any:
    """The normalized `value` with each leaf encrypted. Its containers and their keys stay readable."""

    def seal_leaf(leaf: Any) -> str:
        prefix = NUMBER_PREFIX if _is_number(leaf) else OTHER_PREFIX
        return prefix + encrypt_text(format_json(leaf), _derive_key(leaf))

    return _map_leaves(seal_leaf, value)


def unseal_value(sealed: Any, guess: Any) -> Any:
    """`sealed` with each leaf that is close to one of `guess` decrypted. The other leaves equal no answer."""
    keys = {"true", "false", "null", *ascii_lowercase}  # a check of a choice needs all of its options
    for leaf in islice(_list_guesses(guess), MAX_GUESS_COUNT):
        if _is_number(leaf):  # it may be a percentage
            keys |= {_derive_key(leaf * factor / scale) for factor in NEARBY_FACTORS for scale in (1, 100)}
        else:
            keys.add(_derive_key(leaf))

    def unseal_leaf(leaf: str) -> Any:
        if text := next(filter(None, (decrypt_text(leaf[1:], key) for key in keys)), ""):
            return decode_value(json.loads(text))
        return UNKNOWN_NUMBER if leaf.startswith(NUMBER_PREFIX) else leaf

    return _map_leaves(unseal_leaf, sealed)


def encrypt_text(text: str, key: str) -> str:
    nonce, content = secrets.token_bytes(NONCE_BYTES), text.encode()
    padded = content.ljust(math.ceil(len(content) / BLOCK_BYTES) * BLOCK_BYTES)
    return base64.b64encode(nonce + _apply_keystream(MAGIC + padded, nonce, key)).decode()


def decrypt_text(ciphertext: str, key: str) -> str:
    """The text, or an empty string if `key` is wrong."""
    content = base64.b64decode(ciphertext)
    plaintext = _apply_keystream(content[NONCE_BYTES:], content[:NONCE_BYTES], key)
    return plaintext.removeprefix(MAGIC).decode().rstrip() if plaintext.startswith(MAGIC) else ""


def _apply_keystream(content: bytes, nonce: bytes, key: str) -> bytes:
    keystream = hashlib.shake_256(nonce + key.encode(errors="replace")).digest(len(content))
    return (int.from_bytes(content) ^ int.from_bytes(keystream)).to_bytes(len(content))


def _derive_key(leaf: Any) -> str:
    if _is_number(leaf):
        return f"{float(leaf) + 0:.1e}"  # adding 0 removes the sign of -0.0
    return leaf.strip().casefold() if isinstance(leaf, str) else format_json(leaf)


def _is_number(value: Any) -> bool:
    return isinstance(value, Real) and not isinstance(value, bool)


def _list_guesses(answer: Any) -> Iterator[Any]:
    """Each leaf of the normalized `answer`, and each value that a check may parse from a string."""
    if isinstance(answer, dict | list | tuple | set):
        for part in answer.values() if isinstance(answer, dict) else answer:
            yield from _list_guesses(part)
    elif isinstance(answer, str):
        yield from (answer, parse_letter(answer), parse_number(answer), *answer.split())
        yield from re.findall(r"\w+(?:['.-]\w+)*|\S", answer.replace("’", "'"))
    elif _is_number(answer):
        yield from (answer, 0)  # a rounding error may stand for 0


def _map_leaves(transform: Callable[[Any], Any], value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _map_leaves(transform, part) for key, part in value.items()}
    if isinstance(value, list | tuple | set):
        return type(value)(_map_leaves(transform, part) for part in value)
    return transform(value)
