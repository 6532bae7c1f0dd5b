"""How accuracy grows with the training set, for Naive Bayes on words, on lexicon hits, and on both.

That takes hundreds of models, so the texts are counted once and each model is a sum of rows.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
lazy import pandas as pd
lazy from scipy import sparse

from sentlib.data.corpora import load_corpus, split
from sentlib.models.intervals import Z
from sentlib.models.lexicon import Lexicon, load_lexicon
from sentlib.models.naive_bayes import compute_log_count_ratios, compute_log_scores
from sentlib.text.arrays import FloatArray, IntArray
from sentlib.text.count_matrix import Blocks, stack_blocks
from sentlib.text.tokens import tokenize_all
from sentlib.text.vocabulary import Vocabulary
from sentlib.views.progress import progress

SIZES = (10, 20, 50, 100, 200, 500, 1000, 2000, 5000, 10_000, 20_000)
DRAWS = 20
LEXICONS = ("afinn-165", "general-inquirer", "loughran-mcdonald")


class Point(NamedTuple):
    """Mean accuracies with `size` training texts."""

    size: int
    words: float
    hits: float
    both: float
    untrained: float  # the accuracy of the sign of the lexicon's score; a score of 0 is never correct
    gain: float  # both - words
    margin: float  # of the gain's 95% interval, from the variance over draws and over test texts

    @property
    def effect(self) -> str | None:
        """Whether the hits help or hurt. None if the interval covers zero."""
        return None if abs(self.gain) <= self.margin else "helps" if self.gain > 0 else "hurts"


Curves = dict[str, list[Point]]  # by lexicon


class CorpusCounts(NamedTuple):
    matrix: sparse.csr_array | sparse.csc_array  # a column for each word, then two for each lexicon's hits
    is_positive: NDArray[np.bool_]


@cache
def review_curves() -> dict[str, Curves]:
    """The course's experiment: train on IMDB, then test on held-out IMDB reviews and on critics' snippets."""
    train, test = split(load_corpus("imdb"))
    tests = {"imdb": test, "rotten-tomatoes": load_corpus("rotten-tomatoes")}
    return compute_learning_curves(train, tests, {name: load_lexicon(name) for name in LEXICONS})


def compute_learning_curves(
    train: pd.DataFrame,
    tests: Mapping[str, pd.DataFrame],
    lexicons: Mapping[str, Lexicon],
    sizes: Sequence[int] = SIZES,
    draws: int = DRAWS,
) -> dict[str, Curves]:
    """For each test set and lexicon, a Point for each size. Labels are "negative" and "positive"."""
    if draws < 2 or list(sizes) != sorted(set(sizes)) or not 2 <= sizes[0] <= sizes[-1] <= len(train):
        raise ValueError(f"It takes 2 or more draws, and rising sizes from 2 to the {len(train):,} training texts.")
    if any(set(part["label"]) != {"negative", "positive"} for part in (train, *tests.values())):
        raise ValueError('Each set of texts needs the labels "negative" and "positive", and no others.')
    tokens = tokenize_all(train["text"])
    vocabulary, blocks = Vocabulary.learn(tokens)
    train_counts = _count_corpus(train, blocks, [lexicon.hits(tokens) for lexicon in lexicons.values()])
    test_counts, untrained = {}, {}
    for title, test in progress(tests.items(), "Counting words"):
        tokens = tokenize_all(test["text"])
        hits = [lexicon.hits(tokens) for lexicon in lexicons.values()]
        matrix, is_positive = _count_corpus(test, vocabulary.count(tokens), hits)
        test_counts[title] = CorpusCounts(matrix.tocsc(), is_positive)  # scoring is twice as fast column by column
        for name, lexicon in lexicons.items():
            untrained[title, name] = (np.sign(lexicon.score(tokens)) == np.where(is_positive, 1, -1)).mean()

    is_correct = defaultdict[tuple[str, int], list[NDArray[np.bool_]]](list)  # draw × model × text
    for seed in progress(range(draws), "Training"):
        order = shuffle_stratified(train_counts.is_positive, seed)
        for size, log_ratios, log_prior_odds in _fit_models(train_counts, order, sizes, len(vocabulary)):
            for title, (matrix, is_positive) in test_counts.items():
                log_odds = compute_log_scores(matrix, log_ratios, log_prior_odds)
                is_correct[title, size].append((log_odds.T > 0) == is_positive)

    curves: dict[str, Curves] = {title: {name: [] for name in lexicons} for title in tests}
    for (title, size), by_draw in is_correct.items():
        for index, name in enumerate(lexicons):
            results = np.array(by_draw)[:, [0, 2 * index + 1, 2 * index + 2]]
            curves[title][name].append(_summarize_draws(size, results, untrained[title, name]))
    return curves


def shuffle_stratified(is_positive: NDArray[np.bool_], seed: int) -> IntArray:
    """A random order in which the classes alternate, so that the first two texts include both."""
    order = np.random.RandomState(seed).permutation(len(is_positive))
    rank_in_class = np.where(is_positive[order], is_positive[order].cumsum(), (~is_positive[order]).cumsum())
    return order[np.argsort(rank_in_class, kind="stable")]


def _fit_models(
    train: CorpusCounts, order: IntArray, sizes: Sequence[int], word_count: int
) -> Iterator[tuple[int, FloatArray, float]]:
    """Yield each size, and the log-count ratios (model × feature) and log prior odds of that many texts of `order`.

    The models are: words, then for each lexicon its hits, and words with its hits.
    """
    feature_count = train.matrix.shape[1]
    counts = np.zeros((2, feature_count))
    for start, size in pairwise([0, *sizes]):
        rows = order[start:size]
        counts += np.eye(2)[train.is_positive[rows].astype(int)].T @ train.matrix[rows]
        words = np.flatnonzero(counts[:, :word_count].any(axis=0))
        model_columns = [words]
        for hits in np.arange(word_count, feature_count).reshape(-1, 2):
            model_columns += [hits, np.concatenate([words, hits])]
        log_ratios = np.zeros((len(model_columns), feature_count), order="F")
        for ratios, columns in zip(log_ratios, model_columns, strict=True):
            ratios[columns] = compute_log_count_ratios(counts.take(columns, axis=1))
        negative_count, positive_count = np.bincount(train.is_positive[order[:size]])
        yield size, log_ratios, np.log(positive_count / negative_count)


def _count_corpus(corpus: pd.DataFrame, blocks: Blocks, hits: list[IntArray]) -> CorpusCounts:
    matrix = sparse.hstack([stack_blocks(blocks), *map(sparse.csr_array, hits)], format="csr", dtype=np.float64)
    return CorpusCounts(matrix, (corpus["label"] == "positive").to_numpy())


def _summarize_draws(size: int, is_correct: NDArray[np.bool_], untrained: float) -> Point:
    """`is_correct` is draw × method × text, and the methods are words, hits and both."""
    words, hits, both = is_correct.mean(axis=(0, 2)).tolist()
    gains = is_correct[:, 2].astype(np.int8) - is_correct[:, 0]
    variance = sum(means.var(ddof=1) / len(means) for means in (gains.mean(axis=0), gains.mean(axis=1)))
    return Point(size, words, hits, both, float(untrained), both - words, Z * float(variance) ** 0.5)
