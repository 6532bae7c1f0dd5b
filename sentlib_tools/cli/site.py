"""`sentlib site`."""

import argparse
import shlex
import sys
from collections.abc import Callable
from pathlib import Path

from sentlib.paths import NO_SOLUTIONS, find_course_copy
lazy from sentlib.discovery import LESSONS_PACKAGE, find_lessons
lazy from sentlib_tools.site.output import write_site
lazy from sentlib_tools.site.runtime.build import build_site
lazy from sentlib_tools.site.runtime.lesson_files import collect_lesson_files


def add_commands(add_parser: Callable[..., argparse.ArgumentParser]) -> None:
    parser = add_parser("site", help="build the web edition: a static site whose labs and exercises run in the browser")
    parser.add_argument("directory", type=Path, metavar="DIR", help="a new or empty directory, or an earlier build")
    parser.add_argument("--no-solutions", dest="solutions", action="store_false", help="leave out the solutions")
    parser.set_defaults(run=write_web_edition)


def write_web_edition(options: argparse.Namespace) -> int:
    solutions, copy_directory = options.solutions, find_course_copy(Path.cwd())
    if solutions and copy_directory and (copy_directory / NO_SOLUTIONS).exists():
        print(f"The solutions are left out, because {copy_directory} has {NO_SOLUTIONS}.")
        solutions = False
    write_site(options.directory, build_site(solutions))
    for lesson in (lesson for lesson in find_lessons().values() if lesson.is_added):
        prefix = f"{LESSONS_PACKAGE}/{lesson.directory.name}/"
        names = [name.removeprefix(prefix) for name in collect_lesson_files() if name.startswith(prefix)]
        print(f"Visitors can read these files of {lesson.directory}: {', '.join(names)}.")
    directory = str(options.directory.resolve())
    command = shlex.join([sys.executable, "-m", "http.server", "--bind", "127.0.0.1", "--directory", directory])
    print(f"Built the site in {directory}. Its labs need a web server, so to preview it, run:\n\n    {command}\n")
    print("Then open http://127.0.0.1:8000/. To publish it, copy the directory to any static host.")
    return 0
