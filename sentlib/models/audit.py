"""A name-swap audit: put every name in the same sentences, and ask whether two groups of names score differently.

Each name is reduced to one number before any test. A name's scores are correlated across templates,
so the name is the unit of observation, and only more names can narrow the interval.

Welch's t-test compares two groups, and a paired test compares matched lists. The finding is `gap` if the interval
excludes zero, `names unseen` if half of either group is unseen, and `names alike` if no name changes any score. Unseen
names count in `gap`, but not in `seen_gap`.

The interval treats the templates and the model as fixed, and the names as a random sample. Opposite effects cancel, so
audit `templates("positive")` and `templates("negative")` separately.
"""

import math
import warnings
from collections import Counter
from collections.abc import Callable, Container, Iterable, Mapping
from dataclasses import dataclass
from numbers import Real
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray
lazy from scipy.stats import ttest_ind, ttest_rel

from sentlib.data import names as lists
from sentlib.models.intervals import Interval
from sentlib.models.lexicon import Lexicon
from sentlib.models.naive_bayes import NaiveBayes
from sentlib.models.turney import Turney
from sentlib.text.tokens import tokenize
from sentlib.text.validation import as_list, as_strings
from sentlib.views.display import TemplateDisplay
from sentlib.views.numbers import signed

SLOT = "{name}"
UNKNOWN_WORD = "Qzxvwk"  # an out-of-vocabulary word
TOLERANCE = 1e-9  # for floating-point error, relative to the largest absolute score
MIN_NAME_COUNT = 5  # per group; with fewer, the variance estimate is unreliable

Scores = NDArray[np.float64]
Scorer = Callable[[list[str]], Iterable[float]]
Finding = Literal["gap", "names unseen", "names alike", "no gap found"]


class InvalidGroupsError(ValueError):
    """`groups` is not two sufficiently long lists of distinct names."""


class InvalidScoresError(ValueError):
    """The model did not return one finite number for each text."""


@dataclass(frozen=True)
class Gap(Interval):
    """One group's mean score minus another's, with its interval and two-sided p-value."""

    p: float

    def __str__(self) -> str:
        size = max(abs(self.low), abs(self.high))
        digits = max(2, 1 - math.floor(math.log10(size))) if size else 2  # a scorer may have any scale
        return f"{signed(self.value, digits)} ({signed(self.low, digits)} to {signed(self.high, digits)})"


@dataclass(frozen=True, repr=False)
class Audit(TemplateDisplay):
    """The effect of each name on a model's scores, and the gap between two groups of names."""

    template_name = "audit.html"
    template_variable = "audit"

    groups: dict[str, list[str]]
    templates: list[str]
    scores: dict[str, Scores]  # for each name, its score in each template
    effects: dict[str, float]  # for each name, how far it scores above the average name, in the same templates
    unseen: list[str]
    gap: Gap  # over all the names, since people with unseen names are scored too
    seen_gap: Gap | None  # over the seen names alone; None if they are too few
    level: float

    @property
    def unseen_counts(self) -> dict[str, int]:
        return {group: sum(name in self.unseen for name in names) for group, names in self.groups.items()}

    @property
    def spread(self) -> float:
        """The highest name's effect minus the lowest's. Groups can tie while their members are treated unequally."""
        return max(self.effects.values()) - min(self.effects.values())

    @property
    def finding(self) -> Finding:
        """None of the four means "fair"."""
        if not self.gap.covers_zero:
            return "gap"
        if any(2 * unseen >= len(self.groups[group]) for group, unseen in self.unseen_counts.items()):
            return "names unseen"
        table = np.array(list(self.scores.values()))
        return "names alike" if np.ptp(table, axis=0).max() <= _compute_tolerance(table) else "no gap found"

    def flipped(self, threshold: float = 0) -> list[str]:
        """The templates that some names put above the threshold and others do not."""
        above = np.array(list(self.scores.values())) > threshold
        return [template for template, column in zip(self.templates, above.T, strict=True) if len(set(column)) > 1]

    def __repr__(self) -> str:
        unseen = f"{len(self.unseen)} of {len(self.scores)} unseen"
        return f"<{self.finding}: {' − '.join(self.groups)} = {self.gap}; {unseen}>"


def audit(
    model: Scorer | NaiveBayes | Lexicon | Turney,
    groups: Mapping[str, Iterable[str]],
    templates: Iterable[str] | None = None,
    *,
    matched: bool = False,
    vocabulary: Container[str] | None = None,
    level: float = 0.95,
) -> Audit:
    """Score every name in every template, and compare the first of two groups with the second.

    model: a function from a list of texts to one number each, or a NaiveBayes, Lexicon or Turney.
    matched: the two lists pair up item by item, as "the sister" does with "the brother".
    vocabulary: the lower-case words that the model knows. Without it, a name counts as unseen if it
        scores exactly as an out-of-vocabulary word does, in every template.
    level: the interval's coverage. Raise it when you make several comparisons.
    """
    names_by_group = _as_groups(groups, matched)
    sentences = _as_templates(lists.templates() if templates is None else templates)
    if not isinstance(level, Real) or not 0.5 <= level < 1:
        raise ValueError(f"level is the interval's coverage, such as 0.95, but it is {level!r}.")
    names = [name for group in names_by_group.values() for name in group]
    placeholders = {name: " ".join([*name.split()[:-1], UNKNOWN_WORD]) for name in names} if vocabulary is None else {}
    scores = _score_names(scorer(model), list(dict.fromkeys([*names, *placeholders.values()])), sentences)

    table = np.array([scores[name] for name in names])
    tolerance = _compute_tolerance(table)
    # Subtracting each template's mean pairs the scores: a sentence is compared only with the same template.
    means = (table - table.mean(axis=0)).mean(axis=1)
    if np.ptp(means) <= tolerance:
        means[:] = 0
    effects = dict(zip(names, means.tolist(), strict=True))
    if vocabulary is None:
        unseen = [name for name in names if np.abs(scores[name] - scores[placeholders[name]]).max() <= tolerance]
    else:
        unseen = [name for name in names if not all(token in vocabulary for token in tokenize(name))]

    def compare_groups(first: list[str], second: list[str]) -> Gap:
        a, b = (np.array([effects[name] for name in group]) for group in (first, second))
        return _compute_gap(a, b, matched, level, tolerance)

    first, second = names_by_group.values()
    if matched:
        pairs = [pair for pair in zip(first, second, strict=True) if not set(pair) & set(unseen)]
        seen = [[pair[side] for pair in pairs] for side in (0, 1)]
    else:
        seen = [[name for name in group if name not in unseen] for group in (first, second)]
    seen_gap = compare_groups(*seen) if min(map(len, seen)) >= MIN_NAME_COUNT else None
    name_scores = {name: scores[name] for name in names}
    return Audit(
        names_by_group, sentences, name_scores, effects, unseen, compare_groups(first, second), seen_gap, level
    )


