"""Methods against kinds of hard sentence. A pair of sentences is solved only if both are right.

"neutral" and None are right only on a neutral sentence. The sentences were written to be hard, so a score is not an
accuracy on real text, and nothing should be tuned on them.
"""

from collections import Counter
from collections.abc import Mapping
from typing import NamedTuple, Self

import pandas as pd

from sentlib.data.labels import POLARITIES
from sentlib.models.intervals import Interval, compute_wilson_interval
from sentlib.models.methods import Method, classify_outcome, verdicts
from sentlib.paths import DATA
from sentlib.text.validation import as_strings
from sentlib.views.display import TemplateDisplay

COLUMNS = ["kind", "pair", "label", "text"]
CONTROL_KIND = "plain"  # easy sentences, which show that a method works at all


class PairTally(NamedTuple):
    """One method's counts: correct, incorrect and unclassified sentences, then solved pairs and all pairs."""

    right: int
    wrong: int
    silent: int
    solved: int
    pairs: int

    @property
    def interval(self) -> Interval:
        """The share of pairs solved. A pair's sentences are not independent, so the pair is the unit."""
        return compute_wilson_interval(self.solved, self.pairs)


def load_hard_cases() -> pd.DataFrame:
    """Our own sentences, model-labelled, with the columns kind, pair, label and text."""
    return pd.read_csv(DATA / "hard_cases.csv")


def load_error_causes() -> pd.Series[str]:
    """The main difficulty, model-labelled, in 30 IMDB reviews that binary NOT_ Naive Bayes gets wrong, by row."""
    return pd.read_csv(DATA / "error_causes.csv", index_col="review")["cause"]


class Scoreboard(TemplateDisplay):
    """Each method's results on the hard cases. Pass {name: method}, or call `add` for each.

    A method is an object with `predict`, a function from a text to a label, or a Lexicon.
    `cases` replaces our sentences with a table that has the same columns.
    """

    template_name = "scoreboard.html"
    template_variable = "board"

    def __init__(self, methods: Mapping[str, Method] | None = None, cases: pd.DataFrame | None = None) -> None:
        if methods is not None and not isinstance(methods, Mapping):
            raise TypeError('Give each method a name: Scoreboard({"mine": method}).')
        self.cases = load_hard_cases() if cases is None else _validate_cases(cases)
        self.verdicts: dict[str, list[str | None]] = {}
        for name, method in (methods or {}).items():
            self.add(name, method)

    @property
    def kinds(self) -> list[str]:
        return list(self.cases["kind"].unique())

    @property
    def hard_kinds(self) -> list[str]:
        """The kinds in the total. An all-neutral kind is excluded, because giving no verdict would solve it."""
        polar_cases = self.cases[self.cases["label"] != "neutral"]
        return [kind for kind in polar_cases["kind"].unique() if kind != CONTROL_KIND]

    def add(self, name: str, method: Method) -> Self:
        """Run a method on every case, replacing any method of that name, and return the board."""
        self.verdicts[name] = verdicts(method, self.cases["text"])
        return self

    def solved(self, name: str, kind: str | None = None) -> list[bool]:
        """For each pair of a kind, or of all the hard kinds, whether the method gets all of it right."""
        outcomes = self._get_outcomes(name, kind)
        return (outcomes["outcome"] == "right").groupby([outcomes["kind"], outcomes["pair"]], sort=False).all().tolist()

    def tally(self, name: str, kind: str | None = None) -> PairTally:
        """A method's result on a kind, or on all the hard kinds."""
        sentences, pairs = Counter(self._get_outcomes(name, kind)["outcome"]), self.solved(name, kind)
        return PairTally(sentences["right"], sentences["wrong"], sentences["silent"], sum(pairs), len(pairs))

    def misses(self, name: str, kind: str | None = None) -> pd.DataFrame:
        """The sentences of a kind, or of all the hard kinds, that a method does not get right."""
        outcomes = self._get_outcomes(name, kind).fillna({"verdict": "no verdict"})
        return outcomes.loc[outcomes["outcome"] != "right", [*COLUMNS, "verdict"]]

    def __repr__(self) -> str:
        return f"<Scoreboard of {len(self.cases)} sentences: {', '.join(map(str, self.verdicts)) or 'no methods yet'}>"

    def _get_outcomes(self, name: str, kind: str | None) -> pd.DataFrame:
        if name not in self.verdicts:
            raise ValueError(f"There is no method called {name!r}. This board has {list(self.verdicts)}.")
        if kind is not None and kind not in self.kinds:
            raise ValueError(f"There is no kind called {kind!r}. Choose from {self.kinds}.")
        predictions = self.verdicts[name]
        outcomes = self.cases.assign(
            verdict=pd.Series(predictions, dtype=object),
            outcome=list(map(classify_outcome, predictions, self.cases["label"], strict=True)),
        )
        return outcomes[outcomes["kind"].isin(self.hard_kinds if kind is None else [kind])]


def _validate_cases(cases: pd.DataFrame) -> pd.DataFrame:
    if not isinstance(cases, pd.DataFrame) or cases.empty or not set(COLUMNS) <= set(cases.columns):
        raise ValueError(f"cases must be a DataFrame with at least one row and the columns {', '.join(COLUMNS)}.")
    if incomplete_columns := [column for column in COLUMNS if cases[column].isna().any()]:
        raise ValueError(f"The column {incomplete_columns[0]!r} of the cases has a missing value.")
    if unknown_labels := [label for label in as_strings(cases["label"], "labels") if label not in POLARITIES]:
        raise ValueError(f"A case is labelled {unknown_labels[0]!r}. Choose from {', '.join(POLARITIES)}.")
    return cases[COLUMNS].reset_index(drop=True)
