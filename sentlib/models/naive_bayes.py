"""Multinomial Naive Bayes in three steps: count, smooth, score.

Each step is a function on a matrix. NaiveBayes gets that matrix from its Vectorizer, and calls the three in turn.
"""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from numbers import Real
from os import PathLike
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from sentlib.models.estimator import Classifier, encode_labels
from sentlib.models.explanation import Explanation, Factor
from sentlib.models.vectorizer import Vectorizer
from sentlib.text.arrays import FloatArray, IntArray
from sentlib.text.validation import ParameterError, as_list, check_integer, check_string
from sentlib.text.vocabulary import UNKNOWN
lazy from sentlib.models.lexicon import Lexicon, load_lexicon

MAX_TABLE_SIZE = 100_000_000  # classes × features; fit needs about 20 bytes for each
# An alias is evaluated on demand, while a field annotated with Lexicon would trigger the lazy import.
type LexiconSource = Lexicon | str | PathLike[str]


def count_by_class(blocks: Iterable[Any], class_indices: IntArray) -> IntArray:
    """Step 1, count: the sum of each class's rows of a document-term matrix, as a class × feature array.

    `blocks` holds the matrix some rows at a time, each block as a CountMatrix or as SciPy's `coo_array`.
    """
    counts: Any = None
    for block in blocks:
        row_count, feature_count = block.shape
        if counts is None:
            counts = np.zeros((class_indices.max() + 1, feature_count), dtype=block.data.dtype)
        row_classes, class_indices = np.split(class_indices, [row_count])
        # counts[class of the row, column] += value, for each stored entry. np.add.at is faster with a flat index.
        flat_indices = (row_classes * np.intp(feature_count)).take(block.row)
        flat_indices += block.col
        np.add.at(counts.ravel(), flat_indices, block.data)
    return counts


def compute_log_likelihoods(counts: NDArray[Any], alpha: float) -> FloatArray:
    """Step 2, smooth: log((count + alpha) / (class total + alpha * V)), as a class × feature array."""
    likelihoods = counts + float(alpha)
    totals = likelihoods.sum(axis=1, keepdims=True)
    likelihoods /= np.where(totals > 0, totals, 1)
    with np.errstate(divide="ignore"):  # with alpha = 0, an unseen feature has the log likelihood -inf
        return np.log(likelihoods, out=likelihoods)


def compute_log_scores(matrix: Any, log_likelihoods: FloatArray, log_priors: FloatArray | float) -> FloatArray:
    """Step 3, score: log prior + the sum of count * log likelihood, as a document × class array.

    The formula is linear, so the differences between two classes' likelihoods and priors give their log odds.
    """
    return matrix @ log_likelihoods.T + log_priors


def compute_log_count_ratios(counts: NDArray[Any], alpha: float = 1) -> FloatArray:
    """For two classes, each feature's log likelihood in the second minus that in the first."""
    first, second = compute_log_likelihoods(counts, alpha)
    return second - first


