"""Two published experiments: their figures, in per cent, and the settings with which we repeat them.

No setting is tuned. Unlike Wang and Manning's code, we use our tokeniser, put no start or end marks in bigrams, take
NBSVM's mean weight over training features only, and mix its bias with the priors' log ratio. Pang, Lee and
Vaithyanathan used three folds of 1,400 other reviews, so only their patterns compare.
"""

from typing import Any

from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import Normalizer
from sklearn.svm import LinearSVC

from sentlib.models.nbsvm import NBSVM, SOLVER
from sentlib.text.features import Features

# The values are `model` arguments of Experiment.run, where None is Naive Bayes.
CLASSIFIERS: dict[str, Any] = {
    "Naive Bayes": None,
    "MaxEnt": LogisticRegression(solver="newton-cg"),
    "SVM": make_pipeline(Normalizer(), LinearSVC(**SOLVER)),
    "NBSVM": NBSVM(),
}

# Pang, Lee and Vaithyanathan 2002: three folds of 1,400 reviews, which are not Polarity 2.0.
PANG = {
    "counts": (Features(), {"Naive Bayes": 78.7, "SVM": 72.8}),
    "presence": (Features(binary=True), {"Naive Bayes": 81.0, "MaxEnt": 80.4, "SVM": 82.9}),
    "with bigrams": (Features(binary=True, ngrams=2), {"Naive Bayes": 80.6, "MaxEnt": 80.8, "SVM": 82.7}),
    "with tags": (Features(binary=True, tags=True), {"Naive Bayes": 81.5, "MaxEnt": 80.4, "SVM": 81.9}),
    "adjectives only": (Features(binary=True, adjectives=True), {"Naive Bayes": 77.0, "MaxEnt": 77.7, "SVM": 75.1}),
    "with position": (Features(binary=True, position=True), {"Naive Bayes": 81.0, "MaxEnt": 80.1, "SVM": 81.6}),
}

# Wang and Manning 2012: ten folds, presence. {corpus: {(classifier, longest n-gram): accuracy}}
WANG_MANNING = {
    "sentence-polarity": {("Naive Bayes", 1): 77.9, ("NBSVM", 1): 78.1, ("Naive Bayes", 2): 79.0, ("NBSVM", 2): 79.4},
    "polarity-2": {("Naive Bayes", 1): 83.45, ("NBSVM", 1): 87.8, ("Naive Bayes", 2): 85.85, ("NBSVM", 2): 89.45},
}
SIGNIFICANT_GAP = {"sentence-polarity": 0.8, "polarity-2": 1.5}
