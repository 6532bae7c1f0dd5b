"""Cross-validate many sets of features on one corpus, tokenising once and counting once for each set.

The matrix has a column for every feature of the whole corpus. Each split uses only the columns that occur in, and
are selected from, its training rows, so the scores equal those of a model fitted without the test fold.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from numbers import Integral
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from sklearn.base import clone

from sentlib.models.estimator import encode_labels
from sentlib.models.evaluation import Split, split_folds
from sentlib.models.intervals import Difference, Interval, accuracy_interval, paired_difference
from sentlib.models.naive_bayes import compute_log_count_ratios, compute_log_scores, count_by_class
from sentlib.text.arrays import FloatArray, IntArray
from sentlib.text.count_matrix import CountMatrix, stack_blocks
from sentlib.text.features import Features
from sentlib.text.tagging import tag_in_context
from sentlib.text.tokens import Tokens, tokenize_all
from sentlib.text.validation import ParameterError
from sentlib.text.vocabulary import Vocabulary
from sentlib.views.progress import progress

CANDIDATE_COUNT = 20_000  # the best features are cached, so that trying another `keep` up to this is fast


@dataclass(frozen=True, eq=False)
class CrossValidationResult:
    scores: FloatArray  # out of fold; above 0 means the second class. Naive Bayes gives log odds
    right: NDArray[np.bool_]  # whether each prediction is correct
    feature_count: int  # averaged over the splits

    @cached_property
    def accuracy(self) -> Interval:
        return accuracy_interval(self.right)

    def gain_over(self, baseline: CrossValidationResult) -> Difference:
        return paired_difference(self.right, baseline.right)


class _CorpusCounts(NamedTuple):
    features: Features
    vocabulary: Vocabulary
    matrix: sparse.csr_array
    counts: IntArray  # class × feature


class _SplitCounts(NamedTuple):
    """A split's test matrix, and the counts of its training rows."""

    split: Split
    test_matrix: sparse.csr_array
    class_sizes: IntArray
    columns: IntArray
    counts: IntArray  # class × item of `columns`

    def select_features(self, keep: int | None) -> _SplitCounts:
        selected = select_columns(self.counts, self.class_sizes, keep)
        return self._replace(columns=self.columns[selected], counts=self.counts.take(selected, axis=1))


