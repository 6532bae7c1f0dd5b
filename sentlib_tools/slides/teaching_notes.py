"""A lesson's teaching.md, as speaker notes on the slides that each item concerns."""

import math
import re
from collections import Counter
from collections.abc import Sequence

from bs4 import BeautifulSoup, Tag
from markupsafe import Markup

from sentlib_tools.site.markup import render_markdown
from sentlib_tools.slides.sentences import parse_sentences
from sentlib_tools.slides.slide import Slide

STEM_PATTERN = re.compile(r"\b([^\W\d_]{1,5})\w*")
QUOTATION_PATTERN = re.compile(r'["“]([^"”]+)["”]')


def add_teaching_notes(slides: list[Slide], markdown: str) -> None:
    """Put every item of `markdown` in the notes of the title slide, and also where it is needed.

    An item that names a lab goes to that lab's slide, and an "Expect" item to the slides that share most words with
    its misconceptions. A "Discuss" item becomes a slide, before the recap.
    """
    for item in BeautifulSoup(render_markdown(markdown), "html.parser").select("li, p:not(li > p)"):
        item = item.p or item
        note = Markup('<blockquote class="teaching">{}</blockquote>').format(Markup(item.decode_contents()))
        label = item.strong.extract().text.rstrip(".:") if item.strong else ""
        targets = [slide for slide in slides if slide.lab in [code.text for code in item.select("code") if code.text]]
        if label == "Expect":
            targets = _find_related_slides(item, slides)
        elif label == "Discuss":
            targets = [Slide("discuss", slides[0].heading, prompt=parse_sentences(item))]
            index = next((index for index, slide in enumerate(slides) if slide.heading == "Recap"), len(slides))
            slides[index:index] = targets
        slides[0].notes.append(note)
        for slide in targets:
            slide.notes.insert(0, note)


def _find_related_slides(item: Tag, slides: Sequence[Slide]) -> list[Slide]:
    """For each quotation or sentence of `item`, the slide whose notes match it best, by tf-idf."""
    slides = [slide for slide in slides[1:] if slide.kind == "content" and slide.heading != "Recap"]
    stem_counts = [Counter(STEM_PATTERN.findall(slide.join_notes().striptags().lower())) for slide in slides]
    document_counts = Counter(stem for counts in stem_counts for stem in counts)

    def score_match(index: int, query: str) -> float:
        counts, stems = stem_counts[index], set(STEM_PATTERN.findall(query.lower()))
        weights = [
            math.log1p(counts[stem]) * math.log(len(slides) / document_counts[stem]) for stem in stems & set(counts)
        ]
        return math.fsum(weights) / math.log(counts.total() + 20)

    queries = [
        part
        for sentence in parse_sentences(item)
        for part in QUOTATION_PATTERN.findall(sentence.text) or [sentence.text]
    ]
    return [max(slides, key=lambda slide: score_match(slides.index(slide), query)) for query in queries if slides]
