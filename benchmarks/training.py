"""NaiveBayes beside CountVectorizer + MultinomialNB, from raw text: python -m benchmarks.training [SETTING ...]

The target is 5 times faster, or 10 with bigrams. On a small input it is to be no slower.
"""

import argparse
import statistics
import tempfile
from importlib import import_module
from pathlib import Path
from typing import Any

from sklearn.feature_extraction.text import CountVectorizer
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import make_pipeline

from benchmarks.inputs import INPUTS, Corpus, load_columns, load_stored_corpus, repeat_corpus, store_corpus
from benchmarks.timing import (
    compare_times,
    format_target,
    measure_cost,
    measure_medians,
    report_ratio,
    run_in_new_process,
)
from sentlib import NaiveBayes

SETTINGS: dict[str, dict[str, Any]] = {
    "unigrams": {},
    "binary": {"binary": True},
    "NOT_": {"negation": True},
    "bigrams": {"ngrams": 2},
    "all": {"binary": True, "negation": True, "ngrams": 2},
}
MAX_SMALL_TEXT_COUNT = 200


def create_peer(binary: bool = False, ngrams: int = 1, negation: bool = False) -> Any:
    """scikit-learn has no NOT_ marking, so there it does less work than ours."""
    return make_pipeline(CountVectorizer(binary=binary, ngram_range=(1, ngrams)), MultinomialNB())


def compare_speed(name: str, reviews: Corpus, setting: str, round_count: int = 3) -> None:
    texts, labels = reviews
    ours, peer = NaiveBayes(**SETTINGS[setting]), create_peer(**SETTINGS[setting])
    target = 10 if ours.ngrams > 1 else 5
    if len(texts) <= MAX_SMALL_TEXT_COUNT:
        target, round_count = 1, 50  # each round takes milliseconds
    our_fit, peer_fit = measure_medians(
        lambda: ours.fit(texts, labels), lambda: peer.fit(texts, labels), round_count=round_count
    )
    our_predict, peer_predict = measure_medians(
        lambda: ours.predict(texts), lambda: peer.predict(texts), round_count=round_count
    )
    report_ratio(f"{name}, {setting}: fit", our_fit, peer_fit, target)
    report_ratio(f"{name}, {setting}: predict", our_predict, peer_predict, target)
    if name == "IMDB":
        single_text = ["not a warm or funny film"]
        compare_times(
            f"{name}, {setting}: predict one sentence",
            lambda: ours.predict(single_text),
            lambda: peer.predict(single_text),
            300,
            1,
        )


def measure_peak_megabytes(model: Any, path: Path) -> float:
    import_module("polars")  # scikit-learn is loaded already, so neither measurement includes an import
    texts, labels = load_stored_corpus(path)
    with measure_cost() as cost:
        model.fit(texts, labels)
    return cost.megabytes


def compare_memory(settings: list[str]) -> None:
    with tempfile.TemporaryDirectory() as directory:
        path = store_corpus(load_columns("imdb"), Path(directory, "imdb"))
        for setting in settings:
            options = SETTINGS[setting]
            ours = statistics.median(
                run_in_new_process(measure_peak_megabytes, NaiveBayes(**options), path) for _ in range(3)
            )
            peer = run_in_new_process(measure_peak_megabytes, create_peer(**options), path)
            title = f"IMDB, {setting}: peak memory of fit"
            print(
                f"{title:<52} ours {ours:7.0f} MB   peer {peer:7.0f} MB   target no more: {format_target(ours <= peer)}"
            )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("settings", nargs="*", default=list(SETTINGS), help=", ".join(SETTINGS))
    parser.add_argument("--input", choices=INPUTS, help="time only this corpus")
    arguments = parser.parse_args()
    settings = arguments.settings
    for name in [arguments.input] if arguments.input else INPUTS:
        reviews = INPUTS[name]()
        for setting in settings:
            compare_speed(name, reviews, setting)
    if arguments.input:
        return
    if "unigrams" in settings:
        compare_speed("ten times IMDB", repeat_corpus(load_columns("imdb"), 10), "unigrams", round_count=1)
    compare_memory(settings)


if __name__ == "__main__":
    main()
