"""Cross-validation folds, out-of-fold predictions, bootstrap intervals and McNemar's test.

Inputs are matched by position. The intervals treat texts as independent, and leave out the variance of training.
"""

import warnings
from collections.abc import Callable, Iterable
from numbers import Integral
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse
from sklearn.base import clone
from sklearn.model_selection import StratifiedGroupKFold, StratifiedKFold
lazy from scipy.stats import binomtest, bootstrap

from sentlib.models.estimator import as_labels
from sentlib.models.intervals import Interval, paired_difference
from sentlib.text.duplicates import find_first_occurrences
from sentlib.text.validation import as_list, is_missing
from sentlib.views.progress import progress

FOLD_COUNT = 5
MIN_RESAMPLE_COUNT = 40  # the fewest with one resample in each 2.5% tail


class TooFewReviewsError(ValueError):
    """The reviews cannot fill FOLD_COUNT folds."""


class InvalidFoldsError(ValueError):
    """A training split is empty, or lacks a class that the requested output needs."""


class UndefinedMetricError(ValueError):
    """A metric returned None or NaN for the sample or for a resample."""


class Split(NamedTuple):
    """One round of cross-validation: the test fold's value, and the row indices outside it and inside it."""

    fold: Any
    train: NDArray[np.intp]
    test: NDArray[np.intp]


def split_folds(folds: Iterable[Any], text_count: int) -> list[Split]:
    """One Split for each distinct value of `folds`, in sorted order. `folds` must have `text_count` items."""
    values = check_equal_lengths(folds, "folds", text_count)
    return [
        Split(fold, np.flatnonzero(values != fold), np.flatnonzero(values == fold))
        for fold in np.unique(values).tolist()
    ]


def make_folds(
    labels: Iterable[Any], k: int = 10, seed: int = 0, groups: Iterable[Any] | None = None
) -> NDArray[np.int64]:
    """A fold number from 0 to k - 1 for each text. Every fold has about the same mix of classes.

    Texts with equal `groups` share a fold: pass the product, the writer, or the texts themselves if some repeat.
    """
    labels = as_list(labels, "labels")
    classes = as_labels(labels, len(labels))
    group_ids = None if groups is None else check_equal_lengths(groups, "groups", len(labels))
    splitter = (StratifiedKFold if groups is None else StratifiedGroupKFold)(k, shuffle=True, random_state=seed)
    folds = np.zeros(len(labels), dtype=np.int64)
    for fold, (_, test) in enumerate(splitter.split(folds, classes, group_ids)):
        folds[test] = fold
    return folds


def shuffle_canonically(reviews: pd.DataFrame) -> pd.DataFrame:
    """The rows in a pseudorandom order that depends only on their `text` and `label`, never on their input order."""
    return reviews.sort_values(["text", "label"]).sample(frac=1, random_state=0)


def make_duplicate_folds(reviews: pd.DataFrame) -> NDArray[np.int64]:
    """FOLD_COUNT stratified folds in which duplicates follow their first occurrence."""
    first_indices, groups = np.unique(find_first_occurrences(reviews["text"]), return_inverse=True)
    labels = reviews["label"].iloc[first_indices]
    if (labels.value_counts() >= FOLD_COUNT).sum() < 2:
        raise TooFewReviewsError(
            f"Cross-validation needs two classes with at least {FOLD_COUNT} different reviews each."
        )
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "The least populated class")  # `concerns` reports small classes
        return make_folds(labels, FOLD_COUNT)[groups]


def out_of_fold(
    model: Any, texts: Any, labels: Iterable[Any], folds: Iterable[Any], method: str = "predict"
) -> NDArray[Any]:
    """For each text, the output of `method` from a clone of `model` that was trained on all the other folds.

    `model` follows scikit-learn's conventions, and `texts` may also be a matrix with a row for each text.
    Put every step that learns, such as choosing the vocabulary, inside `model`, or it will see the test fold.
    """
    if sparse.issparse(texts):
        rows = texts.tocsr()
    elif getattr(texts, "ndim", 1) == 2 and isinstance(texts, np.ndarray):
        rows = texts
    else:
        rows = np.fromiter(as_list(texts, "texts"), dtype=object)
    true_labels, splits = as_labels(labels, rows.shape[0]), split_folds(folds, rows.shape[0])
    if len(splits) < 2:
        raise InvalidFoldsError("Every text is in the same fold, which leaves nothing to train on.")
    outputs = []
    for fold, train, test in progress(splits, "Cross-validating", unit="fold"):
        # A missing class would shift the columns of this fold's probabilities.
        if method != "predict" and (missing_classes := set(true_labels.tolist()) - set(true_labels[train].tolist())):
            raise InvalidFoldsError(
                f"Every {min(missing_classes)!r} text is in fold {fold!r}, so its model could not learn that class."
            )
        outputs.append(getattr(clone(model).fit(rows[train], true_labels[train]), method)(rows[test]))
    return np.concatenate(outputs)[np.argsort(np.concatenate([split.test for split in splits]))]


def bootstrap_interval(
    metric: Callable[..., float], *columns: Iterable[Any], resamples: int = 1000, seed: int = 0
) -> Interval:
    """`metric(*columns)`, with the middle 95% of its values on test sets redrawn with replacement.

    The columns are redrawn together, row by row: `bootstrap_interval(f1_score, labels, predictions)`.
    """
    arrays = [np.array(as_list(column, "results")) for column in columns]
    lengths = [len(array) for array in arrays]
    if len(set(lengths)) != 1 or not lengths[0]:
        raise ValueError(f"Pass columns with one item for each text. Their lengths are {lengths}.")
    if not isinstance(resamples, Integral) or resamples < MIN_RESAMPLE_COUNT:
        raise ValueError(
            f"A 95% interval needs at least {MIN_RESAMPLE_COUNT} resamples, but resamples is {resamples!r}."
        )

    def compute_metric(rows: NDArray[np.intp]) -> float:
        bar.update()
        if is_missing(value := metric(*(array[rows] for array in arrays))):
            raise UndefinedMetricError(
                "The metric is undefined on these texts or on a resample of them. A class may be too rare."
            )
        return float(value)

    all_rows = np.arange(lengths[0])
    with progress(description="Resampling", total=resamples + 1) as bar:
        estimate = compute_metric(all_rows)
        if len(all_rows) == 1:  # SciPy rejects a single row, which is its own only resample
            return Interval(estimate, estimate, estimate)
        # NumPy never changes RandomState's stream, so stored figures are reproducible. `rng=` would draw another.
        generator = np.random.RandomState(seed)
        result = bootstrap(
            [all_rows], compute_metric, n_resamples=resamples, batch=50, method="percentile", random_state=generator
        )
    return Interval(estimate, *map(float, result.confidence_interval))


def paired_test(right: Iterable[Any], baseline: Iterable[Any]) -> float:
    """McNemar's exact p-value: a two-sided binomial test on the texts that only one of two models gets right."""
    difference = paired_difference(right, baseline)
    disagreement_count = difference.wins + difference.losses
    return float(binomtest(difference.wins, disagreement_count).pvalue) if disagreement_count else 1.0


def check_equal_lengths(values: Iterable[Any], name: str, text_count: int) -> NDArray[Any]:
    """`values` as an array of `text_count` items, none of them missing. Errors refer to it as `name`."""
    items = as_list(values, name)
    if len(items) != text_count:
        raise ValueError(f"There are {text_count} texts, but {name} has {len(items)} items. Each text needs one.")
    if any(map(is_missing, items)):
        raise ValueError(f"Item {[*map(is_missing, items)].index(True)} of the {name} is missing.")
    return np.array(items, dtype=object)
