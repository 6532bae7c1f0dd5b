"""`sentlib slides`."""

import argparse
from collections.abc import Callable
from pathlib import Path

lazy from sentlib_tools.slides.deck import find_lesson, render_deck
lazy from sentlib_tools.slides.deck_file import write_deck


def add_commands(add_parser: Callable[..., argparse.ArgumentParser]) -> None:
    parser = add_parser("slides", help="make a lesson's slides: one HTML file that works offline and prints")
    parser.add_argument("lesson", metavar="LESSON", help="such as 02")
    parser.add_argument("--output", type=Path, metavar="FILE", help="default: such as 02_naive_bayes.slides.html")
    parser.add_argument("--dark", action="store_true", help="light type on a dark page")
    parser.set_defaults(run=write_slides)


def write_slides(options: argparse.Namespace) -> int:
    lesson = find_lesson(options.lesson)
    path = (options.output or Path()).expanduser()
    if path.is_dir():
        path /= f"{lesson.notebook}.slides.html"
    write_deck(path, render_deck(lesson, options.dark))
    print(f"Wrote {path}. Open it in a browser, and press S for the speaker notes.")
    print(f"For the same slides with live labs, run `sentlib present --slides {lesson.id}`.")
    return 0
