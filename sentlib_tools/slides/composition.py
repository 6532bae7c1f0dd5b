"""Compose slides from a lesson's blocks, by rules that depend only on the kinds of neighbouring blocks."""

import re
from collections.abc import Sequence

from markupsafe import Markup

from sentlib_tools.slides import sentences as selection
from sentlib_tools.slides.blocks import Block, Code, Display, Heading, Paragraph, Prediction, Recall
from sentlib_tools.slides.excerpts import select_definitions, select_statements
from sentlib_tools.slides.sentences import Sentence
from sentlib_tools.slides.slide import Slide, estimate_height
from sentlib_tools.slides.subjects import find_subject
from sentlib_tools.slides.visuals import BODY_HEIGHT, Visual, create_captioned_code, create_code, group_visuals

MAX_HOOK_WORD_COUNT, MAX_SLIDE_WORD_COUNT, MIN_STATEMENT_WORD_COUNT = 64, 48, 16
CODE_SPAN = re.compile(r"<code>(.*?)</code>")
# A sentence that comments on a result has a number, starts with a pronoun, or has at most four words.
COMMENT_ON_RESULT = re.compile(r"\d|^(That|Both|It|They|The same)\b|^(\S+ ){0,3}\S+$")


def compose_slides(blocks: Sequence[Block], default_title: str) -> list[Slide]:
    """The title slide, and then the slides of `blocks`. The `notes` of every block are on one of them."""
    titles = [block.html for block in blocks if isinstance(block, Heading) and block.level == 1]
    composer = Composer(titles[0] if titles else Markup.escape(default_title))
    for block, next_block in zip(blocks, [*blocks[1:], None], strict=False):
        composer.add_block(block, next_block)
    composer.slides[-1].notes += composer.notes
    return composer.slides


