"""The fast path of `negation.mark_negation`: the same rule for a whole corpus, with array operations."""

from itertools import filterfalse

import numpy as np

from sentlib.text.arrays import IntArray, concatenate_ranges
from sentlib.text.negation import NEGATORS, PREFIX, ends_scope, is_negator, is_word
from sentlib.text.tokens import Tokens


def mark_corpus_negation(tokens: Tokens, overwrite: bool = False) -> Tokens:
    """`mark_negation` for every document. `overwrite=True` saves memory by reusing, and so invalidating, `tokens`."""
    words, word_count = tokens.words, len(tokens.words)
    positions, codes = find_negated_positions(tokens), tokens.ids.astype(np.int32, copy=not overwrite)
    codes[positions] += word_count  # word w keeps its id, and NOT_w gets w + word_count
    return tokens.decode(codes, lambda code: words[code] if code < word_count else PREFIX + words[code - word_count])


def find_negated_positions(tokens: Tokens) -> IntArray:
    """The positions in `tokens.ids` of the words that are in the scope of a negator."""
    # A token of letters alone ends no scope, and as `tokenize` writes it, is a negator only if NEGATORS lists it.
    other_words = list(filterfalse(str.isalpha, tokens.words))
    negator_words, scope_end_words = NEGATORS.union(filter(is_negator, other_words)), {*filter(ends_scope, other_words)}
    negators = np.flatnonzero(tokens.where(negator_words.__contains__))
    # A scope extends to the end of its clause or of its document, whichever is first.
    clause_ends = np.append(np.flatnonzero(tokens.where(scope_end_words.__contains__)), len(tokens.ids))
    document_ends = tokens.starts[tokens.find_documents(negators) + 1]
    ends = np.minimum(clause_ends[np.searchsorted(clause_ends, negators)], document_ends)
    ends, first_indices = np.unique(ends, return_index=True)  # of scopes with one end, the first contains the others
    positions = concatenate_ranges(negators[first_indices] + 1, ends)
    return positions[tokens.where(is_word, positions)]
