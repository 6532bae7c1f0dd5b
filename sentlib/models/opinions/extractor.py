"""The opinion extractor: split a review into clauses, and link each opinion word to a target, a holder and a time.

The rules were developed on `product_reviews_1`, without Bing Liu's lexicon. Entities, holders, times, indirect opinions
and a comparison's winner are tested on examples only.

An opinion needs a single word from the lexicon. Questions, and clauses that open with "if" or "unless", are skipped.
"It" is the subject of the clause before, or else the entity, and nothing carries over between sentences. Names are
known by their capitals, the word lists suit gadgets, and synonymous aspects are not grouped.
"""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple, Self

from sentlib.models.lexicon import Lexicon, load_lexicon
from sentlib.models.opinions.attribution import find_holder, find_names, find_time
from sentlib.models.opinions.quintuples import ClauseContext, Opinion, Referent
from sentlib.models.opinions.words import Cue, find_cues, load_word_scores
from sentlib.text.clauses import CONTRASTS, Clause, get_head_noun, split_clauses, tag_words
from sentlib.text.sentences import split_sentences
from sentlib.text.validation import as_strings


class ClauseAnalysis(NamedTuple):
    """One clause, and what was found in it."""

    clause: Clause
    cues: list[Cue]
    opinions: list[Opinion]


class OpinionExtractor:
    """Rules that need no labels. With `nearest`, an opinion word takes the nearest noun instead of using syntax."""

    def __init__(self, lexicon: str | Lexicon = "vader", nearest: bool = False, min_share: float = 0.002) -> None:
        if not 0 <= min_share <= 1:
            raise ValueError(f"min_share is a share of the sentences, from 0 to 1, but it is {min_share!r}.")
        self.scores = load_word_scores(lexicon if isinstance(lexicon, Lexicon) else load_lexicon(lexicon))
        self.nearest, self.min_share = nearest, min_share
        self.aspects_: set[str] | None = None

    def fit(self, texts: Iterable[str]) -> Self:
        """Learn which nouns are frequent opinion targets for one product. Afterwards other targets are dropped,
        and a learned noun that no pattern matches takes the nearest opinion word in its clause.
        """
        sentences = [sentence for text in as_strings(texts) for sentence in split_sentences(text)]
        if not sentences:
            raise ValueError("There are no sentences to learn aspects from.")
        self.aspects_ = None
        target_counts = Counter[str]()
        for sentence in sentences:
            target_counts.update(
                {get_head_noun(opinion.target) for opinion in self.extract(sentence) if opinion.target}
            )
        self.aspects_ = {
            noun for noun, count in target_counts.items() if count >= max(2, self.min_share * len(sentences))
        }
        return self

    def extract(
        self, text: str, entity: str | None = None, author: str | None = None, date: str | None = None
    ) -> list[Opinion]:
        """A review's opinions. `entity`, `author` and `date` are defaults for what the text does not state."""
        return [
            opinion for analysis in self.analyze_clauses(text, entity, author, date) for opinion in analysis.opinions
        ]

    def analyze_clauses(
        self, text: str, entity: str | None = None, author: str | None = None, date: str | None = None
    ) -> list[ClauseAnalysis]:
        """The opinions of `extract`, grouped by clause, with each clause's cues."""
        if not isinstance(text, str):
            raise TypeError(f"Pass one review as a string, not {type(text).__name__}.")
        return [
            analysis
            for sentence in split_sentences(text)
            for analysis in self._analyze_sentence(sentence, entity, author, date)
        ]

    def score_aspect(self, sentence: str, aspect: str, earlier: Iterable[str] = ()) -> float:
        """A score for an aspect that you name: from its own clause, or else its sentence, or else those before it."""
        analyses, noun = self.analyze_clauses(sentence), get_head_noun(aspect.lower())
        sums = [sum(cue.score for cue in analysis.cues) for analysis in analyses]
        aspect_indices = [
            i
            for i, (clause, cues, _) in enumerate(analyses)
            if any(get_head_noun(word.text) == noun for word in clause)
            or any(get_head_noun(c.implies or "") == noun for c in cues)
        ]
        if score := sum(sums[i] for i in aspect_indices):
            return score
        for i in aspect_indices:  # "it is lovely, but the battery lasts an hour"
            if i and analyses[i].clause[0].text in CONTRASTS and sums[i - 1]:
                return -sums[i - 1]
        if score := sum(sums):
            return score
        for earlier_sentence in reversed(as_strings(earlier)):
            if score := self.score_text(earlier_sentence):
                return score
        return 0.0

    def score_text(self, text: str) -> float:
        """The sum of a text's opinion words, whatever they are about."""
        return sum(cue.score for analysis in self.analyze_clauses(text) for cue in analysis.cues)

    def _analyze_sentence(
        self, sentence: str, entity: str | None, author: str | None, date: str | None
    ) -> Iterator[ClauseAnalysis]:
        names, topic = find_names(sentence), Referent(entity, None)
        holder = time = None
        for clause in split_clauses(tag_words(sentence)):
            # A holder, a time or a subject lasts until the sentence gives another.
            holder = clause_holder if (clause_holder := find_holder(clause, names)) is not None else holder
            time = clause_time if (clause_time := find_time(clause)) is not None else time
            names = {token: name for token, name in names.items() if name != holder}
            context = ClauseContext(clause, find_cues(clause, self.scores), names, entity, topic)
            is_asserted = not sentence.endswith("?") and clause[0].text not in ("if", "unless")
            opinions = context.find_opinions(self.nearest, self.aspects_ or ()) if is_asserted else ()
            distinct: dict[tuple[str | None, ...], Opinion] = {}  # by entity, aspect and sentiment
            for opinion in filter(self._is_kept, opinions):
                distinct.setdefault(opinion[:3], opinion._replace(holder=holder or author, time=time or date))
            yield ClauseAnalysis(clause, context.cues, list(distinct.values()))
            topic = context.resolve_subject()

    def _is_kept(self, opinion: Opinion) -> bool:
        return self.aspects_ is None or opinion.target is None or get_head_noun(opinion.target) in self.aspects_
