"""Render a lesson's slides as one HTML page that holds reveal.js, the styles and every image."""

import base64
from pathlib import Path

from markupsafe import Markup
from pygments.formatters import HtmlFormatter

from sentlib.discovery import Lesson, find_lessons
from sentlib.views.html import create_environment, inline_code, render_style_sheet
from sentlib_tools.slides.blocks import read_blocks
from sentlib_tools.slides.composition import compose_slides
from sentlib_tools.slides.slide import Slide
from sentlib_tools.slides.teaching_notes import add_teaching_notes
from sentlib_tools.web_packages import fetch_npm_package
lazy from sentlib.views.figures import DARK_FILTER

TEMPLATE_DIRECTORY = Path(__file__).parent / "templates"
REVEAL_PACKAGE = ("reveal.js", "6.0.2", "2f0c20bfb02447a198a1ebe8a8c097a5437d035caa38f2820bf4ba887a3eac91")


def find_slide_lessons() -> dict[str, Lesson]:
    """The lessons that can have slides, by id. A project has only exercises."""
    return find_lessons("lesson.md")


def find_lesson(name: str) -> Lesson:
    """The lesson that `name` means, such as "2", "02" or "notebooks/02_naive_bayes.ipynb"."""
    lessons = find_slide_lessons()
    if (lesson_id := Path(name).stem.partition("_")[0].zfill(2)) not in lessons:
        raise ValueError(f"There is no lesson {name!r}. Choose from {', '.join(lessons)}.")
    return lessons[lesson_id]


def create_slides(lesson: Lesson) -> list[Slide]:
    if not (path := lesson.get_notebook_path("notebooks")).is_file():
        raise FileNotFoundError(f"{path} does not exist. Run `sentlib build {lesson.id}` first.")
    try:
        slides = compose_slides(read_blocks(path, lesson.directory), lesson.notebook)
    except ValueError as error:
        raise ValueError(f"{path}: {error}") from None
    if (teaching_path := lesson.directory / "teaching.md").is_file():
        add_teaching_notes(slides, teaching_path.read_text(encoding="utf-8-sig"))
    return slides


def render_deck(lesson: Lesson, dark: bool = False, has_live_labs: bool = False) -> str:
    """The page. `has_live_labs` means that the projector serves it, so that each lab is at /SLUG."""
    slides, reveal_directory = create_slides(lesson), fetch_npm_package(*REVEAL_PACKAGE)
    environment = create_environment(TEMPLATE_DIRECTORY)
    environment.filters["inline_code"] = inline_code
    environment.filters["base64"] = lambda text: base64.b64encode(text.encode()).decode()
    code_formatter = HtmlFormatter(style="github-dark" if dark else "xcode")
    return environment.get_template("deck.html").render(
        lesson=lesson,
        slides=slides,
        theme="dark" if dark else "light",
        has_live_labs=has_live_labs,
        figure_filter=DARK_FILTER if dark else "none",
        course_styles=Markup(render_style_sheet()),
        code_styles=Markup("\n".join(code_formatter.get_token_style_defs(".code"))),
        read_reveal_file=lambda name: Markup((reveal_directory / name).read_text(encoding="utf-8")),
    )
