"""Split text into tokens: one text into strings, or a whole corpus into integer ids."""

import html
import re
import unicodedata
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from html.entities import html5
from itertools import chain, count

import numpy as np
from numpy.typing import NDArray

from sentlib.text.arrays import IntArray, find_distinct_ids, gather_values
from sentlib.text.token_patterns import APOSTROPHES, EMOJI_MODIFIERS, EMOTICON, LINK, TOKEN
from sentlib.text.validation import as_strings, check_string
lazy from sentlib.text.batch_tokenizer import encode_tokens

MIN_BATCH_CHARACTER_COUNT = 60_000  # below this, plain Python takes less time than Polars' startup
_APOSTROPHE = re.compile(APOSTROPHES)
_EMOJI_MODIFIER = re.compile(f"[{EMOJI_MODIFIERS}]|\N{ZERO WIDTH JOINER}[♀♂]")
_ENTITY = re.compile(r"&(?:amp;){0,3}(#[0-9]{1,7};|#[xX][0-9a-fA-F]{1,6};|\w{1,32};)")  # also if escaped again
_LINK = re.compile(LINK)
_LINK_OR_EMOTICON = re.compile(f"{LINK}|{EMOTICON}")
_PUNCTUATION = frozenset(".,!?")
# An emoticon that can equally be the edge of a parenthesis, as in "(rated 8)" or "(8 stars)".
_AMBIGUOUS_EMOTICON = re.compile(r"(?<!\S)(?:[8%*]\)|\([8%*=])(?=[.,!?]*(?!\S))")
_AMBIGUOUS_EMOTICON_HINT = r"[8%*]\)|\([8%*=]"  # the same without look-around, which Polars lacks


def tokenize(text: str) -> list[str]:
    """The tokens of a text, in lower case except for emoticons. Contractions, links and emoji stay whole."""
    check_string("tokenize", text)
    tokens = []
    for piece in normalize_text(_separate_parentheses(text)).split(" "):
        if piece.isalpha():  # most pieces are a word, a punctuation mark or both, and need no pattern
            tokens.append(piece.lower())
        elif piece in _PUNCTUATION:
            tokens.append(piece)
        elif piece[-1:] in _PUNCTUATION and piece[:-1].isalpha():
            tokens += piece[:-1].lower(), piece[-1]
        else:
            tokens += [emoticon or (common or other).lower() for common, emoticon, other in TOKEN.findall(piece)]
    return tokens


def normalize_text(text: str) -> str:
    """The text with HTML entities decoded, accents composed (NFC), apostrophes straightened and no soft hyphens."""
    if "&" in text:
        text = _ENTITY.sub(_decode_entity, text)
    if text.isascii():
        return text.replace("`", "'")
    return _APOSTROPHE.sub("'", unicodedata.normalize("NFC", text)).replace("\N{SOFT HYPHEN}", "")


def fold_token(token: str) -> str:
    """The form that the variants of an emoticon or emoji share: lower case, with no modifier or gender sign."""
    return token.lower() if token.isascii() else _EMOJI_MODIFIER.sub("", token).lower()


def is_link(token: str) -> bool:
    """True for a URL, an e-mail address or an @mention."""
    return not token.isalnum() and _LINK.fullmatch(token) is not None


def remove_links(text: str) -> str:
    """The text with a space in place of each URL, e-mail address and @mention."""
    return TOKEN.sub(lambda token: " " if is_link(token[0]) else token[0], text)


def is_link_or_emoticon(token: str) -> bool:
    """True for the tokens that can start with a letter or digit and yet are not words."""
    return _LINK_OR_EMOTICON.fullmatch(token) is not None


def _decode_entity(entity: re.Match[str]) -> str:
    get_word = entity[1]
    return html.unescape(f"&{get_word}") if get_word.startswith("#") else html5.get(get_word, f"&{get_word}")


def _separate_parentheses(text: str) -> str:
    """Split `8)` and the like if the text has another parenthesis. No other rule looks beyond a space."""
    if text.count("(") + text.count(")") > 1 and any(map(text.__contains__, "8%*=")):
        return _AMBIGUOUS_EMOTICON.sub(lambda emoticon: " ".join(emoticon[0]), text)
    return text


@dataclass(frozen=True)
class Tokens:
    """The tokens of many documents, concatenated, each as its index in `words`."""

    words: list[str]  # distinct and sorted
    ids: IntArray
    starts: IntArray  # document d is ids[starts[d] : starts[d + 1]]

    @classmethod
    def of(cls, documents: list[list[str]]) -> Tokens:
        """Encode documents that are already lists of tokens."""
        words, starts = sorted(set().union(*documents)), np.cumsum([0, *map(len, documents)])
        ids_by_key = dict(zip(words, count()))
        return cls(
            words, np.fromiter(map(ids_by_key.get, chain.from_iterable(documents)), np.int32, starts[-1]), starts
        )

    def __len__(self) -> int:
        return len(self.starts) - 1

    def __getitem__(self, document: int) -> list[str]:
        return [self.words[i] for i in self.ids[self.starts[document] : self.starts[document + 1]]]

    def where(self, predicate: Callable[[str], bool], positions: IntArray | None = None) -> NDArray[np.bool_]:
        """`predicate` of each token, or of those at `positions`. It is called once for each distinct word."""
        if positions is None:
            return gather_values(np.fromiter(map(predicate, self.words), dtype=bool), self.ids)
        ids, results = self.ids[positions], np.zeros(len(self.words), dtype=bool)
        distinct_ids = find_distinct_ids(ids)
        results[distinct_ids] = [predicate(self.words[i]) for i in distinct_ids.tolist()]
        return gather_values(results, ids)

    def decode(self, codes: IntArray, get_word: Callable[[int], str]) -> Tokens:
        """The same documents with the word `get_word(code)` for each token. It overwrites `codes`."""
        distinct_ids = find_distinct_ids(codes)
        names = list(map(get_word, distinct_ids.tolist()))
        order = sorted(range(len(names)), key=names.__getitem__)
        ids_by_key = np.empty(distinct_ids.max(initial=0) + 1, dtype=np.int32)
        ids_by_key[distinct_ids[order]] = np.arange(len(order))
        return Tokens([names[i] for i in order], gather_values(ids_by_key, codes, out=codes), self.starts)

    def find_documents(self, positions: IntArray) -> IntArray:
        """The document that holds each of these tokens."""
        return np.searchsorted(self.starts, positions, side="right") - 1

    def mark_document_starts(self) -> NDArray[np.bool_]:
        """For each token, whether it opens its document."""
        is_start = np.zeros(len(self.ids) + 1, dtype=bool)
        is_start[self.starts] = True
        return is_start[:-1]


def tokenize_all(texts: Iterable[str]) -> Tokens:
    """`tokenize` of each text, encoded as ids for array operations."""
    texts = as_strings(texts)
    if sum(map(len, texts)) < MIN_BATCH_CHARACTER_COUNT:
        return Tokens.of([tokenize(text) for text in texts])
    return Tokens(*encode_tokens(texts, tokenize, _separate_parentheses, _AMBIGUOUS_EMOTICON_HINT))


def as_tokens(texts: Iterable[str] | Tokens) -> Tokens:
    """`tokenize_all(texts)`, unless `texts` is tokenised already, so that several methods can share that work."""
    return texts if isinstance(texts, Tokens) else tokenize_all(texts)
