"""Each bulk feature on ten times the input, beside its own 1x: python -m benchmarks.scaling [WORD ...]

Every run has a fresh process, warmed up on a tenth of the 1x input so that imports do not inflate the 1x time.
"""

import argparse
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path

lazy import pandas as pd

from benchmarks.inputs import Corpus, load_stored_corpus, repeat_corpus, store_corpus
from benchmarks.timing import Cost, format_target, measure_cost, run_in_new_process
lazy from sentlib import (
    NaiveBayes,
    Turney,
    estimate_prevalence,
    load_corpus,
    load_lexicon,
    read_reviews,
    split,
    write_report,
)
lazy from sentlib.data.pretrained import find_missing_packages
lazy from sentlib.data.reviews import open_reviews
lazy from sentlib.models.comparison import compare
lazy from sentlib.models.embeddings import embed_texts
lazy from sentlib.models.evaluation import make_folds
lazy from sentlib.models.experiment import Experiment
lazy from sentlib.models.opinions.extractor import OpinionExtractor
lazy from sentlib.models.predictions import export_predictions
lazy from sentlib.models.themes import find_themes
lazy from sentlib.models.transformer import Transformer
lazy from sentlib.text.features import Features
lazy from sentlib.text.tokens import MIN_BATCH_CHARACTER_COUNT

SCALE, MAX_GROWTH_FACTOR = 10, 12
Task = Callable[[], object]
Setup = Callable[[list[str], list[str], Path], Task]  # from texts, labels and an unused path to the task to time


@dataclass(frozen=True)
class Feature:
    setup: Setup
    corpus_name: str
    text_count: int  # at 1x
    is_neural: bool = False


def create_fit_setup(**settings: object) -> Setup:
    return lambda texts, labels, _: partial(NaiveBayes().set_params(**settings).fit, texts, labels)


def fit_small_model(texts: list[str], labels: list[str]) -> NaiveBayes:
    return NaiveBayes().fit(texts[:250] + texts[-250:], labels[:250] + labels[-250:])


def prepare_prediction(texts: list[str], labels: list[str], _: Path) -> Task:
    return partial(fit_small_model(texts, labels).predict, texts)


def prepare_cross_validation(texts: list[str], labels: list[str], _: Path) -> Task:
    return lambda: Experiment(texts, labels, make_folds(labels)).run(Features(binary=True))


def prepare_read(texts: list[str], labels: list[str], file: Path) -> Task:
    pd.DataFrame({"text": texts, "label": labels}).to_csv(file, index=False)
    return partial(read_reviews, file)


def prepare_export(texts: list[str], labels: list[str], file: Path) -> Task:
    """The file has labels, so the time includes the calibration of the `confidence` column."""
    prepare_read(texts, labels, file)
    return partial(export_predictions, open_reviews(file), fit_small_model(texts, labels), file)


def prepare_report(texts: list[str], labels: list[str], file: Path) -> Task:
    dates = pd.date_range("2025-01-01", "2025-12-31", periods=len(texts)).date
    pd.DataFrame({"date": dates, "text": texts}).to_csv(file, index=False)
    return partial(write_report, file, file.with_suffix(".html"), use_embeddings=False)


def prepare_prevalence(texts: list[str], labels: list[str], _: Path) -> Task:
    """One text in ten has a label."""
    sample_labels = [None if index % 10 else label for index, label in enumerate(labels)]
    return partial(estimate_prevalence, texts, sample_labels, use_embeddings=False)


def prepare_comparison(texts: list[str], labels: list[str], _: Path) -> Task:
    return partial(compare, pd.DataFrame({"text": texts, "label": labels}), use_embeddings=False)


def prepare_split(texts: list[str], labels: list[str], _: Path) -> Task:
    return partial(split, pd.DataFrame({"text": texts, "label": labels}))


