"""Turney's method: unsupervised classification by the mean PMI of a review's phrases with seed words.

A hit is a document. Distance runs from the phrase's nearer end, and skips punctuation. The defaults won among 48
settings on 4,000 IMDB training reviews, with hits from the other 16,000: `python -m benchmarks.turney settings` repeats
that search.
"""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from sentlib.models.estimator import Classifier, get_polarity_classes
from sentlib.models.pmi import is_scored, polarity
from sentlib.models.polarity import TOLERANCE, get_polarity
from sentlib.text.arrays import IntArray
from sentlib.text.index import get_shared_index, normalize_words, validate_window
from sentlib.text.phrases import Phrase
from sentlib.text.tag_patterns import LONE_ADJECTIVE, TWO_WORDS, deduplicate_phrases
from sentlib.text.tokens import tokenize_all
from sentlib.text.validation import as_strings, check_integer, check_positive, check_string
from sentlib.views.display import TemplateDisplay
from sentlib.views.numbers import signed
from sentlib.views.progress import run_with_progress

NO_VERDICT = "no verdict"
PUBLISHED: dict[str, Any] = {
    "positive": "excellent",
    "negative": "poor",
    "window": 10,
    "smoothing": 0.01,
    "min_hits": 4,
    "adjectives": False,
}


class Evidence(NamedTuple):
    """A phrase of a review, how often the review uses it, and its hit counts and polarity."""

    phrase: str
    times: int
    near_positive: int
    near_negative: int
    polarity: float | None  # None if it is skipped

    @property
    def label(self) -> str | None:
        return get_polarity(self.polarity)


@dataclass(frozen=True, repr=False)
class Orientation(TemplateDisplay):
    """The phrases and hit counts of one prediction."""

    template_name = "orientation.html"
    template_variable = "why"

    phrases: list[Evidence]  # in reading order
    seed_hits: dict[str, int]
    min_hits: int

    @property
    def scored(self) -> list[Evidence]:
        return [evidence for evidence in self.phrases if evidence.polarity is not None]

    @property
    def polarity(self) -> float | None:
        """The mean over the phrases that were scored, repeats included. None if there are none."""
        polarities = [
            evidence.polarity
            for evidence in self.phrases
            if evidence.polarity is not None
            for _ in range(evidence.times)
        ]
        return math.fsum(polarities) / len(polarities) if polarities else None

    @property
    def label(self) -> str | None:
        """None if there is no verdict, and then `reason` says why."""
        return get_polarity(self.polarity)

    @property
    def reason(self) -> str:
        if not self.phrases:
            return "No phrase fits a pattern."
        if not self.scored:
            return "Every phrase was skipped, because it is too seldom near a seed word."
        return "" if self.label else "The phrases cancel out."

    def __repr__(self) -> str:
        if self.polarity is None or self.label is None:
            return f"<No verdict: {self.reason}>"
        return f"<{self.label}: mean polarity {signed(self.polarity)}>"


