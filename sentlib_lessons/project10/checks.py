"""The check of the project after lesson 10."""

from functools import cache

lazy import pandas as pd

from sentlib.practice.exercise import PROJECT_LEVELS, Mistake
from sentlib.practice.measured import Classification
from sentlib_lessons.lesson10.corpus_exercise import predict_balanced, predict_with_tfidf
lazy from sentlib.data.corpora import load_corpus, split


@cache
def load_sentences() -> tuple[pd.DataFrame, pd.DataFrame]:
    """Product sentences for training, and the test rows of both the product sentences and the editorials."""
    train, products = split(load_corpus("product-sentences"))
    _, editorials = split(load_corpus("editorials"))
    test = pd.concat([products.assign(group="products"), editorials.assign(group="editorials")], ignore_index=True)
    return train[["text", "label", "rating"]], test[["text", "label", "group"]]


EXERCISES = (
    Classification(
        name="classify",
        title="Three skewed classes, in two domains",
        load_data=load_sentences,
        metric="macro F1",
        thresholds=dict(zip(PROJECT_LEVELS, (0.46, 0.525, 0.595), strict=True)),
        ceiling=0.72,
        credit="Product reviews and New York Times editorials, with ratings collected by Hutto and Gilbert (2014)",
        hints=[
            "Read the recall of each class. Neutral is the smallest class in training, so it needs a class weight.",
            "Words learned from gadget reviews say little about politics. A lexicon knows words of both. "
            "`make_union(TfidfVectorizer(), FunctionTransformer(f))` adds the columns that `f(texts)` returns.",
            "Neutral means a score near 0, which one linear weight cannot express. Give each lexicon two columns: "
            "how far its score is above 0, and how far below.",
            "TF-IDF helps on products and hurts on editorials. Train a classifier to tell `train.text` from `texts`, "
            "and trust the words only on a text that looks like the training rows.",
        ],
        explanation="Learned words are the best evidence in their own domain, and a lexicon travels better. "
        "A score from one domain says little about another, so measure both.",
        mistakes=[
            Mistake(
                "No class weights",
                "The model says positive whenever it is in doubt. Look at the row for neutral.",
                predict_with_tfidf,
            ),
            Mistake(
                "Predicts the training texts",
                "Fit on `train`, then predict `texts`.",
                lambda train, texts: predict_balanced(train, train.text),
            ),
        ],
    ),
)