FEATURES = {
    "fit": Feature(create_fit_setup(), "imdb", 8000),
    "fit, binary with NOT_": Feature(create_fit_setup(binary=True, negation=True), "imdb", 6000),
    "fit, bigrams": Feature(create_fit_setup(ngrams=2), "imdb", 4000),
    "predict": Feature(prepare_prediction, "imdb", 8000),
    "lexicon score": Feature(lambda texts, *_: partial(load_lexicon("vader").score, texts), "imdb", 6000),
    "lexicon count": Feature(lambda texts, *_: partial(load_lexicon("nrc").count, texts), "imdb", 6000),
    "split": Feature(prepare_split, "imdb", 6000),
    "Turney fit and predict": Feature(lambda texts, *_: lambda: Turney().fit(texts).predict(texts[::5]), "imdb", 2000),
    "ten folds": Feature(prepare_cross_validation, "polarity-2", 1000),
    "opinion extraction": Feature(lambda texts, *_: partial(OpinionExtractor().fit, texts), "pros-cons", 3000),
    "read_reviews": Feature(prepare_read, "imdb", 5000),
    "export, calibrated": Feature(prepare_export, "imdb", 2000),
    "write_report": Feature(prepare_report, "pros-cons", 3000),
    "estimate_prevalence": Feature(prepare_prevalence, "pros-cons", 3000),
    "find_themes": Feature(lambda texts, *_: partial(find_themes, texts), "pros-cons", 3000),
    "compare": Feature(prepare_comparison, "pros-cons", 1000),
    "embed_texts": Feature(lambda texts, *_: partial(embed_texts, texts), "pros-cons", 150, is_neural=True),
    "Transformer.predict": Feature(
        lambda texts, *_: partial(Transformer().predict, texts), "pros-cons", 60, is_neural=True
    ),
}


@cache
def load_shuffled_corpus(name: str) -> pd.DataFrame:
    return load_corpus(name).drop_duplicates("text").sample(frac=1, random_state=0)


def create_corpus(feature: Feature, scale: int) -> Corpus:
    """`scale` times the feature's texts: distinct ones if its corpus has enough, or else modified copies."""
    reviews = load_shuffled_corpus(feature.corpus_name)
    copy_count = 1 if len(reviews) >= SCALE * feature.text_count else scale
    reviews = reviews.head(feature.text_count * scale // copy_count)
    return repeat_corpus((reviews.text.tolist(), reviews.label.tolist()), copy_count)


def measure_feature(name: str, path: Path) -> Cost:
    feature, (texts, labels) = FEATURES[name], load_stored_corpus(path)
    NaiveBayes().fit(["a " * MIN_BATCH_CHARACTER_COUNT, "b"], [0, 1])  # imports the batch tokenizer
    warm_up_count = feature.text_count // SCALE  # more would fill caches and free memory that the 1x run then reuses
    warm_up_texts = [f"{text} ." for text in texts[:warm_up_count]]  # modified, since `embed_texts` caches by text
    with tempfile.TemporaryDirectory() as directory:
        feature.setup(warm_up_texts, labels[:warm_up_count], Path(directory, "warm.csv"))()
        task = feature.setup(texts, labels, Path(directory, "reviews.csv"))
        with measure_cost() as cost:
            task()
    return cost


def report_growth(name: str, path: Path) -> None:
    """Print the cost of a feature, and its growth. `path` is a temporary file for the input."""
    feature = FEATURES[name]
    if feature.is_neural and find_missing_packages():
        print(f"{name:<24} skipped: the neural extra is not installed")
        return
    base_cost, scaled_cost = (
        run_in_new_process(measure_feature, name, store_corpus(create_corpus(feature, scale), path))
        for scale in (1, SCALE)
    )
    time_ratio = scaled_cost.seconds / base_cost.seconds
    memory_ratio = scaled_cost.megabytes / max(base_cost.megabytes, 1)
    print(
        f"{name:<24} {feature.text_count:6,} texts {base_cost.seconds:6.2f} s {base_cost.megabytes:5.0f} MB   "
        f"ten times: {time_ratio:4.1f} x the time, {memory_ratio:4.1f} x the memory   "
        f"target {MAX_GROWTH_FACTOR} x: {format_target(max(time_ratio, memory_ratio) <= MAX_GROWTH_FACTOR)}",
        flush=True,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("words", nargs="*", default=[""], help="only the features with one of these in their name")
    words = parser.parse_args().words
    with tempfile.TemporaryDirectory() as directory:
        for name in FEATURES:
            if any(word in name for word in words):
                report_growth(name, Path(directory, "corpus.pickle"))


if __name__ == "__main__":
    main()
