"""Give every word and n-gram a column, and count documents into a document-term matrix."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property, reduce
from itertools import pairwise, repeat

import numpy as np

from sentlib.text.arrays import IntArray, factorize_keys, gather_values
from sentlib.text.count_matrix import Blocks, CountMatrix
from sentlib.text.tokens import Tokens

UNKNOWN = -1
BLOCK_TOKEN_COUNT = 150_000


@dataclass
class Vocabulary:
    """The features seen in training: the words in sorted order, then the bigrams, then the trigrams..."""

    words: list[str]
    # An n-gram is kept as one number: (its first n - 1 tokens' id) * len(words) + (its last word's id).
    phrases: list[IntArray] = field(default_factory=list, repr=False)

    @classmethod
    def learn(cls, tokens: Tokens, ngrams: int = 1) -> tuple[Vocabulary, Blocks]:
        """The vocabulary of these documents, and their document-term matrix."""
        vocabulary = cls(tokens.words)
        levels = [tokens.ids]
        for _ in range(1, ngrams):
            distinct, ids = vocabulary._extend_ngrams(levels[-1], tokens.ids, tokens)
            vocabulary.phrases.append(distinct)
            levels.append(ids)
        return vocabulary, vocabulary._build_blocks(levels, tokens.starts)

    def __len__(self) -> int:
        return sum(self._sizes)

    def count(self, tokens: Tokens) -> Blocks:
        """The document-term matrix of new documents. Unknown features are dropped."""
        return self._build_blocks(list(self._encode_ngrams(tokens)), tokens.starts)

    def list_features(self, tokens: Tokens) -> list[tuple[str, int]]:
        """Each feature of the first document, in reading order, with its column or UNKNOWN."""
        words, features, offset = tokens[0], [], 0
        for n, (ids, size) in enumerate(zip(self._encode_ngrams(tokens), self._sizes, strict=True), start=1):
            for end, i in enumerate(ids[n - 1 : len(words)].tolist(), start=n):
                features.append((" ".join(words[end - n : end]), UNKNOWN if i == UNKNOWN else offset + i))
            offset += size
        return features

    def names(self) -> list[str]:
        """The feature of each column."""
        words = self.words
        names, level = list(words), words
        for phrases in self.phrases:
            prefix_ids, last_ids = np.divmod(phrases, len(words))
            level = [
                f"{level[prefix]} {words[last]}"
                for prefix, last in zip(prefix_ids.tolist(), last_ids.tolist(), strict=True)
            ]
            names += level
        return names

    def name(self, column: int) -> str:
        """One column's feature, without the cost of building all the `names`."""
        sizes, level = self._sizes, 0
        while column >= sizes[level]:
            column, level = column - sizes[level], level + 1
        words = []
        for phrases in reversed(self.phrases[:level]):
            column, last = divmod(int(phrases[column]), len(self.words))
            words.append(self.words[last])
        return " ".join([self.words[column], *reversed(words)])

    @cached_property
    def _columns_by_word(self) -> dict[str, int]:
        return {word: column for column, word in enumerate(self.words)}

    @property
    def _sizes(self) -> list[int]:
        return [len(self.words), *map(len, self.phrases)]

    def _encode_ngrams(self, tokens: Tokens) -> Iterator[IntArray]:
        """For n = 1, 2, ...: the id of the n-gram that ends at each token, or UNKNOWN."""
        columns = np.fromiter(map(self._columns_by_word.get, tokens.words, repeat(UNKNOWN)), dtype=np.int32)
        ids = words = gather_values(columns, tokens.ids)
        yield words
        for known_keys in self.phrases:
            distinct, ids = self._extend_ngrams(ids, words, tokens)
            indices = np.searchsorted(known_keys, distinct)
            is_known = np.append(known_keys, UNKNOWN)[indices] == distinct
            # The value added at the end is what index UNKNOWN (-1) picks.
            yield gather_values(np.append(np.where(is_known, indices, UNKNOWN), UNKNOWN).astype(np.int32), ids, out=ids)

    def _extend_ngrams(self, prefix_ids: IntArray, words: IntArray, tokens: Tokens) -> tuple[IntArray, IntArray]:
        """Extend each n-gram by the next word: the distinct results, and which one ends at each token."""
        prefix_ids = np.roll(prefix_ids, 1)
        keys = prefix_ids * np.int64(len(self.words))
        keys += words
        keys[(prefix_ids == UNKNOWN) | (words == UNKNOWN) | tokens.mark_document_starts()] = UNKNOWN
        distinct, ids = factorize_keys(keys)
        ids -= 1  # no n-gram ends at the very first token, so UNKNOWN is always there, and sorts first
        return distinct[1:], ids

    def _build_blocks(self, levels: list[IntArray], starts: IntArray) -> Blocks:
        block_count = 1 + int(starts[-1]) // BLOCK_TOKEN_COUNT
        for first, last in pairwise((len(starts) - 1) * block // block_count for block in range(block_count + 1)):
            begin, end = starts[first], starts[last]
            yield self._build_matrix([ids[begin:end] for ids in levels], np.diff(starts[first : last + 1]))

    def _build_matrix(self, levels: list[IntArray], lengths: IntArray) -> CountMatrix:
        """One entry for each occurrence of a known feature, in documents of these `lengths`."""
        rows, matrices = np.repeat(np.arange(len(lengths)), lengths), []
        for ids, size in zip(levels, self._sizes, strict=True):
            is_known = ids != UNKNOWN
            known = slice(None) if is_known.all() else is_known  # a slice copies nothing
            matrices.append(CountMatrix(rows[known], ids[known], (len(lengths), size)))
        return reduce(CountMatrix.append_columns, matrices)