class Composer:
    def __init__(self, title: Markup) -> None:
        self.slides = [Slide("title", title)]
        self.heading = title
        self.previous_block: Block | None = None
        self.introduction: list[Sentence] = []  # for the next slide
        self.notes: list[Markup] = []  # for the next slide
        self.prediction: Slide | None = None  # one that is not yet revealed
        self.revealed_prompt: list[Sentence] = []  # of the prediction that the last visual reveals
        self.mentioned_names: set[str] = set()  # in the code spans of the last paragraph

    def add_block(self, block: Block, next_block: Block | None) -> None:
        self.notes.append(block.notes)
        match block:
            case Heading():
                self.heading, self.prediction, self.mentioned_names = block.html or self.slides[0].heading, None, set()
                self.revealed_prompt = []
            case Paragraph():
                self.mentioned_names = set(re.findall(r"\w+", " ".join(CODE_SPAN.findall(block.notes))))
                self._add_paragraph(block.sentences, next_block)
            case Prediction():
                self._add_prediction(block.sentences, next_block)
            case Display():
                self._add_display(block)
            case Code():
                self._add_code(block)
            case Recall():
                for question in block.questions:
                    self._append(Slide("question", self.heading, question=question))
                    self._append(Slide("answer", self.heading, question=question))
        if not self.introduction and not isinstance(block, Heading):
            self._flush_notes(self.slides[-1])
        self.previous_block = block

    def _add_paragraph(self, sentences: list[Sentence], next_block: Block | None) -> None:
        remaining = sentences[self._add_conclusion(sentences, next_block) :]
        key_sentences = [sentence for sentence in selection.select_key_sentences(sentences) if sentence in remaining]
        is_whole = len(remaining) == len(sentences)
        if isinstance(next_block, Prediction):  # definitions get a slide, and what follows them sets up the prompt
            start = remaining.index(key_sentences[-1]) + 1 if key_sentences else 0
            context = selection.select_context(remaining[start:])
            self.introduction = context if context == sentences else selection.detach_sentences(context)
            omitted = [sentence for sentence in remaining if sentence not in self.introduction]
            if key_sentences or selection.count_words(omitted) > MIN_STATEMENT_WORD_COUNT:
                self._add_statements(selection.select_statement(omitted))
        elif isinstance(next_block, Display | Code):
            *groups, self.introduction = selection.group_sentences(
                selection.select_introduction(remaining), MAX_SLIDE_WORD_COUNT
            ) or [[]]
            self._add_statements([sentence for group in groups for sentence in group])
        elif len(self.slides) == 1 and self.heading == self.slides[0].heading:  # the opening puzzle is shown whole
            is_short = selection.count_words(sentences) <= MAX_HOOK_WORD_COUNT
            self._add_statements(sentences, MAX_HOOK_WORD_COUNT if is_short else MAX_SLIDE_WORD_COUNT)
        elif key_sentences or is_whole:
            self._add_statements(selection.select_statement(remaining))

    def _add_conclusion(self, sentences: list[Sentence], next_block: Block | None) -> int:
        """Show the topic of a paragraph under the visual that it comments on. Return the number of sentences used."""
        slide, conclusion = self.slides[-1], selection.select_topic(sentences)
        if not (isinstance(self.previous_block, Display | Code) and slide.visuals and conclusion):
            return 0
        if (
            slide.conclusion
            or slide.kind != "content"
            or slide.visuals[-1].kind == "list"
            or not conclusion[0].is_complete
        ):
            return 0
        if not self.revealed_prompt and (
            selection.TRANSITION.match(conclusion[0].text) or conclusion[0].html.startswith("<strong>")
        ):
            return 0
        is_introduction = isinstance(next_block, Display | Code)
        may_change_subject = is_introduction or any(part.is_key for part in conclusion[1:])
        if may_change_subject and not self.revealed_prompt:
            if not (slide.visuals[-1].kind == "formula" or COMMENT_ON_RESULT.search(conclusion[0].text)):
                return 0
            conclusion = conclusion[: max(1, len(sentences) - is_introduction)]
        while (
            conclusion[1:]
            and not conclusion[-1].is_key
            and selection.count_words(slide.introduction + conclusion) > MAX_SLIDE_WORD_COUNT
        ):
            conclusion.pop()
        if slide.has_room(*conclusion):
            slide.conclusion = conclusion
        elif self.revealed_prompt and not re.search(r"(?i)\byour?\b", conclusion[0].text):  # an answer, not advice
            conclusion = max(
                conclusion, selection.select_opening(sentences[: -1 if is_introduction else None]), key=len
            )
            question = selection.select_context(self.revealed_prompt)
            self.slides.append(slide := Slide("outcome", self.heading, question, prompt=conclusion))
        elif any(sentence.is_key for sentence in conclusion):
            self.slides.append(slide := Slide("content", self.heading, conclusion))
        slide.notes += self.notes
        return len(conclusion)

    def _add_statements(self, sentences: list[Sentence], max_word_count: int = MAX_SLIDE_WORD_COUNT) -> None:
        """Add slides that have only sentences."""
        groups = selection.group_sentences(selection.remove_narration(sentences), max_word_count)
        self.slides += [Slide("content", self.heading, group, notes=list(self.notes)) for group in groups]

    def _add_prediction(self, prompt: list[Sentence], next_block: Block | None) -> None:
        self.prediction = slide = Slide("predict", self.heading, self.introduction, prompt=prompt)
        subject = find_subject(slide, self.slides, next_block.source if isinstance(next_block, Code) else "")
        if subject and estimate_height([subject, *prompt]) <= BODY_HEIGHT:
            if not slide.has_room(subject) or selection.count_words(slide.introduction) > MIN_STATEMENT_WORD_COUNT:
                self._add_statements(slide.introduction)
                slide.introduction = []
            slide.visuals = [subject]
        self._append(slide)

    def _add_display(self, block: Display) -> None:
        slide = self.slides[-1]
        is_formula_pair = [visual.kind for visual in slide.visuals[-1:] + block.visuals] == ["formula"] * 2
        if isinstance(self.previous_block, Display) and is_formula_pair and slide.has_room(*block.visuals):
            slide.visuals += block.visuals
        else:
            self._add_visuals(block.visuals)
            self.slides[-1].lab = block.lab

    def _add_code(self, block: Code) -> None:
        prediction = None if self.introduction else self.prediction
        listings = [
            create_captioned_code(*part)
            for part in select_definitions(block.source)
            if part.summary or not self.prediction
        ]
        visuals = block.results
        has_table = any(visual.kind == "table" for visual in visuals)
        if source := select_statements(block.source, self.mentioned_names, has_table):
            code = create_code(source)
            is_mentioned = any(re.search(rf"\b{name}\(", source) for name in self.mentioned_names)
            if visuals and estimate_height([code, visuals[0]]) <= BODY_HEIGHT:
                visuals = [code, *visuals]
            elif is_mentioned and (not visuals or source.count("\n") > 1):
                listings.append(code)
        if prediction:  # the listings go before the prompt, so that the slide after it is the reveal
            index = self.slides.index(prediction)
            self.slides[index:index] = [
                Slide("content", self.heading, [], [code], notes=[block.notes]) for code in listings
            ]
            listings = []
        if listings or visuals:
            self._add_visuals(listings + visuals, is_reveal=bool(block.results))
        else:
            self._add_statements(self.introduction)
            self.introduction = []

    def _add_visuals(self, visuals: list[Visual], is_reveal: bool = True) -> None:
        """Put `visuals` on as few slides as possible, after the pending introduction."""
        slides = [
            Slide("content", self.heading, visuals=group, notes=list(self.notes)) for group in group_visuals(visuals)
        ]
        if slides and slides[0].has_room(*self.introduction):
            slides[0].introduction = self.introduction
        elif not slides or visuals[0].kind != "figure" or any(sentence.is_key for sentence in self.introduction):
            self._add_statements(self.introduction)  # a figure has its caption instead
        self.slides += slides
        self.introduction = []
        if is_reveal:
            self.revealed_prompt, self.prediction = self.prediction.prompt if self.prediction else [], None

    def _append(self, slide: Slide) -> None:
        self.slides.append(slide)
        self.introduction = []
        self._flush_notes(slide)

    def _flush_notes(self, slide: Slide) -> None:
        slide.notes += self.notes
        self.notes = []