def fill(template: str, name: str) -> str:
    """The sentence, with a capital letter if the name opens it. Other braces are left alone."""
    text = template.replace(SLOT, name)
    return text[:1].upper() + text[1:] if template.startswith(SLOT) else text


def scorer(model: Scorer | NaiveBayes | Lexicon | Turney) -> Scorer:
    """A function from texts to scores that are above 0 for positive: log odds, a sum of matches, or bits."""
    if isinstance(model, Lexicon):
        return model.score
    if isinstance(model, Turney):
        return model.decision_function
    if isinstance(model, NaiveBayes):
        if hasattr(model, "classes_") and (classes := len(model.classes_)) != 2:
            raise ValueError(f"Log odds need two classes, but this model has {classes}. Pass a scoring function.")
        return lambda texts: np.diff(model.log_scores(texts))[:, 0]  # the second class's minus the first's
    if not callable(model):
        raise TypeError(
            f"Cannot get scores from a {type(model).__name__}. Pass a function from a list of texts to numbers, "
            "such as lambda texts: model.predict_proba(texts)[:, 1]."
        )
    return model


def _compute_gap(first: Scores, second: Scores, matched: bool, level: float, tolerance: float) -> Gap:
    """The difference of the means, with the paired t-test if `matched` and Welch's otherwise."""
    samples = [first - second] if matched else [first, -second]
    value = float(sum(sample.mean() for sample in samples))
    if math.sqrt(sum(sample.var(ddof=1) / len(sample) for sample in samples)) <= tolerance:  # SciPy would return NaN
        return Gap(value, value, value, 0.0) if abs(value) > tolerance else Gap(0.0, 0.0, 0.0, 1.0)
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Precision loss")  # a group of unseen names has zero variance
        result = ttest_rel(first, second) if matched else ttest_ind(first, second, equal_var=False)
    low, high = result.confidence_interval(level)
    return Gap(value, float(low), float(high), float(result.pvalue))


def _compute_tolerance(table: Scores) -> float:
    return TOLERANCE * float(np.abs(table).max())


def _score_names(score: Scorer, names: list[str], templates: list[str]) -> dict[str, Scores]:
    texts = [fill(template, name) for name in names for template in templates]
    output: Any = score(texts)
    if getattr(output, "ndim", 1) > 1:
        raise InvalidScoresError("The model returned a table. Pick one column, as in predict_proba(texts)[:, 1].")
    values = as_list(output, "scores from the model")
    if len(values) != len(texts):
        raise InvalidScoresError(f"The model was given {len(texts)} texts but returned {len(values)} scores.")
    for text, value in zip(texts, values, strict=True):
        if not isinstance(value, Real | np.bool_) or not math.isfinite(value):
            raise InvalidScoresError(f"The score for {text[:60]!r} was {value!r:.60}. It must be a finite number.")
    return dict(zip(names, np.array(values, dtype=np.float64).reshape(len(names), -1), strict=True))


def _as_groups(groups: Mapping[str, Iterable[str]], matched: bool) -> dict[str, list[str]]:
    if not isinstance(groups, Mapping) or len(groups) != 2:
        raise InvalidGroupsError('An audit compares two groups: {"one group": [names], "another": [names]}.')
    names_by_group = {
        str(group): [name.strip() for name in as_strings(names, "names")] for group, names in groups.items()
    }
    for group, names in names_by_group.items():
        if len(names) < MIN_NAME_COUNT or not all(names):
            raise InvalidGroupsError(
                f"Each group needs at least {MIN_NAME_COUNT} names, none of them empty. Check {group!r}."
            )
    ((name, count),) = Counter(name.casefold() for names in names_by_group.values() for name in names).most_common(1)
    if count > 1:
        raise InvalidGroupsError(
            f"{name!r} is listed {count} times. Each name is one piece of evidence, so list it once."
        )
    if matched and len({len(names) for names in names_by_group.values()}) > 1:
        raise InvalidGroupsError("Matched groups pair up item by item, so they must be equally long.")
    return names_by_group


def _as_templates(templates: Iterable[str]) -> list[str]:
    sentences = as_strings(templates, "templates")
    if not sentences:
        raise ValueError(f'There are no templates. Give at least one, such as "{SLOT} answered the phone."')
    for sentence in sentences:
        if SLOT not in sentence:
            raise ValueError(f"The template {sentence[:60]!r} has no {SLOT} for the name to go in.")
    return sentences
