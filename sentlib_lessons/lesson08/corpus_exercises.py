"""Lesson 8's exercises on real data: a pipeline that beats Naive Bayes, and a fitted pipeline's strongest weights."""

from collections.abc import Sequence
from functools import cache
from typing import Any

lazy import numpy as np
lazy import pandas as pd
lazy from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer
lazy from sklearn.linear_model import LogisticRegression
lazy from sklearn.naive_bayes import MultinomialNB
lazy from sklearn.pipeline import Pipeline, make_pipeline

from sentlib.data.corpora import load_corpus, split
from sentlib.practice.exercise import Function, Mistake
from sentlib.practice.measured import Classification


@cache
def load_reviews() -> tuple[pd.DataFrame, pd.DataFrame]:
    train, test = split(load_corpus("imdb"))
    return train.head(2000), test.head(3000)


def predict_with_baseline(train: pd.DataFrame, texts: Sequence[str]) -> Any:
    return make_pipeline(CountVectorizer(), MultinomialNB()).fit(train.text, train.label).predict(texts)


@cache
def load_pipeline_cases() -> dict[str, tuple[Pipeline, int]]:
    snippets = split(load_corpus("rotten-tomatoes"))[0]
    cases = {}
    for row_count, word_count in [(1000, 3), (2000, 8)]:
        pipeline = Pipeline([("vectorize", TfidfVectorizer(min_df=2)), ("classify", LogisticRegression())])
        pipeline.fit(snippets.text.head(row_count), snippets.label.head(row_count))
        cases[f"a pipeline fitted to {row_count:,} snippets, with `count={word_count}`"] = (pipeline, word_count)
    return cases


def rank_words(pipeline: Pipeline) -> list[str]:
    """The vocabulary, in ascending order of weight."""
    return list(pipeline["vectorize"].get_feature_names_out()[np.argsort(pipeline["classify"].coef_[0])])


def index_vocabulary_keys(pipeline: Pipeline, count: int) -> list[str]:
    words = list(pipeline["vectorize"].vocabulary_)
    return [words[column] for column in np.argsort(pipeline["classify"].coef_[0])[:count]]


CORPUS_EXERCISES = (
    Classification(
        name="classify_reviews",
        title="Beat the baseline",
        load_data=load_reviews,
        metric="accuracy",
        thresholds={"pass": 0.84},
        ceiling=0.93,
        credit="IMDB reviews, collected by Maas and others (2011)",
        hints=[
            "In the lesson, both the features and the classifier mattered. Start from `TfidfVectorizer`.",
            "Try presence with `binary=True`, and let `GridSearchCV` choose logistic regression's `alpha`.",
        ],
        explanation="TF-IDF with a tuned linear classifier is the baseline that any larger model has to beat.",
        mistakes=[
            Mistake(
                "The baseline itself",
                "That is Naive Bayes on counts. Change the features, the classifier or both.",
                predict_with_baseline,
            ),
            Mistake(
                "Default settings",
                "That is the right kind of model, with its default settings. Tune `alpha`, or try `binary=True`.",
                lambda train, texts: (
                    make_pipeline(TfidfVectorizer(), LogisticRegression()).fit(train.text, train.label).predict(texts)
                ),
            ),
            Mistake(
                "Predicts the training texts",
                "Fit on `train`, then predict `texts`.",
                lambda train, texts: predict_with_baseline(train, train.text),
            ),
        ],
    ),
    Function(
        name="find_negative_words",
        title="Read the weights",
        right=lambda pipeline, count: rank_words(pipeline)[:count],
        cases=load_pipeline_cases,
        hints=[
            "The vectoriser's `get_feature_names_out()` and the classifier's `coef_[0]` are in the same order.",
            "Put them in a `pd.Series`, with the words as its index, and use `nsmallest`.",
        ],
        explanation="Reading the largest weights is the quickest way to see whether a model has learned opinion, or "
        "an accident of its training data.",
        mistakes=[
            Mistake(
                "The positive end",
                "A weight above 0 favours the second class, which is positive.",
                lambda pipeline, count: rank_words(pipeline)[::-1][:count],
            ),
            Mistake(
                "The strongest comes last",
                "Those are the right words. Put the most negative one first.",
                lambda pipeline, count: rank_words(pipeline)[:count][::-1],
            ),
            Mistake(
                "The vocabulary's keys",
                "The keys of `vocabulary_` are not in column order. Use `get_feature_names_out()`.",
                index_vocabulary_keys,
            ),
        ],
    ),
)