@dataclass(eq=False)
class NaiveBayes(Classifier):
    """A text classifier that multiplies each class's prior by the likelihood of every known token.

    alpha: what smoothing adds to every count; 0 or more.
    binary: count a feature at most once per document, in training and in prediction.
    negation: apply NOT_ marking first.
    ngrams: the longest run of tokens that is a feature; 2 means words and pairs of words.
    lexicon: a Lexicon, its name or its path. Adds two features, the counts of its negative and positive matches.
        With `binary` each entry counts once, with `negation` a negated match counts for the other side,
        and with ngrams=0 these two are the only features.

    After `fit`, rows follow `classes_` and columns follow `feature_names()`.
    """

    alpha: float | Fraction = 1
    binary: bool = False
    negation: bool = False
    ngrams: int = 1
    lexicon: LexiconSource | None = None

    def fit(self, X: Iterable[str], y: Iterable[Any]) -> Self:
        """Learn from the texts `X` and their labels `y`, and return the model."""
        self._check_settings()
        texts = as_list(X, "texts")
        classes, class_indices = encode_labels(y, len(texts))
        if len(classes) < 2:
            raise ValueError(f"Every label is {classes.item()!r}. Naive Bayes needs two or more classes.")
        lexicon = load_lexicon(self.lexicon) if isinstance(self.lexicon, str | PathLike) else self.lexicon
        vectorizer = Vectorizer(self.binary, self.negation, self.ngrams, lexicon)
        blocks = vectorizer.fit_transform(texts)
        self._check_table_size(len(classes), len(vectorizer.vocabulary_))

        self.classes_, self.vectorizer_, self.vocabulary_ = classes, vectorizer, vectorizer.vocabulary_
        self.class_count_ = np.bincount(class_indices)
        self.feature_count_ = count_by_class(blocks, class_indices)
        self.class_log_prior_ = np.log(self.class_count_ / len(texts))
        self.feature_log_prob_ = compute_log_likelihoods(self._get_weighted_counts(), float(self.alpha))
        self._fitted_settings = self.get_params()
        return self

    def log_scores(self, texts: Iterable[str]) -> FloatArray:
        """The natural log of prior times likelihoods: a row for each text, a column for each class."""
        self._check_fitted()
        blocks = self.vectorizer_.transform(texts)
        return np.vstack([compute_log_scores(block, self.feature_log_prob_, self.class_log_prior_) for block in blocks])

    def predict(self, X: Iterable[str]) -> NDArray[Any]:
        """The class with the highest score for each text. As in scikit-learn, a tie goes to the first."""
        best_indices = self.log_scores(X).argmax(axis=1)
        return self.classes_[best_indices]

    def predict_proba(self, X: Iterable[str]) -> FloatArray:
        """Each class's share of the total score. Where alpha 0 leaves no score above 0, shares are equal."""
        log_scores = self.log_scores(X)
        log_scores[np.isneginf(log_scores).all(axis=1)] = 0
        scores = np.exp(log_scores - log_scores.max(axis=1, keepdims=True))
        return scores / scores.sum(axis=1, keepdims=True)

    def explain(self, text: str) -> Explanation:
        """The arithmetic behind one prediction, in exact fractions."""
        self._check_fitted()
        check_string("explain", text)
        features = self.vectorizer_.count_features(text)
        return Explanation(
            documents=self._label_counts(self.class_count_),
            totals=self._label_counts(self.feature_count_.sum(axis=1)),
            vocabulary_size=self.feature_count_.shape[1],
            alpha=Fraction(str(self.alpha)),  # through str, so that 0.1 is exactly 1/10
            factors=[
                Factor(name, self._label_counts(self.feature_count_[:, column]), count)
                for (name, column), count in features.items()
                if column != UNKNOWN
            ],
            dropped=[name for name, column in features if column == UNKNOWN],
        )

    def feature_names(self) -> list[str]:
        """The feature of each column: the vocabulary, then the lexicon's two."""
        return self.vectorizer_.get_feature_names()

    def compute_smoothed_counts(self) -> FloatArray:
        """count + alpha, for every class and feature."""
        return self._get_weighted_counts() + float(self.alpha)

    def _get_weighted_counts(self) -> NDArray[Any]:
        """The counts to smooth. Every class has the weight 1 here; BalancedNaiveBayes overrides that."""
        return self.feature_count_

    def _label_counts(self, counts: IntArray) -> dict[Any, int]:
        return dict(zip(self.classes_.tolist(), counts.tolist(), strict=True))

    def _check_settings(self) -> None:
        if isinstance(self.alpha, bool) or not isinstance(self.alpha, Real) or not 0 <= self.alpha < math.inf:
            raise ParameterError("alpha", self.alpha, "a number, zero or more")
        if self.lexicon is not None and not isinstance(self.lexicon, Lexicon | str | PathLike):
            raise ValueError(f"lexicon must be a Lexicon, a name or a path, but it is a {type(self.lexicon).__name__}.")
        check_integer("ngrams", self.ngrams, least=1 if self.lexicon is None else 0)

    def _check_table_size(self, class_count: int, feature_count: int) -> None:
        if class_count * feature_count > MAX_TABLE_SIZE:
            raise ValueError(
                f"{class_count} classes × {feature_count:,} features exceed the limit of {MAX_TABLE_SIZE:,} counts. "
                f"Use fewer classes, fewer texts or a smaller ngrams than {self.ngrams}."
            )

    def _check_fitted(self) -> None:
        super()._check_fitted()
        if self._fitted_settings != self.get_params():
            raise ValueError("The settings have changed since this model was fitted. Call fit again.")
