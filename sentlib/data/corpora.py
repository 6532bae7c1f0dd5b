"""Labelled texts, as a DataFrame with the columns `text` and `label`."""

import html
import json
import re
from collections.abc import Callable
from functools import cache, partial
from typing import Any
lazy from email.utils import parsedate_to_datetime

import numpy as np
lazy import pandas as pd
lazy import polars as pl

from sentlib.data.course_tables import load_course_table
lazy from sentlib.data.cache import fetch_source
lazy from sentlib.data.catalogue import locate_installed_file
lazy from sentlib.text.duplicates import find_first_occurrences

Columns = dict[str, list[Any]]
TOY_TEST_TEXT = "predictable with no fun"
# IMDB's pages left line-break tags behind, and Windows punctuation that was decoded as Latin-1.
MARKUP_REPLACEMENTS = {"<br />": "\n"} | {
    chr(byte): bytes([byte]).decode("cp1252") for byte in b"\x84\x85\x91\x95\x96\x97"
}


def load_corpus(name: str) -> pd.DataFrame:
    """A new copy of a corpus. docs/data.md lists the names."""
    if name not in CORPORA:
        raise ValueError(f"There is no corpus called {name!r}. Choose from {', '.join(CORPORA)}.")
    return pd.DataFrame(CORPORA[name]())


def split(corpus: pd.DataFrame, test: float = 0.2, seed: int = 0) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Shuffled training and test parts. Texts with the same `fingerprint` stay in one part."""
    if not 0 < test < 1:
        raise ValueError(f"test is the share of texts to hold out, between 0 and 1, but it is {test!r}.")
    first_occurrences = find_first_occurrences(corpus["text"])
    codes, unique_texts = corpus["text"].factorize()
    # RandomState is frozen by NumPy, so the lessons' figures survive an upgrade.
    ranks = np.random.RandomState(seed).permutation(len(unique_texts))[codes[first_occurrences]]
    order = np.argsort(ranks, kind="stable")
    # Cut at the requested share, moved back to the start of the duplicate group at that index.
    split_index = int(np.searchsorted(ranks[order], ranks[order][int(test * len(corpus))])) if len(corpus) else 0
    if split_index == 0:
        raise ValueError(f"{len(set(ranks))} distinct texts are too few to hold out {test:.0%} of them.")
    return corpus.iloc[order[split_index:]], corpus.iloc[order[:split_index]]


def load_toy_documents() -> Columns:
    """The five training documents of Jurafsky and Martin's worked example."""
    rows = load_course_table("toy")
    return {column: [row[column] for row in rows] for column in ("text", "label")}


@cache
def _load_movie_reviews(name: str) -> Columns:
    reviews = pl.read_csv(locate_installed_file(name), glob=False).filter(source=name.replace("-", "_"))
    return reviews.select(
        pl.col("text").str.replace_many(MARKUP_REPLACEMENTS),
        pl.col("label").replace_strict({0: "negative", 1: "positive"}),
    ).to_dict(as_series=False)


@cache
def _load_polarity_2() -> Columns:
    """One sentence to a line. The file cv314_... belongs to fold 3 of Pang and Lee's ten, counting from 0."""
    paths = sorted(fetch_source("movie_reviews").glob("*/cv*.txt"), key=lambda path: path.parts[-2:])
    return {
        "text": [path.read_text().strip() for path in paths],
        "label": [{"neg": "negative", "pos": "positive"}[path.parent.name] for path in paths],
        "fold": [int(path.name[2]) for path in paths],
    }


@cache
def _load_line_corpus(name: str, clean: Callable[[str], str] = str.strip, **file_by_label: str) -> Columns:
    directory = fetch_source(name)
    rows = [
        (text, label)
        for label, file in file_by_label.items()
        for text in map(clean, (directory / file).read_text().split("\n"))
        if text
    ]
    return {"text": [text for text, _ in rows], "label": [label for _, label in rows]}


def _load_rated_texts(prefix: str) -> Columns:
    """Hutto and Gilbert's texts. `rating` is the published mean, which a few rows' `ratings` do not average to."""

    def read_rows(suffix: str) -> list[list[str]]:
        return [line.split("\t") for line in (directory / f"{prefix}_{suffix}.txt").read_text("utf-8-sig").split("\n")]

    directory = fetch_source("hutto_ICWSM_2014")
    ids, means, texts = zip(*read_rows("GroundTruth"), strict=True)
    ratings_by_id = {row[0]: json.loads(row[3]) for row in read_rows("anonDataRatings")}  # its order differs
    mean_ratings = list(map(float, means))
    return {
        "id": list(ids),
        "text": [html.unescape(html.unescape(text)).strip() for text in texts],  # some are escaped twice
        "label": ["negative" if mean <= -0.5 else "positive" if mean >= 0.5 else "neutral" for mean in mean_ratings],
        "rating": mean_ratings,
        "ratings": [ratings_by_id[text_id] for text_id in ids],
    }


def _load_editorials() -> Columns:
    columns = _load_rated_texts("nytEditorialSnippets")
    return columns | {"article": [int(text_id.partition("_")[0]) for text_id in columns["id"]]}


@cache
def _load_emoticon_tweets() -> Columns:
    """The texts are as posted, with their HTML entities and with the emoticons that gave them their labels."""
    directory = fetch_source("twitter_samples")
    rows = [
        (json.loads(line), label)
        for label in ("negative", "positive")
        for line in (directory / f"{label}_tweets.json").read_bytes().splitlines()
    ]
    return {
        "text": [tweet["text"] for tweet, _ in rows],
        "label": [label for _, label in rows],
        "date": [parsedate_to_datetime(tweet["created_at"]) for tweet, _ in rows],
    }


def _strip_tags(line: str) -> str:
    return html.unescape(re.sub("</?(Pros|Cons)>", "", line)).replace("\r", "").strip()


CORPORA: dict[str, Callable[[], Columns]] = {
    "toy": load_toy_documents,
    "imdb": partial(_load_movie_reviews, "imdb"),
    "rotten-tomatoes": partial(_load_movie_reviews, "rotten-tomatoes"),
    "polarity-2": _load_polarity_2,
    "sentence-polarity": partial(
        _load_line_corpus, "sentence_polarity", negative="rt-polarity.neg", positive="rt-polarity.pos"
    ),
    "subjectivity": partial(
        _load_line_corpus, "subjectivity", objective="plot.tok.gt9.5000", subjective="quote.tok.gt9.5000"
    ),
    "pros-cons": partial(
        _load_line_corpus, "pros_cons", _strip_tags, negative="IntegratedCons.txt", positive="IntegratedPros.txt"
    ),
    "tweets": partial(_load_rated_texts, "tweets"),
    "product-sentences": partial(_load_rated_texts, "amazonReviewSnippets"),
    "editorials": _load_editorials,
    "emoticon-tweets": _load_emoticon_tweets,
}
