"""`sentlib present`."""

import argparse
from collections.abc import Callable
from pathlib import Path

lazy from sentlib.discovery import find_labs
lazy from sentlib.labs.serialization import read_saved_lab
lazy from sentlib_tools.projector.demos import Demos, normalize_lab_name
lazy from sentlib_tools.projector.server import serve_labs
lazy from sentlib_tools.slides.deck import find_lesson, render_deck


def add_commands(add_parser: Callable[..., argparse.ArgumentParser]) -> None:
    parser = add_parser("present", help="show the labs on a projector: live, no code, large type")
    parser.add_argument("lab", metavar="LAB", nargs="?", help="such as naive-bayes (default: a menu of every lab)")
    parser.add_argument("--slides", metavar="LESSON", help="open on a lesson's slides, with its labs one key away")
    parser.add_argument("--load", metavar="DEMO", help="open on a saved state: a file, or the name of a demo of LAB")
    parser.add_argument(
        "--demos", type=Path, metavar="DIR", default="~/sentlib-demos", help="keep demos here (default: %(default)s)"
    )
    parser.add_argument("--dark", action="store_true", help="light type on a dark page")
    parser.add_argument("--no-browser", action="store_true", help="only print the address")
    parser.add_argument("--port", type=int, default=8866, help="the first port to try (default: 8866)")
    parser.set_defaults(run=present_labs)


def present_labs(options: argparse.Namespace) -> int:
    lab, demo = normalize_lab_name(options.lab) if options.lab else "", ""
    if options.slides and (options.lab or options.load):
        raise ValueError("--slides cannot be combined with LAB or --load. Open a demo from the lab's top bar.")
    if not 0 < options.port < 2**16:
        raise ValueError(f"A port is a number from 1 to 65535, not {options.port}.")
    demos_directory = options.demos.expanduser().resolve()
    demos = {name: Demos(demos_directory / name) for name in find_labs()}
    if options.load:
        demo_paths = demos[lab].list_files() if lab else {}
        demo_path = demo_paths.get(options.load) or Path(options.load).expanduser().resolve()
        if demo_paths and not demo_path.exists():
            raise ValueError(f"There is no file or demo called {options.load!r}. {lab} has {', '.join(demo_paths)}.")
        saved_lab = normalize_lab_name(read_saved_lab(demo_path)[0])
        if lab and lab != saved_lab:
            raise ValueError(f"{demo_path.name} is for the {saved_lab} lab, not {lab}.")
        lab, demos[saved_lab] = saved_lab, Demos(demos_directory / saved_lab, demo_path)
        demo = next(name for name, path in demos[lab].list_files().items() if path == demo_path)

    page = lab
    if options.slides:
        lesson = find_lesson(options.slides)
        render_deck(lesson)  # so that an error is reported here, before the server starts
        page = f"slides/{lesson.id}"

    print(f"Demos are kept in {demos_directory}.")
    serve_labs(demos, page, demo, options.port, options.dark, open_browser=not options.no_browser)
    return 0