class Experiment:
    """Texts of two classes, each with its fold."""

    def __init__(self, texts: Iterable[str], labels: Iterable[Any], folds: Iterable[Any]) -> None:
        self.tokens = tokenize_all(texts)
        self.classes, self._class_indices = encode_labels(labels, len(self.tokens))
        if len(self.classes) != 2:
            raise ValueError(f"An Experiment takes two classes, not {len(self.classes)}. For more, use out_of_fold.")
        self._splits = split_folds(folds, len(self.tokens))
        for split in self._splits:
            if len(set(self._class_indices[split.train].tolist())) < 2:
                raise ValueError(f"Without fold {split.fold!r}, a class has no texts left to train on.")
        self._class_sizes = np.bincount(self._class_indices)
        self._cached_corpus: _CorpusCounts | None = None
        self._cached_candidates: list[_SplitCounts] = []

    @cached_property
    def tags(self) -> Tokens:
        return tag_in_context(self.tokens)

    def count(self, features: Features) -> tuple[Vocabulary, sparse.csr_array]:
        """The whole corpus's vocabulary and document-term matrix."""
        corpus = self._count_corpus(features)
        return corpus.vocabulary, corpus.matrix

    def run(self, features: Features, model: Any = None, keep: int | None = None) -> CrossValidationResult:
        """Cross-validate add-one Naive Bayes, or a scikit-learn `model` that has a `decision_function`.

        With `keep`, each split uses only that many features: those with the highest χ² in its training rows.
        """
        corpus = self._count_corpus(features)
        scores, column_counts = np.zeros(len(self.tokens)), []
        splits: Iterable[_SplitCounts] = (self._count_split(corpus, split) for split in self._splits)
        if isinstance(keep, Integral) and keep <= CANDIDATE_COUNT:
            splits = self._cached_candidates or [split.select_features(CANDIDATE_COUNT) for split in splits]
            self._cached_candidates = splits
        for split_counts in progress(splits, "Cross-validating", total=len(self._splits), unit="fold"):
            (_, train, test), test_matrix, class_sizes, columns, counts = split_counts.select_features(keep)
            column_counts.append(len(columns))
            if model is None:
                ratios = np.zeros(corpus.matrix.shape[1])
                ratios[columns] = compute_log_count_ratios(counts)
                scores[test] = compute_log_scores(test_matrix, ratios, np.log(class_sizes[1] / class_sizes[0]))
            else:
                fitted = clone(model).fit(corpus.matrix[train][:, columns].astype(float), self._class_indices[train])
                scores[test] = fitted.decision_function(test_matrix[:, columns].astype(float))
        return CrossValidationResult(scores, (scores > 0) == self._class_indices, round(np.mean(column_counts)))

    def strongest(self, features: Features, keep: int | None = None, max_count: int = 8) -> dict[Any, dict[str, float]]:
        """For each class, up to `max_count` features with the highest χ² in the corpus, and their log-count ratios.

        They are for display only: `run` selects its features from the training rows.
        """
        _, vocabulary, _, counts = self._count_corpus(features)
        columns = select_columns(counts, self._class_sizes, keep)
        counts = counts.take(columns, axis=1)
        ratios, chi_squares = compute_log_count_ratios(counts), compute_chi_square(counts, self._class_sizes)
        ratios_by_class = {}
        for label, favours_class in zip(self.classes.tolist(), (ratios < 0, ratios > 0), strict=True):
            indices = np.flatnonzero(favours_class)[_find_largest(chi_squares[favours_class], max_count)]
            indices = indices[np.argsort(-chi_squares[indices], kind="stable")]
            ratios_by_class[label] = {vocabulary.name(columns[i]): float(ratios[i]) for i in indices}
        return ratios_by_class

    def _count_corpus(self, features: Features) -> _CorpusCounts:
        """The whole corpus's counts, cached for the most recent `features`."""
        if not isinstance(features, Features):
            raise TypeError(f"Pass a Features, such as Features(binary=True), not a {type(features).__name__}.")
        if self._cached_corpus is None or self._cached_corpus.features != features:
            tokens = features.rewrite(self.tokens, self.tags if features.tags or features.adjectives else None)
            vocabulary, blocks = Vocabulary.learn(tokens, features.ngrams)
            matrix = stack_blocks(map(CountMatrix.remove_duplicates, blocks) if features.binary else blocks)
            counts = count_by_class([matrix.tocoo(copy=False)], self._class_indices)
            self._cached_corpus, self._cached_candidates = _CorpusCounts(features, vocabulary, matrix, counts), []
        return self._cached_corpus

    def _count_split(self, corpus: _CorpusCounts, split: Split) -> _SplitCounts:
        """The training counts for every column: the corpus's counts minus the test fold's."""
        test_matrix, test_classes = corpus.matrix[split.test], self._class_indices[split.test]
        test_counts, counts = count_by_class([test_matrix.tocoo(copy=False)], test_classes), corpus.counts.copy()
        counts[: len(test_counts)] -= test_counts  # a fold with only the first class gives only one row
        class_sizes = np.bincount(self._class_indices[split.train])
        return _SplitCounts(split, test_matrix, class_sizes, np.arange(counts.shape[1]), counts)


def compute_chi_square(counts: IntArray, class_sizes: IntArray) -> FloatArray:
    """The sum of (count - expected)² / expected over two classes, for features that occur."""
    first, second = class_sizes.astype(float)
    return (counts[1] * first - counts[0] * second) ** 2 / ((counts[0] + counts[1]) * (first * second))


def select_columns(counts: IntArray, class_sizes: IntArray, keep: int | None) -> IntArray:
    """The columns with a nonzero count or, with `keep`, the best of them by χ²."""
    if keep is not None and (not isinstance(keep, Integral) or keep < 1):
        raise ParameterError("keep", keep, "a whole number, 1 or more, or None for all")
    columns = np.flatnonzero((counts[0] | counts[1]) > 0)
    if keep is None:
        return columns
    return columns[_find_largest(compute_chi_square(counts.take(columns, axis=1), class_sizes), keep)]


def _find_largest(values: FloatArray, count: int) -> IntArray:
    """The indices of the `count` largest values. Ties go to the lowest index, so that the result is deterministic."""
    if count >= len(values):
        return np.arange(len(values))
    threshold = np.partition(values, -count)[-count]
    is_selected = values > threshold
    is_selected[np.flatnonzero(values == threshold)[: count - is_selected.sum()]] = True
    return np.flatnonzero(is_selected)
