"""What goes on a slide, in which order, and what goes in its notes."""

import base64
import functools
import re

import nbformat
import pytest
from bs4 import BeautifulSoup
from hypothesis import given
from hypothesis import strategies as st
from markupsafe import Markup

from sentlib_tools.site.cells import remove_notebook_only
from sentlib_tools.site.markup import render_markdown
from sentlib_tools.slides.deck import create_slides, find_lesson, find_slide_lessons
from sentlib_tools.slides.sentences import parse_sentences
from tests.sentlib_tools.slides.conftest import create_printing_cell

LESSON_IDS = [lesson_id for lesson_id in find_slide_lessons() if lesson_id.isdigit()]
FILLER = "Nobody in the back row needs to read this long remark, which only fills the paragraph with more words. "


@functools.cache
def load_slides(lesson_id):
    return create_slides(find_lesson(lesson_id))


def read_source(lesson_id, cell_type):
    cells = nbformat.read(find_lesson(lesson_id).get_notebook_path("notebooks"), as_version=4).cells
    return "\n\n".join(cell.source for cell in remove_notebook_only(cells) if cell.cell_type == cell_type)


def get_sentences(slide):
    return [sentence.text for sentence in (*slide.introduction, *slide.prompt, *slide.conclusion)]


def get_visible_text(slide):
    return " ".join([*get_sentences(slide), *(visual.html.striptags() for visual in slide.visuals)])


def get_notes(slide):
    return slide.join_notes().striptags()


def split_markdown(markdown):
    return parse_sentences(BeautifulSoup(render_markdown(markdown), "html.parser").p)


@pytest.mark.parametrize("lesson_id", LESSON_IDS)
def test_the_notes_hold_all_the_prose_and_each_prompt_has_a_slide(lesson_id):
    slides = load_slides(lesson_id)
    markdown = read_source(lesson_id, "markdown")
    notes = " ".join(map(get_notes, slides))
    for paragraph in BeautifulSoup(render_markdown(markdown), "html.parser").select("p"):
        assert Markup(paragraph).striptags() in notes
    assert sum(slide.kind == "predict" for slide in slides) == markdown.count("> **Predict.**")
    assert max(len(" ".join(get_sentences(slide)).split()) for slide in slides) <= 90


@pytest.mark.parametrize("lesson_id", LESSON_IDS)
def test_each_card_is_a_question_and_then_its_answer_and_each_lab_has_a_slide(lesson_id):
    slides = load_slides(lesson_id)
    code = read_source(lesson_id, "code")
    card_ids = re.findall(r'"(.+?)"', "".join(re.findall(r"^recall\([^)]*\)", code, re.MULTILINE)))
    expected = [(kind, card_id) for card_id in card_ids for kind in ("question", "answer")]
    assert [(slide.kind, slide.question.card_id) for slide in slides if slide.question] == expected
    assert [slide.lab.replace("-", "_") for slide in slides if slide.lab] == re.findall(
        r"(?m)^[\w.]*labs\.(\w+)\(", code
    )


def test_a_slide_shows_the_definition_and_the_notes_keep_the_paragraph(create_lesson):
    paragraph = f"{FILLER * 3}A text in capitals is called a **shout**, and it is read as louder. {FILLER * 2}"
    title, slide = create_slides(create_lesson("# Shouting", f"## Capitals\n\n{paragraph}"))
    assert (title.heading, slide.heading) == ("Shouting", "Capitals")
    assert "called a shout" in get_visible_text(slide) and get_visible_text(slide).count("Nobody") <= 1
    assert get_notes(slide) == paragraph.replace("**", "").strip()


def test_a_prompt_shows_its_examples_and_the_next_slide_reveals(create_lesson):
    source = 'def count(text):\n    """The number of capitals."""\n    return sum(map(str.isupper, text))\n\n\n'
    source += 'for text in ["It is SO good.", "It is fine."]:\n    print(count(text))'
    lesson = create_lesson(
        "# Shouting",
        "## Capitals\n\n> **Predict.** Which has more?",
        create_printing_cell(source, "3333\n1111\n"),
        "The first wins.",
    )
    _, definition, prediction, reveal = create_slides(lesson)
    assert "def count" in get_visible_text(definition)
    assert prediction.kind == "predict" and "It is SO good." in get_visible_text(prediction)
    for answer in ("3333", "The first wins."):
        assert [answer in get_visible_text(slide) for slide in (definition, prediction, reveal)] == [False, False, True]


