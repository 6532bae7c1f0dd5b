"""Exercises for lesson 8: features and classifiers."""

import math
import operator
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from itertools import chain
from statistics import mean
from typing import Any

from sentlib.practice.card_exercise import from_card
from sentlib.practice.cases import find_count_mismatches, is_string_pair, split_texts
from sentlib.practice.exercise import (
    Choice,
    Function,
    Mistake,
    Puzzle,
    Value,
    Violation,
    map_mistakes,
)
from sentlib.text.negation import is_word
from sentlib.text.tokens import tokenize
from sentlib_lessons.lesson08.corpus_exercises import CORPUS_EXERCISES

Documents = Sequence[Sequence[str]]
MEALS = split_texts("warm warm bread", "cold soup", "warm soup", "cold cold cold tea soup")
FILMS = split_texts("fun fun film", "dull film", "fun cast", "dull dull plot", "fine plot twist", "slow slow cast")
LABELS = ["positive", "negative"] * 3


def count_ngrams(
    tokens: Sequence[str],
    longest: int,
    get_starts: Callable[[int, int], Iterable[int]] = lambda length, n: range(length - n + 1),
) -> Counter[str]:
    return Counter(
        " ".join(tokens[start : start + n]) for n in range(1, longest + 1) for start in get_starts(len(tokens), n)
    )


def count_documents(documents: Documents) -> Counter[str]:
    return Counter(word for words in documents for word in set(words))


def compute_tf_idf(
    words: Iterable[str],
    documents: Documents,
    count: Callable[[Documents], Counter[str]] = count_documents,
    log: Callable[[float], float] = math.log,
) -> dict[str, float]:
    df = count(documents)
    return {word: tf * log(len(documents) / df[word]) for word, tf in Counter(words).items() if df[word]}


def compute_log_count_ratio(
    word: str,
    positive: Documents,
    negative: Documents,
    count: Callable[[Documents], Counter[str]] = count_documents,
    denominator: Callable[[int, int], int] = lambda total, vocabulary_size: total + vocabulary_size,
    log: Callable[[float], float] = math.log,
) -> float:
    bags, vocabulary_size = (count(positive), count(negative)), len(count([*positive, *negative]))
    p, q = ((bag[word] + 1) / denominator(bag.total(), vocabulary_size) for bag in bags)
    return log(p / q)


# These take the correct function, so that they apply to both TF-IDF and the log-count ratio.
FREQUENCY_MISTAKES = [
    Mistake(
        "Counts tokens, not documents",
        "A document adds 1 to a word's figure, however often it repeats the word.",
        lambda function: partial(function, count=lambda documents: Counter(chain(*documents))),
    ),
    Mistake(
        "Upside down",
        "Check which figure goes above the line.",
        lambda function: partial(function, log=lambda ratio: math.log(1 / ratio)),
    ),
]


def select_best_words(
    documents: Documents,
    labels: Sequence[str],
    folds: Sequence[int],
    test_fold: int,
    k: int,
    is_training: Callable[[int, int], bool] = operator.ne,
    score: Callable[[int], int] = abs,
) -> list[str]:
    gaps: Counter[str] = Counter()
    for words, label, fold in zip(documents, labels, folds, strict=True):
        if is_training(fold, test_fold):
            gaps.update(dict.fromkeys(words, 1 if label == "positive" else -1))
    return sorted(gaps, key=lambda word: (-score(gaps[word]), word))[:k]


def compute_nbsvm_score(
    ratios: Sequence[float] = (2, -1, -0.5),
    present: Sequence[int] = (1, 1, 0),
    beta: float = 0.25,
    magnitude: Callable[[float], float] = abs,
) -> float:
    weights = [0.9, 0.6, -0.3]
    mean_magnitude = mean(map(magnitude, weights))
    return sum(
        x * r * ((1 - beta) * mean_magnitude + beta * w) for r, w, x in zip(ratios, weights, present, strict=True)
    )


