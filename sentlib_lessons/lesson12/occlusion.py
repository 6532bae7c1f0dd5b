"""Explain any two-class model from outside: leave out each word in turn, and see how far the odds move."""

import sys
from collections.abc import Generator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from sentlib.models.polarity import CLASSES, get_polarity


class OcclusionResult(NamedTuple):
    label: str | None
    probabilities: dict[str, float]
    # Each word, and the log odds of positive with it minus those without it. Empty in an incomplete result.
    contributions: list[tuple[str, float]]


def occlude_words(model: Any, text: str) -> OcclusionResult:
    """`model.predict_proba` must give the columns negative and positive. Words are split at spaces."""
    *_, result = occlude_incrementally(model, text, batch_size=sys.maxsize)
    return result


def occlude_incrementally(model: Any, text: str, batch_size: int) -> Generator[OcclusionResult]:
    """Yield the verdict with no contributions before each batch of `batch_size` words, and then the complete result."""
    probabilities = model.predict_proba([text])
    [full_log_odds] = _compute_log_odds(probabilities)
    verdict = OcclusionResult(
        get_polarity(full_log_odds), dict(zip(CLASSES, probabilities[0].tolist(), strict=True)), []
    )
    words = text.split()
    occluded_texts = [" ".join(words[:i] + words[i + 1 :]) for i in range(len(words))]
    contributions = []
    for start in range(0, len(words), batch_size):
        yield verdict
        probabilities = model.predict_proba(occluded_texts[start : start + batch_size])
        contributions += [full_log_odds - log_odds for log_odds in _compute_log_odds(probabilities)]
    yield verdict._replace(contributions=list(zip(words, contributions, strict=True)))


def _compute_log_odds(probabilities: NDArray[np.float64]) -> list[float]:
    negative, positive = np.log(probabilities.clip(min=np.finfo(float).tiny)).T
    return (positive - negative).tolist()
