"""The `sentlib` command. Each module here adds its subcommands, and imports slow modules lazily."""

import argparse
import io
import pkgutil
import sys
from collections.abc import Sequence
from importlib import import_module

from sentlib import __version__
from sentlib_tools.added_lessons import find_trusted_directories, use_lesson_directories
lazy from sentlib.data.catalogue import DataError


def main(arguments: Sequence[str] | None = None) -> int:
    try:
        with use_lesson_directories(find_trusted_directories()):  # before any command's module is imported
            return _run_command(arguments)
    except KeyboardInterrupt:
        return 130
    except (OSError, ValueError, DataError) as error:
        print(f"sentlib: {error}", file=sys.stderr)
        return 2


def _run_command(arguments: Sequence[str] | None) -> int:
    parser = argparse.ArgumentParser(prog="sentlib", description="An interactive course on sentiment analysis.")
    parser.add_argument("--version", action="version", version=f"sentlib {__version__}")
    commands = parser.add_subparsers(title="commands", required=True, metavar="COMMAND")
    for module in pkgutil.iter_modules(__path__, f"{__name__}."):
        import_module(module.name).add_commands(commands.add_parser)
    options = parser.parse_args(arguments)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a name may not fit the terminal's encoding
    return options.run(options)
