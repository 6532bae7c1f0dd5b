"""Tokenise a large corpus quickly: on every core, and without doing the same work twice.

No token contains a space, so texts can first be split into pieces at their spaces. Most pieces are repeats, so
"film." is tokenised about once. Polars does that only for pieces made of the characters listed here, with no
Unicode property in any pattern. Every other piece goes to `tokenize`, the one definition of a token.
"""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import polars as pl

from sentlib.text.arrays import IntArray, concatenate_ranges, gather_values
from sentlib.text.token_patterns import APOSTROPHES

THREAD_COUNT = 2  # each holds a batch, so more would cost memory
BATCH_CHARACTER_COUNT = 750_000  # larger batches are faster, but pieces need far more memory as strings than as ids
CHUNK_PIECE_COUNT = 10_000  # of distinct pieces that a thread tokenises at a time
# Letters of Unicode 2.0 that NFC leaves alone, and whose lower case is one letter in any context (so no İ or Σ).
_ALPHANUMERIC = "0-9A-Za-zÀ-ÖØ-öø-įĲ-ſΑ-ΡΤ-Ωά-ώЁ-ЌЎ-яё-ќўџא-תء-غف-يぁ-ゔァ-ヺ一-龥가-힣"
# Whatever could be part of a link, an emoticon, an entity or a decimal number.
_COMPLEX_PIECE = "|".join(
    [
        rf"""[^{_ALPHANUMERIC}\t\n\r.,:;!?"'()/*%$“”«»–—…-]""",
        rf"[{_ALPHANUMERIC}-]\.[{_ALPHANUMERIC}-]",  # a.b
        rf"[:;][^\n]|(?:^|[^{_ALPHANUMERIC}])[{_ALPHANUMERIC}]?[:;]",  # any : or ; but the one that follows a word
        r"[8%*]-?\)|\(-?[8%*]",
    ]
)
_SIMPLE_TOKEN = rf"[0-9]+(?:,[0-9]+)+|[{_ALPHANUMERIC}]+(?:['-][{_ALPHANUMERIC}]+)*|\.\.+|--+|[^\t\n\r]"


class _Batch(NamedTuple):
    """Some texts, split at their spaces."""

    indices: IntArray  # each piece, as its index among the batch's distinct pieces
    first_positions: IntArray  # in `indices`, of each text's first piece. Even "" has one


def encode_tokens(
    texts: list[str], tokenize: Callable[[str], list[str]], preprocess: Callable[[str], str], pattern: str
) -> tuple[list[str], IntArray, IntArray]:
    """The sorted words, every token as its position among them, and where each text's tokens start.

    `preprocess` is the step of `tokenize` that needs the whole text. It changes only texts that match `pattern`.
    """
    with ThreadPoolExecutor(THREAD_COUNT) as pool:
        split = partial(_split_texts, preprocess=preprocess, pattern=pattern)
        batches, batch_pieces = zip(*pool.map(split, _split_batches(texts)), strict=True)
        boundaries = np.cumsum(list(map(len, batch_pieces)))[:-1]
        pieces = pl.concat(batch_pieces, rechunk=False)
        del batch_pieces  # so that the next line frees the repeats
        pieces, piece_ids = _deduplicate_pieces(pieces)
        words, word_ids, starts = _encode_pieces(pieces, tokenize, pool)
        del pieces
        return words, *_expand_batches(batches, np.split(piece_ids, boundaries), word_ids, starts, pool)


def _split_texts(texts: list[str], preprocess: Callable[[str], str], pattern: str) -> tuple[_Batch, pl.Series]:
    """The batch, and its distinct pieces."""
    documents = pl.Series(texts, dtype=pl.String)
    if indices := documents.str.contains(pattern).arg_true().to_list():
        documents.scatter(indices, [preprocess(texts[index]) for index in indices])
    documents = documents.str.split(" ")
    first_positions = np.cumulative_sum(documents.list.len().to_numpy()[:-1], dtype=np.int64, include_initial=True)
    pieces, piece_ids = _deduplicate_pieces(documents.explode(empty_as_null=False))
    return _Batch(piece_ids.astype(np.min_scalar_type(len(pieces))), first_positions), pieces


def _deduplicate_pieces(pieces: pl.Series) -> tuple[pl.Series, IntArray]:
    """The pieces with nearly all repeats removed, and for each of the originals its position among those.

    Pieces are compared by their 64-bit hashes. The chance that any two of a million share one is 1 in 37 million.
    """
    indices, bits = np.arange(len(pieces), dtype=np.uint32), len(pieces).bit_length()
    hashes = pieces.hash().to_numpy()
    slots = (hashes >> (64 - bits)).view(np.int64)
    table = np.empty(1 << bits, dtype=np.uint32)
    table[slots] = indices  # each slot keeps the index of one piece that hashes to it
    matches = table.take(slots)
    matches = np.where(hashes == hashes.take(matches), matches, indices)  # a piece that lost its slot is kept
    kept_indices = np.flatnonzero(matches == indices)
    table[kept_indices] = np.arange(len(kept_indices))
    return pieces.gather(kept_indices), gather_values(table, matches)


