"""`sentlib init` and `sentlib start`."""

import argparse
import gc
import os
import sys
from collections.abc import Callable
from pathlib import Path

from sentlib.discovery import LESSONS_PACKAGE, find_added_directories
from sentlib_tools.added_lessons import use_lesson_directories
lazy from sentlib_tools.course_copy import CopyReport, copy_course
lazy from sentlib_tools.jupyterlab_server import launch_jupyterlab

DEFAULT_COPY = Path("my-course")
FIRST_LESSON = "notebooks/00_start_here.ipynb"
# Default settings, which the user's own override. They disable the prompt for Jupyter's news.
JUPYTER_CONFIG = Path(__file__).resolve().parent / "jupyter_config"


def add_commands(add_parser: Callable[..., argparse.ArgumentParser]) -> None:
    parser = add_parser("init", help="copy the course to a directory; never overwrites changed work")
    parser.add_argument("directory", type=Path, metavar="DIR")
    parser.add_argument(
        "--solutions",
        action=argparse.BooleanOptionalAction,
        help="put the solutions in, or leave them out of a copy to hand out; the copy remembers",
    )
    parser.set_defaults(run=initialize_copy)

    parser = add_parser("start", help="init, then open the course in JupyterLab")
    parser.add_argument("directory", type=Path, metavar="DIR", nargs="?", default=DEFAULT_COPY)
    parser.add_argument("--no-browser", action="store_true", help="only print the address")
    parser.add_argument("--port", type=int, default=8888, help="the first port to try (default: 8888)")
    parser.set_defaults(run=start_course)


def initialize_copy(options: argparse.Namespace) -> int:
    """The copy keeps its added lessons, and gets those of the copy in which the command runs."""
    gc.set_threshold(100_000)  # most of the time goes into imports and parsing, which leave little garbage
    with use_lesson_directories([*find_added_directories(), options.directory / LESSONS_PACKAGE]):
        print_copy_report(options.directory, copy_course(options.directory, options.solutions))
    return 0


def print_copy_report(copy_directory: Path, report: CopyReport) -> None:
    added_text = "1 file" if len(report.added) == 1 else f"{len(report.added)} files"
    print(f"Your course is in {copy_directory} ({added_text} added).")
    for name in report.refreshed:
        print(f"  updated {name}")
    for name in report.kept:
        print(f"  kept your {name}; to replace it with the newer one, rename yours and run this again")
    for name in report.new_editions:
        print(f"  added {name}, the newer edition, beside yours")
    for name in report.removed:
        print(f"  removed {name}")
    for name in report.kept_solutions:
        print(f"  kept your {name}, which holds your own work; move it away before you hand this copy out")


def start_course(options: argparse.Namespace) -> int:
    with use_lesson_directories([options.directory / LESSONS_PACKAGE]):
        print_copy_report(options.directory, copy_course(options.directory))
        sys.stdout.flush()
        os.chdir(options.directory)
        _open_jupyterlab(options)
    return 0


def _open_jupyterlab(options: argparse.Namespace) -> None:
    # A terminal in JupyterLab should find `sentlib` and this Python, although the environment is not activated.
    os.environ["PATH"] = os.pathsep.join([str(Path(sys.executable).parent), os.environ.get("PATH", "")])
    os.environ.setdefault("JUPYTER_PREFER_ENV_PATH", "1")  # this environment's kernel, not an older one
    config_paths = filter(None, [os.environ.get("JUPYTER_CONFIG_PATH"), str(JUPYTER_CONFIG)])
    os.environ["JUPYTER_CONFIG_PATH"] = os.pathsep.join(config_paths)
    launch_jupyterlab(
        [
            "--ip=127.0.0.1",
            f"--port={options.port}",
            "--allow-root",
            f"--ServerApp.root_dir={Path.cwd()}",
            f"--LabApp.default_url=/lab/tree/{FIRST_LESSON}",
            "--LabApp.news_url=None",
            "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
            "--LabApp.extension_manager=readonly",  # the default manager queries PyPI for each extension
            *(["--no-browser"] if options.no_browser else []),
        ]
    )
