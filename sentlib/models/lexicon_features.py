"""A few numbers for each text from several lexicons, which add what a sentence vector tends to miss."""

from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray
lazy from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer

from sentlib.models.lexicon import load_lexicon
from sentlib.text.tokens import Tokens, tokenize_all

LEXICON_NAMES = ("vader", "afinn-165", "general-inquirer")
MAX_VADER_CHARACTER_COUNT = 5000  # its rules take quadratic time; the other columns cover the whole text


@cache
def load_vader_analyzer() -> Any:
    """VADER with its rules. Creating it parses two files."""
    return SentimentIntensityAnalyzer()


def compute_lexicon_features(texts: list[str], tokens: Tokens | None = None) -> NDArray[np.float64]:
    """A row for each text: each lexicon's score and negative and positive hits, then the 4 scores of VADER's rules.

    Every column is between -1 and 1. Pass `tokenize_all(texts)` as `tokens` to avoid tokenising again.
    """
    tokens, columns = tokenize_all(texts) if tokens is None else tokens, []
    for lexicon in map(load_lexicon, LEXICON_NAMES):
        columns += [np.tanh(lexicon.score(tokens, negation=True) / 3), np.tanh(lexicon.hits(tokens, negation=True) / 2)]
    analyzer = load_vader_analyzer()
    vader_scores = [list(analyzer.polarity_scores(text[:MAX_VADER_CHARACTER_COUNT]).values()) for text in texts]
    return np.column_stack([*columns, np.reshape(vader_scores, (-1, 4))])
