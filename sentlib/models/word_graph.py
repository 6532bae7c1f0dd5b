"""Grow a lexicon from seed words, along links that say "same side" or "opposite sides".

Only adjectives are grown, and none is ever neutral. The rule is a simple vote, so Hatzivassiloglou and McKeown's
figures do not apply to it.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import zip_longest
from numbers import Integral
from typing import NamedTuple

import numpy as np

from sentlib.data.wordnet import find_adjective_links
from sentlib.models.turney import SeedError
from sentlib.text.arrays import IntArray, factorize_keys
from sentlib.text.index import normalize_words
from sentlib.text.validation import check_integer
from sentlib.views.progress import run_with_progress

UNREACHED = -1


class Step(NamedTuple):
    """A word that has joined the lexicon. The seeds join in round 0."""

    word: str
    side: int
    round: int

    @property
    def label(self) -> str:
        return "positive" if self.side > 0 else "negative"


class WordGraph:
    """Made from (word, word, weight) links. A weight above 0 says "same side", and one below 0 "opposite sides".

    Links run both ways, and those between the same two words add up. A word's link to itself is ignored.
    """

    def __init__(self, links: Iterable[tuple[str, str, int]]) -> None:
        valid_links = [(first.lower(), second.lower(), weight) for first, second, weight in links]
        valid_links = [link for link in valid_links if link[0] != link[1]]
        if not valid_links:
            raise ValueError("There are no links between two different words, so nothing could grow.")
        firsts, seconds, weights = zip(*valid_links, strict=True)
        if non_integers := [weight for weight in set(weights) if not isinstance(weight, Integral)]:
            raise ValueError(
                f"A link's weight must be a whole number, such as 1 or -1, but one is {non_integers[0]!r}."
            )
        self.words = sorted({*firsts, *seconds})
        self.indices = {word: i for i, word in enumerate(self.words)}
        # One entry for each direction of each linked pair, sorted by source and then by target.
        endpoints = np.array([[self.indices[word] for word in words] for words in (firsts, seconds)], dtype=np.int64)
        pairs, pair_ids = factorize_keys((endpoints * len(self.words) + endpoints[::-1]).ravel())
        totals = np.bincount(pair_ids, np.tile(weights, 2)).astype(np.int64)
        self._sources, self._targets = np.divmod(pairs[totals != 0], len(self.words))
        self._weights = totals[totals != 0]

    def __contains__(self, word: str) -> bool:
        return word in self.indices

    def __repr__(self) -> str:
        return f"<WordGraph: {len(self.words):,} words, {len(self._weights) // 2:,} links>"

    def get_neighbours(self, word: str) -> dict[str, int]:
        """The words linked to this one, with their weights, the heaviest first."""
        if word not in self:
            return {}
        index = self.indices[word]
        entries = slice(*self._sources.searchsorted([index, index + 1]))
        links = zip(self._targets[entries].tolist(), self._weights[entries].tolist(), strict=True)
        return {self.words[i]: weight for i, weight in sorted(links, key=lambda link: (-abs(link[1]), link[0]))}

    def grow(self, positive: str | Sequence[str], negative: str | Sequence[str], rounds: int) -> Growth:
        """In each round, every word outside the lexicon sums weight times side over its neighbours inside it.

        It joins on the side of the sum, and waits if that is 0. No word ever changes side.
        """
        check_integer("rounds", rounds, least=0)
        seeds = {1: normalize_words(positive, "positive seeds"), -1: normalize_words(negative, "negative seeds")}
        if conflicts := [word for word in seeds[1] if word in seeds[-1]]:
            raise SeedError(f"{conflicts[0]!r} is a seed on both sides. Take it off one.")
        votes = np.zeros(len(self.words), dtype=np.int64)
        for side, words in seeds.items():
            votes[[self.indices[word] for word in words if word in self]] = side
        unknown = [word for words in seeds.values() for word in words if word not in self]
        if not votes.any():
            raise SeedError(
                f"No seed is in the graph: {', '.join(unknown)[-200:] or 'none was given'}. Try an adjective."
            )
        join_rounds = np.where(votes != 0, 0, UNREACHED)
        for round_number in range(1, rounds + 1):
            link_votes = self._weights * np.sign(votes).take(self._sources)
            sums = np.bincount(self._targets, link_votes, minlength=len(self.words))
            is_new = (votes == 0) & (sums != 0)
            if not is_new.any():
                break
            votes[is_new], join_rounds[is_new] = sums[is_new], round_number
        return Growth(self, votes, join_rounds, unknown)


@dataclass(frozen=True, repr=False, eq=False)
class Growth:
    """The result of `WordGraph.grow`. The arrays are indexed like `graph.words`."""

    graph: WordGraph
    votes: IntArray  # the sum with which each word joined, or 0
    join_rounds: IntArray  # the round in which each word joined, or UNREACHED
    unknown: list[str]  # seeds that the graph lacks

    def __len__(self) -> int:
        return int(np.count_nonzero(self.votes))

    def __repr__(self) -> str:
        return f"<Growth: {len(self):,} words by round {self.join_rounds.max()}>"

    @property
    def scores(self) -> dict[str, int]:
        """+1 or -1 for each word, sorted by round, then by descending absolute vote, then alphabetically."""
        order = np.lexsort((-abs(self.votes), self.join_rounds))
        return {self.graph.words[i]: 1 if self.votes[i] > 0 else -1 for i in order[self.votes[order] != 0].tolist()}

    def step(self, word: str) -> Step | None:
        """How a word joined, if it did."""
        i = self.graph.indices.get(word)
        if i is None or not self.votes[i]:
            return None
        return Step(word, 1 if self.votes[i] > 0 else -1, int(self.join_rounds[i]))

    def path(self, word: str) -> list[Step]:
        """A chain from a seed to this word, along the heaviest links that voted for it. Empty if it never joined."""
        chain = [step] if (step := self.step(word)) else []
        while chain and chain[0].round:
            chain.insert(0, self._find_supporters(chain[0], chain[0].round - 1)[0])
        return chain

    def sample(self, most: int) -> list[list[tuple[Step, Step | None]]]:
        """A tree small enough to draw: up to `most` words of each round, each with a word that voted for it."""
        seeds = [step for i in np.flatnonzero(self.join_rounds == 0) if (step := self.step(self.graph.words[i]))]
        chosen = _interleave_groups([[seed for seed in seeds if seed.side == side] for side in (1, -1)], most)
        tree: list[list[tuple[Step, Step | None]]] = [[(seed, None) for seed in chosen]]
        while True:
            parents = [step for step, _ in tree[-1]]
            if not (
                parent_indices := _interleave_groups(
                    [self._find_supporters(parent, len(tree)) for parent in parents], most
                )
            ):
                return tree
            tree.append([(child, parents[i]) for child, i in parent_indices.items()])

    def _find_supporters(self, step: Step, round_number: int) -> list[Step]:
        """The neighbours from `round_number` whose vote agrees with `step.side`, by descending absolute weight."""
        linked = ((self.step(word), weight) for word, weight in self.graph.get_neighbours(step.word).items())
        return [
            other
            for other, weight in linked
            if other and other.round == round_number and other.side * weight * step.side > 0
        ]


def _interleave_groups(groups: list[list[Step]], max_count: int) -> dict[Step, int]:
    """Up to `max_count` distinct steps, taken round-robin from `groups`, as {step: group index} sorted by index."""
    taken: dict[Step, int] = {}
    for row in zip_longest(*groups):
        for group, step in enumerate(row):
            if step and len(taken) < max_count:
                taken.setdefault(step, group)
    return dict(sorted(taken.items(), key=lambda item: item[1]))


@cache
def wordnet_graph() -> WordGraph:
    """WordNet's adjectives. Two words get a link for each pair of their senses that WordNet relates."""
    return run_with_progress(lambda: WordGraph(find_adjective_links()), "Reading WordNet")
