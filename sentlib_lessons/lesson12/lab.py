"""Naive Bayes and a transformer read the same sentence."""

from collections.abc import Callable
from functools import partial
from types import SimpleNamespace
from typing import Any

from sentlib.labs.background import BackgroundLab
from sentlib.labs.controls import create_text_box
from sentlib.labs.lab import Challenge, NoResultError
from sentlib.labs.meaning import create_meaning_dropdown
from sentlib.models.log_odds import load_imdb_model
from sentlib.models.naive_bayes import NaiveBayes
from sentlib.models.polarity import CLASSES
from sentlib.models.transformer import Transformer
from sentlib_lessons.lesson12.occlusion import OcclusionResult, occlude_incrementally, occlude_words

EXAMPLE = "The acting is good but the plot is dull."
MAX_WORD_COUNT, MAX_CHARACTER_COUNT = 40, 300  # the transformer reads the sentence once more for each word
MIN_WORD_COUNT = 5  # so that a half-typed sentence does not win a challenge
OCCLUSION_BATCH_SIZE = 4  # the next verdict waits for the current batch, and smaller batches are less efficient


def transformer(bayes: NaiveBayes | None = None) -> BackgroundLab:
    """Compare DistilBERT with a fitted Naive Bayes: by default, binary with NOT_, on 20,000 IMDB reviews."""
    if bayes is not None and list(getattr(bayes, "classes_", ())) != ["negative", "positive"]:
        raise ValueError(f'bayes must be fitted to the labels "negative" and "positive", but it is {bayes!r}.')
    compute_in_background = partial(occlude_incrementally, Transformer(), batch_size=OCCLUSION_BATCH_SIZE)
    sentence_box = create_text_box("Your sentence", EXAMPLE, rows=3)
    sections = {"Your sentence": {"sentence": sentence_box, "meant": create_meaning_dropdown(sentence_box)}}
    return BackgroundLab(
        title="Transformer",
        sections=sections,
        compute_in_background=compute_in_background,
        compute=partial(_compare_models, load_imdb_model(binary=True, negation=True) if bayes is None else bayes),
        template="lesson12/lab.html",
        challenges=CHALLENGES,
    )


def _compare_models(
    model: NaiveBayes, request_result: Callable[[str], OcclusionResult | None], sentence: str, **_: Any
) -> dict[str, Any]:
    words = sentence.split()
    if not words:
        raise NoResultError("No sentence yet", "Write one, and both models will read it.")
    if len(words) > MAX_WORD_COUNT or len(sentence) > MAX_CHARACTER_COUNT:
        raise NoResultError(
            "Too long for this lab", f"Keep to {MAX_WORD_COUNT} words and {MAX_CHARACTER_COUNT} characters."
        )
    bayes, bert = occlude_words(model, sentence), request_result(" ".join(words))
    is_eligible = bert is not None and len(words) >= MIN_WORD_COUNT and sentence != EXAMPLE
    return {"bayes": bayes, "bert": bert, "is_eligible": is_eligible}


def _is_confident_about_neutral(lab: SimpleNamespace) -> bool:
    return lab.is_eligible and lab.meant == "neutral" and max(lab.bert.probabilities.values()) > 0.95


CHALLENGES = (
    Challenge(
        "Context wins",
        "In five words or more, give an opinion that only the transformer gets right. Then choose what you mean.",
        "Compare the two sets of bars. The transformer lets one word change what another is worth.",
        lambda lab: lab.is_eligible and lab.bert.label == lab.meant != lab.bayes.label,
    ),
    Challenge(
        "Fool them both",
        "In five words or more, give an opinion that both get backwards.",
        "Reading words in context is not the same as knowing what people want from the world.",
        lambda lab: (
            lab.is_eligible and lab.bert.label == lab.bayes.label and {lab.meant, lab.bert.label} == set(CLASSES)
        ),
    ),
    Challenge(
        "Sure of nothing",
        "In five words or more, state a fact that makes the transformer over 95% sure. Then choose `no opinion`.",
        "It was taught two answers, so it gives one of them. Its confidence is no sign that there is an opinion.",
        _is_confident_about_neutral,
    ),
)