def test_a_function_that_is_too_long_shows_its_commented_loop(create_lesson):
    setup = "".join(f"    setting_{index} = 0\n" for index in range(20))
    loop = "    for text in texts:\n        read(text)  # first\n        learn(text)  # second\n"
    source = f'def train(texts):\n    """Learn from `texts`."""\n{setup}{loop}'
    _, slide = create_slides(create_lesson("# Shouting", create_printing_cell(source, "")))
    assert "for text in texts:" in get_visible_text(slide) and "setting_0" not in get_visible_text(slide)
    assert "setting_0" in get_notes(slide)


def test_a_comment_keeps_a_block_or_a_section_off_the_slides(create_lesson):
    markdown = (
        "<!-- no slide -->\n## Setup\n\nAlpha.\n\n### More\n\nBeta.\n\n## Idea\n\n<!-- no slide -->\nGamma.\n\nDelta."
    )
    slides = create_slides(create_lesson("# Shouting", markdown))
    assert [(slide.heading, get_visible_text(slide)) for slide in slides[1:]] == [("Idea", "Delta.")]
    assert " ".join(map(get_notes, slides)).split() == ["Alpha.", "Beta.", "Gamma.", "Delta."]


def test_teaching_notes_go_to_the_slides_that_they_concern(create_lesson):
    teaching = '# Teaching\n\n- **Expect** "exclamation marks never matter".\n- **Discuss.** Is a shout always anger?\n'
    sections = ["## Capitals\n\nCapitals add force.", "## Marks\n\nExclamation marks add force.", "## Recap\n\nCount."]
    slides = create_slides(create_lesson("# Shouting", *sections, teaching=teaching))
    assert [slide.heading for slide in slides if "never matter" in get_notes(slide)] == ["Shouting", "Marks"]
    assert (slides[-2].kind, get_sentences(slides[-2])) == ("discuss", ["Is a shout always anger?"])
    (lab_slide,) = [slide for slide in load_slides("02") if slide.lab]
    assert get_notes(lab_slide).startswith("Demo (naive-bayes)")


def test_long_tables_lists_and_results_continue_on_further_slides(create_lesson):
    names = [f"item{index:03}" for index in range(50)]
    table = "| name |\n|---|\n" + "".join(f"| {name} |\n" for name in names)
    for cell in (table, "".join(f"- {name}\n" for name in names), create_printing_cell("", "\n".join(names))):
        slides = create_slides(create_lesson("# Shouting", cell))
        assert len(slides) > 3 and re.findall(r"item\d+", " ".join(map(get_visible_text, slides))) == names


def test_a_local_image_is_embedded_and_a_missing_one_is_named(create_lesson):
    lesson = create_lesson("# Shouting", "![A chart](my%20chart.png)")
    with pytest.raises(FileNotFoundError, match=r"my chart\.png"):
        create_slides(lesson)
    (lesson.directory / "my chart.png").write_bytes(b"picture")
    assert base64.b64encode(b"picture").decode() in create_slides(lesson)[1].visuals[0].html


def test_a_sentence_does_not_end_inside_code_maths_quotes_or_brackets():
    expected = [
        "Try `dull. Fun` first.",
        'It says "No. Never." to J. Smith.',
        "*It is so.*",
        "`fun` is $0.5$ (A. Or B).",
    ]
    actual = split_markdown("\n".join(expected))
    assert [sentence.html.unescape() for sentence in actual] == [
        render_markdown(part)[3:-5].unescape() for part in expected
    ]
    assert [sentence.is_key for sentence in actual] == [False, False, True, False]


@given(
    st.lists(
        st.sampled_from(["Word", "end.", "`a. B`", "**Bold.**", "*so*", '"Q.', "(P.", "x)", "1 < 2", "&", "?"]),
        min_size=1,
    )
)
def test_splitting_a_paragraph_loses_no_text(words):
    markdown = " ".join(words)
    sentences = split_markdown(markdown)
    assert " ".join(sentence.html.striptags() for sentence in sentences) == render_markdown(markdown).striptags()