def _validate_twins(texts: Sequence[Any]) -> Violation | None:
    if not is_string_pair(texts):
        return "Give a list of two strings."
    first, second = ([token for token in tokenize(text) if is_word(token)] for text in texts)
    if first == second:
        return "The two texts have the same words in the same order.", "The same text twice"
    for longest, mistake_name in enumerate(["Different words", "Different bigrams"], start=1):
        if unmatched := find_count_mismatches(count_ngrams(first, longest), count_ngrams(second, longest)):
            return f"The two texts have different counts of `{min(unmatched)}`.", mistake_name
    return None


EXERCISES = (
    Function(
        name="all_ngrams",
        title="Words, pairs and more",
        right=count_ngrams,
        cases=[
            (["not", "very", "good"], 2),
            (["so", "so", "so", "dull"], 3),
            (["fun"], 2),
            (["a", "b"], 1),
            ([], 2),
            (["not", "at", "all", "good"], 4),
        ],
        hints=[
            "Loop over n from 1 to `longest`, and inside that over every place where a run of n can start.",
            "`' '.join(tokens[start : start + n])` is one run, and a `Counter` will count them.",
        ],
        explanation="Each longer run adds about one feature per token, and most of them will never be seen again.",
        mistakes=[
            Mistake(
                "Only the longest",
                "The shorter runs stay: add the n-grams to the words.",
                lambda tokens, longest: count_ngrams(tokens, longest) - count_ngrams(tokens, longest - 1),
            ),
            Mistake(
                "Misses the last run",
                "A run of n tokens can start as late as `len(tokens) - n`.",
                partial(count_ngrams, get_starts=lambda length, n: range(length - n)),
            ),
            Mistake(
                "Runs off the end",
                "Near the end a slice comes out too short, and repeats a shorter run.",
                partial(count_ngrams, get_starts=lambda length, n: range(length)),
            ),
            Mistake(
                "Runs that do not overlap",
                "A run starts at every token, not at every nth.",
                partial(count_ngrams, get_starts=lambda length, n: range(0, length - n + 1, n)),
            ),
        ],
    ),
    Function(
        name="tf_idf",
        title="TF-IDF for a new text",
        right=compute_tf_idf,
        cases=[
            (["bread"], MEALS),
            (["warm", "warm", "soup"], MEALS),
            (["dull", "dull", "new", "twist"], FILMS),
            (["soup", "tea"], MEALS[1:]),
        ],
        hints=["A word's df is `sum(word in document for document in documents)`.", "Skip a word whose df is 0."],
        explanation="The idf is learned from the training documents, so it belongs inside the cross-validation loop.",
        mistakes=[
            *map_mistakes(lambda modify: modify(compute_tf_idf), FREQUENCY_MISTAKES),
            Mistake(
                "Presence, not counts",
                "TF-IDF multiplies the idf by the count in this document.",
                lambda words, documents: compute_tf_idf(set(words), documents),
            ),
            Mistake(
                "Logs to base 10", "Use the natural logarithm, `math.log`.", partial(compute_tf_idf, log=math.log10)
            ),
        ],
    ),
    Puzzle(
        name="twins",
        title="What bigrams cannot see",
        validate=_validate_twins,
        hints=[
            "Two words can swap places unseen if they have the same neighbours on both sides.",
            "Try `... is good and ... is bad and ...`.",
        ],
        explanation="Bigrams see one step. Which opinion goes with which thing is often further away than that.",
        mistakes=[
            Mistake("The same text twice", "Change the order of the words.", ["good film", "Good film!"]),
            Mistake("Different words", "Use the same words, equally often.", ["good film", "bad film"]),
            Mistake("Different bigrams", "Each word must keep its neighbours.", ["good not bad", "bad not good"]),
        ],
    ),
    Function(
        name="best_words",
        title="The selection that peeks",
        right=select_best_words,
        starter=partial(select_best_words, is_training=lambda fold, test_fold: True),
        cases=[
            (FILMS, LABELS, [0, 0, 1, 1, 2, 2], 0, 3),
            (FILMS, LABELS, [0, 0, 1, 1, 2, 2], 2, 2),
            (MEALS, LABELS[:4], [0, 1, 1, 0], 1, 4),
            (MEALS, LABELS[:4], [0, 1, 1, 0], 0, 3),  # a word seen only in the test fold must not win a tie at 0
        ],
        hints=["Which arguments does the function never use?"],
        explanation="Selection learns from labels, so it is training, and the test fold must stay out of it.",
        mistakes=[
            Mistake(
                "Selects on the test fold",
                "Choose from all the folds except the test fold.",
                partial(select_best_words, is_training=operator.eq),
            ),
            Mistake(
                "One side only",
                "A strongly negative word is as useful as a positive one: rank by the size of the gap.",
                partial(select_best_words, score=lambda gap: gap),
            ),
        ],
    ),
    Function(
        name="ratio",
        title="The log-count ratio",
        right=compute_log_count_ratio,
        cases=[
            ("warm", MEALS[::2], MEALS[1::2]),
            ("soup", MEALS[::2], MEALS[1::2]),
            ("dull", FILMS[::2], FILMS[1::2]),
        ],
        hints=[
            "Count with `set(document)`, so that a document adds at most 1 to a word.",
            "A class's total is the sum of its counts, plus 1 for each word of the shared vocabulary.",
        ],
        explanation="This one number is Naive Bayes' weight, and NBSVM's feature value.",
        mistakes=[
            *map_mistakes(lambda modify: modify(compute_log_count_ratio), FREQUENCY_MISTAKES),
            Mistake(
                "Counts not turned into shares",
                "Divide each smoothed count by its class's smoothed total.",
                partial(compute_log_count_ratio, denominator=lambda total, vocabulary_size: 1),
            ),
            Mistake(
                "Totals not smoothed",
                "Adding 1 to every word's count adds the size of the vocabulary to the total.",
                partial(compute_log_count_ratio, denominator=lambda total, vocabulary_size: total),
            ),
        ],
    ),
    Value(
        name="nbsvm_score",
        title="NBSVM by hand",
        right=compute_nbsvm_score(),
        hints=[
            "The mean size is taken over all three weights, without their signs.",
            "Each word of the text adds r × (0.75 × the mean size + 0.25 × θ).",
        ],
        explanation="Three quarters of each weight is the same for all features, so the SVM only adjusts Naive Bayes.",
        mistakes=[
            Mistake(
                "The shares swapped", "β is the SVM's share. The mean size gets 1 − β.", compute_nbsvm_score(beta=0.75)
            ),
            Mistake(
                "The mean keeps its signs",
                "Average the sizes of the weights, without their signs.",
                compute_nbsvm_score(magnitude=lambda weight: weight),
            ),
            Mistake(
                "Leaves out the ratios",
                "The weights multiply log-count ratios, not ones.",
                compute_nbsvm_score(ratios=(1, 1, 1)),
            ),
            Mistake(
                "Counts absent features",
                "A feature that is not in the text adds nothing.",
                compute_nbsvm_score(present=(1, 1, 1)),
            ),
        ],
    ),
    Choice(
        name="tag_effect",
        title="A tagger that ignores context",
        right="c",
        hints=["Write out the matrix for two short texts, with and without the tags."],
        explanation="A new feature can only matter if it parts what was joined, or joins what was apart.",
        mistakes=[
            Mistake("No uses are parted", "This tagger gives the noun and the verb `love` the same tag.", "a"),
            Mistake("No counts are split", "Each word has one tag, so it still has one column.", "b"),
            Mistake("Names mean nothing", "The model cannot see that two columns' names end in the same tag.", "d"),
        ],
    ),
    from_card("08.chi_square", title="A χ² score", hints=["With equal classes, you expect an even split."]),
    *CORPUS_EXERCISES,
)
