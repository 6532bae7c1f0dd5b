"""The helper package of the sentiment analysis course.

To see how it works, read these files in this order:

    models/explanation.py   one Naive Bayes verdict in exact fractions, as you work it by hand in lesson 02
    text/tokens.py          `tokenize`: how a text becomes tokens
    text/negation.py        `mark_negation`: NOT_ marking, in one loop
    models/vectorizer.py    how texts become a matrix of counts
    models/naive_bayes.py   the model on that matrix: count, smooth, score
    models/lexicon.py       scoring with a list of words
    models/pmi.py           polarity from hit counts, on which models/turney.py is built
    models/intervals.py     how far to trust an accuracy, or a gap between two

You can skip arrays.py, batch_*.py, count_matrix.py and vocabulary.py in text/: they are written for speed.
Each package imports only from those after it: practice, labs and report, models, data, views, text.
"""

import warnings

lazy from sentlib import labs
lazy from sentlib.data.corpora import load_corpus, split
lazy from sentlib.data.reviews import read_reviews
lazy from sentlib.models.aspect_tagger import AspectTagger
lazy from sentlib.models.embeddings import EmbeddingClassifier
lazy from sentlib.models.fine_tuning import FineTunedClassifier
lazy from sentlib.models.lexicon import Lexicon, load_lexicon
lazy from sentlib.models.naive_bayes import NaiveBayes
lazy from sentlib.models.prevalence import estimate_prevalence
lazy from sentlib.models.prompting import PromptClassifier
lazy from sentlib.models.turney import Turney
lazy from sentlib.report.writing import write_report
lazy from sentlib.text.negation import mark_negation
lazy from sentlib.text.tokens import tokenize

__version__ = "0.3.0"
__all__ = [
    "AspectTagger",
    "EmbeddingClassifier",
    "FineTunedClassifier",
    "Lexicon",
    "NaiveBayes",
    "PromptClassifier",
    "Turney",
    "estimate_prevalence",
    "labs",
    "load_corpus",
    "load_lexicon",
    "mark_negation",
    "read_reviews",
    "split",
    "tokenize",
    "write_report",
]

# On a processor without AVX2, Polars warns and then kills the kernel. As an error, its advice reaches the learner.
warnings.filterwarnings("error", "Missing required CPU features", RuntimeWarning)
