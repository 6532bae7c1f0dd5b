"""Answers written from the task text alone, and named as it names them. Near misses are rejected with advice."""

import math
import re
from collections import Counter
from functools import partial

import pytest
from sklearn.metrics import f1_score

from sentlib import NaiveBayes
from sentlib.practice import syllabus
from sentlib.practice.answers import format_value


def judge_answer(id, answer):
    return syllabus.find_exercise(id).judge(answer)


def verdict(words, good, bad, voters=list):
    lead = sum(map(voters(words).count, good)) - sum(map(voters(words).count, bad))
    return "positive" if lead > 0 else "negative" if lead < 0 else None


def mark(tokens, endings=("n't",)):
    marked, in_scope = [], False
    for token in tokens:
        in_scope = in_scope and token not in ".,;:!?"
        marked.append("NOT_" * in_scope + token)
        in_scope = in_scope or token in ("not", "no", "never", "cannot") or token.endswith(endings)
    return marked


def matches(tokens, lexicon, longest=99):
    for size in range(min(longest, len(tokens)), 0, -1):
        if (entry := " ".join(tokens[:size])) in lexicon:
            return [entry, *matches(tokens[size:], lexicon, longest)]
    return matches(tokens[1:], lexicon, longest) if tokens else []


def lookup(word, lexicon, listed=dict.__contains__):
    stems = (word[:size] + "*" for size in range(len(word), 0, -1))
    return lexicon[word] if listed(lexicon, word) else next((lexicon[s] for s in stems if s in lexicon), 0)


def polarity(above, below, excellent, poor, min_count=4):
    return "skip" if above < min_count and below < 4 else math.log2((above + 0.01) * poor / (below + 0.01) / excellent)


TABLE = [
    ("JJ", "NN NNS", ""),
    ("RB RBR RBS", "JJ", "NN NNS"),
    ("JJ", "JJ", "NN NNS"),
    ("NN NNS", "JJ", "NN NNS"),
    ("RB RBR RBS", "VB VBD VBN VBG", ""),
]
ENTRIES = [(r, c, tag) for r, row in enumerate(TABLE) for c, cell in enumerate(row) for tag in cell.split()]


def phrases(tagged, omitted_entry=None, keep=list):
    tags, entries = [tag for _, tag in tagged] + ["END"], set(ENTRIES) - {omitted_entry}
    return keep(
        f"{tagged[i][0]} {tagged[i + 1][0]}"
        for i in range(len(tagged) - 1)
        for row in range(len(TABLE))
        if [(row, column, tags[i + column]) in entries for column in range(3)] == [True, True, False]
    )


def hits_near(documents, word, seed, window, before=0, after=0, first=None):
    return sum(
        any(
            seed in words[max(0, i - window - before) : i + window + after + 1]
            for i in [i for i, w in enumerate(words) if w == word][:first]
        )
        for words in documents
    )


def after_but(words, from_the_end=False):
    size = [*reversed(words), "but"].index("but")
    return words[-size if from_the_end else len(words) - size :]


def macro_f1(labels, predictions, classes=lambda labels: sorted(set(labels))):
    return f1_score(labels, predictions, labels=classes(labels), average="macro", zero_division=0)


def cross_validate(texts, labels, folds, get_test_folds=set):
    def model(test_fold):
        rest = [i for i, fold in enumerate(folds) if fold != test_fold]
        return NaiveBayes().fit([texts[i] for i in rest], [labels[i] for i in rest])

    predictions = {test_fold: model(test_fold).predict(texts) for test_fold in get_test_folds(folds)}
    return [predictions[fold][i] if fold in predictions else None for i, fold in enumerate(folds)]


def to_class(cell, normalize=str.strip):
    names = ["negative", "negative", "neutral", "positive", "positive"]
    return dict(zip([*"12345", *names], names * 2, strict=True)).get(normalize(cell).lower(), "skip")


def fingerprint(text):
    return " ".join(re.findall(r"\w+", text.casefold())) or text


def leaks(train, test, keep=set):
    return [text for text in test for seen in keep(map(fingerprint, train)) if seen == fingerprint(text)]


NEAR_MISSES = {
    "parts of words vote": ("01.verdict", verdict, {"voters": " ".join}),
    "only common contractions": ("03.mark", mark, {"endings": ("didn't", "don't", "isn't")}),
    "any word in nt negates": ("03.mark", mark, {"endings": ("n't", "nt")}),
    "entries of five tokens at most": ("04.matches", matches, {"longest": 5}),
    "an entry of 0 is overlooked": ("04.lookup", lookup, {"listed": dict.get}),
    "four hits near excellent are skipped": ("05.polarity", polarity, {"min_count": 5}),
    "a repeated phrase is dropped": ("05.phrases", phrases, {"keep": lambda found: list(Counter(found))}),
    **{f"the table without {entry}": ("05.phrases", phrases, {"omitted_entry": entry}) for entry in ENTRIES},
    "one too far back": ("05.hits_near", hits_near, {"before": 1}),
    "one too far on": ("05.hits_near", hits_near, {"after": 1}),
    "only the first occurrence": ("05.hits_near", hits_near, {"first": 1}),
    "a slice from minus zero": ("06.after_but", after_but, {"from_the_end": True}),
    "a class that is only predicted": ("07.macro_f1", macro_f1, {"classes": lambda labels: None}),
    "folds count from 0": (
        "07.cross_validate",
        cross_validate,
        {"get_test_folds": lambda folds: range(len(set(folds)))},
    ),
    "inner spaces removed": ("14.to_class", to_class, {"normalize": lambda cell: cell.replace(" ", "")}),
    "once for each training copy": ("14.leaks", leaks, {"keep": list}),
}


