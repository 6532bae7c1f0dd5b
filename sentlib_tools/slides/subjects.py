"""Find what a Predict prompt asks about, so that its slide can show that too."""

import re
from collections.abc import Sequence

from sentlib_tools.slides.excerpts import find_example_sentences
from sentlib_tools.slides.slide import Slide
from sentlib_tools.slides.visuals import Visual, create_quotation


def find_subject(prediction: Slide, earlier_slides: Sequence[Slide], next_source: str) -> Visual | None:
    """The sentences in the code `next_source`, or else a visual that the prompt names or directly follows."""
    prompt = " ".join(sentence.text for sentence in prediction.prompt)
    examples = find_example_sentences(next_source)
    if examples and not any(example[:-1] in prompt for example in examples):
        return create_quotation(examples)
    section_slides = [slide for slide in earlier_slides if slide.heading == prediction.heading]
    if re.search(r"\babove\b(?! \d)", prompt):
        slides, kinds = earlier_slides, {"quotation"}
    elif "the table" in prompt:
        slides, kinds = section_slides, {"table"}
    elif prediction.introduction:
        return None
    else:
        slides, kinds = section_slides[-1:], {"table", "quotation", "formula", "list"}
        kinds |= {"result"} if re.search(r"(?i)\b(these|those|that)\b", prompt) else set()
    return next((part for slide in slides[::-1] for part in slide.visuals[::-1] if part.kind in kinds), None)