@dataclass(eq=False)
class Turney(Classifier):
    """A classifier that averages its phrases' PMI with positive seed words minus their PMI with negative ones.

    positive, negative: the seed words, as a string or a list. A hit for any of them is a hit for their side.
    window: how many words away still counts as near. None means anywhere in the document.
    smoothing: what is added to both NEAR counts; above 0.
    min_hits: a phrase is skipped if both of its NEAR counts are below this.
    adjectives: also score every adjective on its own.

    The defaults suit film reviews. `Turney.published()` is the method of the 2002 paper.
    Only the index is learned, so settings may be changed after `fit`.

    After `fit`, `classes_` holds the negative and the positive class, and `no_verdict_` is what `predict` returns for
    a text with no evidence. It has the type of the classes, because scikit-learn's metrics reject None: "no verdict"
    for strings, and for numbers -1, or 0 if -1 is a class.
    """

    positive: str | Sequence[str] = "excellent wonderful superb brilliant amazing perfect great"
    negative: str | Sequence[str] = "poor awful terrible horrible worst bad boring"
    window: int | None = None
    smoothing: float = 1
    min_hits: int = 1
    adjectives: bool = True

    @classmethod
    def published(cls, **changes: Any) -> Self:
        """The settings of Turney 2002, except for any that are given."""
        return cls(**(PUBLISHED | changes))

    def fit(self, X: Iterable[str], y: Iterable[Any] | None = None) -> Self:
        """Index the texts `X`, and return the model. `y` only names the two classes, such as 0 and 1."""
        self._check_settings()
        texts = tuple(as_strings(X))
        classes = get_polarity_classes(y, len(texts))
        self.index_ = run_with_progress(partial(get_shared_index, texts), "Indexing")
        self.classes_ = classes
        self.no_verdict_ = NO_VERDICT if classes.dtype == object else next(n for n in (-1, 0, 1) if n not in classes)
        return self

    def polarity(self, texts: Iterable[str]) -> NDArray[np.float64]:
        """The mean polarity of each text's phrases, in bits. NaN where no phrase could be scored."""
        seeds, texts = self._get_seeds(), as_strings(texts)
        score = partial(self._compute_polarity, texts, seeds)
        return run_with_progress(score, "Scoring phrases") if len(texts) > 1 else score()  # one text needs no thread

    def _compute_polarity(self, texts: list[str], seeds: dict[str, Phrase]) -> NDArray[np.float64]:
        phrases, phrase_indices, text_indices = self._extract_phrases(texts)
        polarities = self._score_phrases(phrases, seeds)[2][phrase_indices]
        scored = ~np.isnan(polarities)
        totals = np.bincount(text_indices[scored], polarities[scored], minlength=len(texts))
        counts = np.bincount(text_indices[scored], minlength=len(texts))
        return np.divide(totals, counts, out=np.full(len(texts), np.nan), where=counts > 0)

    def decision_function(self, X: Iterable[str]) -> NDArray[np.float64]:
        """`polarity`, but exactly 0 for a text with no verdict."""
        polarities = self.polarity(X)
        return np.where(np.abs(polarities) >= TOLERANCE, polarities, 0)

    def predict(self, X: Iterable[str]) -> NDArray[Any]:
        """The class given by the sign of the mean polarity, or `no_verdict_` if no phrase is scored or they cancel."""
        signs = np.sign(self.decision_function(X)).astype(int)
        negative, positive = self.classes_.tolist()
        labels = np.array([negative, self.no_verdict_, positive], dtype=object if isinstance(negative, str) else None)
        return labels[signs + 1]

    def explain(self, text: str) -> Orientation:
        """The phrases and hit counts behind one prediction."""
        check_string("explain", text)
        seeds = self._get_seeds()
        phrases, phrase_indices, _ = self._extract_phrases([text])
        columns = [column.tolist() for column in (np.bincount(phrase_indices), *self._score_phrases(phrases, seeds))]
        evidence = [
            Evidence(" ".join(phrase), times, near_positive, near_negative, None if math.isnan(bits) else bits)
            for phrase, times, near_positive, near_negative, bits in zip(phrases, *columns, strict=True)
        ]
        seed_hits = {side: self.index_.count_hits_any(words) for side, words in seeds.items()}
        return Orientation(evidence, seed_hits, self.min_hits)

    def _extract_phrases(self, texts: list[str]) -> tuple[list[Phrase], IntArray, IntArray]:
        return deduplicate_phrases(tokenize_all(texts), (*TWO_WORDS, LONE_ADJECTIVE) if self.adjectives else TWO_WORDS)

    def _score_phrases(
        self, phrases: list[Phrase], seeds: dict[str, Phrase]
    ) -> tuple[IntArray, IntArray, NDArray[np.float64]]:
        """Each phrase's hits near the positive seeds and near the negative ones, and its polarity or NaN."""
        positive, negative = map(self.index_.count_hits_any, seeds.values())
        near_positive, near_negative = self.index_.count_hits_near(phrases, list(seeds.values()), self.window)
        bits = polarity(near_positive, near_negative, positive, negative, self.smoothing)
        bits[~is_scored(near_positive, near_negative, self.min_hits)] = np.nan
        return near_positive, near_negative, bits

    def _get_seeds(self) -> dict[str, Phrase]:
        self._check_fitted()
        seeds = self._check_settings()
        for side, words in seeds.items():
            if not self.index_.count_hits_any(words):
                raise SeedError(f"No indexed document contains a {side} seed word. Try a commoner word.")
        return seeds

    def _check_settings(self) -> dict[str, Phrase]:
        validate_window(self.window)
        check_positive("smoothing", self.smoothing)
        check_integer("min_hits", self.min_hits)
        seeds = {side: normalize_words(getattr(self, side), side) for side in ("positive", "negative")}
        for side, words in seeds.items():
            if not words:
                raise SeedError(f"There is no {side} seed word. Each side needs at least one.")
        return seeds


class SeedError(ValueError):
    """The seed words of one polarity are missing, unknown or shared with the other polarity."""