@pytest.mark.parametrize(("id", "function", "variation"), NEAR_MISSES.values(), ids=NEAR_MISSES)
def test_one_variation_turns_a_right_function_wrong(id, function, variation):
    assert judge_answer(id, function).outcome == "right"
    assert judge_answer(id, partial(function, **variation)).outcome == "wrong"


@pytest.mark.parametrize(("prefix", "outcome"), [("nobody saw", "right"), ("not", "wrong"), ("it isnt", "wrong")])
def test_a_puzzle_bans_only_the_negators_that_its_task_lists(prefix, outcome):
    assert judge_answer("04.double_agent", f"{prefix} a wonderful horror plot").outcome == outcome


def test_a_margin_is_right_to_two_decimal_places():
    assert judge_answer("03.gap", {"gain": 1, "margin": 0.98}).outcome == "right"
    assert judge_answer("03.gap", {"gain": 1, "margin": 0.97}).outcome == "wrong"
    assert judge_answer("03.gap", {"gain": 1, "margin": 1}).mistake.name == "2 in place of 1.96"


def test_close_mistakes_are_told_apart():
    assert judge_answer("07.macro_by_hand", 0.742).outcome == judge_answer("07.macro_by_hand", 0.743).outcome == "right"
    assert judge_answer("07.macro_by_hand", 0.755).mistake.name == "F1 of the averages"
    assert judge_answer("07.macro_by_hand", 0.756).mistake.name == "Weighted by class size"
    assert judge_answer("04.matches", partial(matches, longest=3)).mistake is None


@pytest.mark.parametrize(
    ("id", "answer", "advice"),
    [
        ("01.opinion", {"holder": "priya", "target": "tablet", "aspect": "screen", "polarity": "negative"}, "capitals"),
        ("01.by_hand", {"coverage": 50, "accuracy": 37.5}, "percentage"),
        ("01.by_hand", {"coverage": "4/8", "accuracy": "3/8"}, "without quotes"),
        ("01.by_hand", {"coverage": 0.5, "accuracy": 0.38}, "three significant digits"),
        ("07.macro_by_hand", 0.74, "three significant digits"),
        ("01.lists", {"good": ["And", "worth", "fun"], "bad": ["dull", "not", "money"]}, "lower case"),
    ],
)
def test_a_right_idea_in_the_wrong_form_is_told_so(id, answer, advice):
    assert advice in judge_answer(id, answer).detail


def test_a_plainly_wrong_value_gets_no_advice_on_its_form():
    assert judge_answer("07.macro_by_hand", 0.3).detail == "You answered `0.3`."


def test_a_deliberate_none_is_not_taken_for_a_missing_return():
    assert "`return`" not in judge_answer("01.verdict", partial(verdict, voters=lambda words: list(set(words)))).detail
    assert "`return`" in judge_answer("01.verdict", lambda *case: None).detail


def test_an_expected_answer_is_shown_as_a_learner_would_write_it():
    assert "should give `{'negative': 0.6, 'positive': 0.4}`" in judge_answer("02.priors", lambda training: {}).detail
    assert "should give `(0.666667, 0.5)`" in judge_answer("07.precision_recall", lambda *case: (0, 0)).detail


def test_a_failing_lexicon_is_shown_whole_and_in_its_own_order():
    assert "'not bad at all': 3" in judge_answer("04.matches", partial(matches, longest=2)).inputs[0]
    assert format_value({"harmon*": 3, "harm*": -2}) == "{'harmon*': 3, 'harm*': -2}"
    assert format_value(dict.fromkeys(range(100))).endswith("15: None, ...}")


@pytest.mark.parametrize(
    ("notebook", "rule"),
    [
        ("02_naive_bayes", "should not round"),
        ("04_lexicons", "three significant digits"),
        ("05_turney_pmi", "should not round"),
        ("05_turney_pmi", "a string of its own"),
        ("06_hard_cases", "the verb that agrees with it"),
        ("06_hard_cases", "points, not for a share"),
        ("07_evaluation", "arithmetic, or give three significant digits"),
    ],
)
def test_a_rule_that_a_check_relies_on_is_in_the_task(notebook, rule, pytestconfig):
    assert rule in (pytestconfig.rootpath / "exercises" / f"{notebook}.ipynb").read_text()