def _encode_pieces(
    pieces: pl.Series, tokenize: Callable[[str], list[str]], pool: ThreadPoolExecutor
) -> tuple[list[str], IntArray, IntArray]:
    """The result of `encode_tokens` for texts that are one piece each."""
    categorical = pl.Categorical(pl.Categories.random())
    size = min(CHUNK_PIECE_COUNT, 1 + len(pieces) // THREAD_COUNT)
    chunks = (pieces.slice(offset, size) for offset in range(0, len(pieces), size))
    tokens = pl.concat(pool.map(partial(_tokenize_pieces, tokenize=tokenize, categorical=categorical), chunks))
    codes = tokens.explode(empty_as_null=False).to_physical().to_numpy().view(np.int32)

    # The threads add words in a nondeterministic order. Sorting makes the ids reproducible.
    distinct_codes = pl.int_range(int(codes.max(initial=-1)) + 1, dtype=pl.UInt32, eager=True)
    words = distinct_codes.cat.to(categorical).cast(pl.String)
    order = words.arg_sort().to_numpy()
    rank = np.empty(len(order), dtype=np.int32)
    rank[order] = np.arange(len(order))
    starts = np.cumulative_sum(tokens.list.len().to_numpy(), dtype=np.int32, include_initial=True)
    return words.gather(order).to_list(), gather_values(rank, codes), starts


def _tokenize_pieces(pieces: pl.Series, tokenize: Callable[[str], list[str]], categorical: pl.Categorical) -> pl.Series:
    """A list of tokens for each piece."""
    pieces = pieces.str.replace_all(APOSTROPHES, "'")
    is_complex = pieces.str.contains(_COMPLEX_PIECE)
    tokens = pieces.filter(~is_complex).str.to_lowercase().str.extract_all(_SIMPLE_TOKEN)
    joined_tokens = [" ".join(tokenize(piece)) for piece in pieces.filter(is_complex).to_list()]
    tokens.append(pl.Series(joined_tokens, dtype=pl.String).str.extract_all("[^ ]+"))
    row_of_piece = np.empty(len(pieces), dtype=np.uint32)  # the simple pieces come first in `tokens`
    row_of_piece[np.argsort(is_complex.to_numpy(), kind="stable")] = np.arange(len(pieces))
    return tokens.cast(pl.List(categorical)).gather(row_of_piece)


def _expand_batches(
    batches: Sequence[_Batch], piece_ids: list[IntArray], word_ids: IntArray, starts: IntArray, pool: ThreadPoolExecutor
) -> tuple[IntArray, IntArray]:
    """Replace each piece by its tokens. Return every token's word id, and where each text's tokens start.

    `piece_ids` has the ids of each batch's distinct pieces. Piece i is `word_ids[starts[i] : starts[i + 1]]`.
    """
    lengths = np.diff(starts)

    def count_tokens(batch: _Batch, ids: IntArray) -> IntArray:
        return np.add.reduceat(gather_values(lengths.take(ids), batch.indices), batch.first_positions, dtype=np.int64)

    def write_tokens(batch: _Batch, ids: IntArray, output: IntArray) -> None:
        first, last = (gather_values(bounds.take(ids), batch.indices) for bounds in (starts, starts[1:]))
        gather_values(word_ids, concatenate_ranges(first, last), out=output)

    token_counts = list(pool.map(count_tokens, batches, piece_ids))
    batch_ends = np.cumsum([counts.sum() for counts in token_counts])
    token_ids = np.empty(batch_ends[-1], dtype=np.int32)  # allocated once: joining the batches would need a copy
    list(pool.map(write_tokens, batches, piece_ids, np.split(token_ids, batch_ends[:-1])))
    return token_ids, np.cumulative_sum(np.concatenate(token_counts), include_initial=True)


def _split_batches(texts: list[str]) -> list[list[str]]:
    """Consecutive batches of about equal character count. Their number is a multiple of THREAD_COUNT."""
    ends = np.cumsum(list(map(len, texts)))
    batch_count = THREAD_COUNT * (1 + ends[-1] // (THREAD_COUNT * BATCH_CHARACTER_COUNT))
    boundaries = np.unique([0, *np.searchsorted(ends, np.arange(1, batch_count) * ends[-1] / batch_count), len(texts)])
    return [texts[start:end] for start, end in pairwise(boundaries)]
