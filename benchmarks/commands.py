"""The commands, each beside starting Python and importing pandas: python -m benchmarks.commands"""

import subprocess
import sys
import sysconfig
import tempfile
from functools import partial
from itertools import count
from pathlib import Path

from benchmarks.timing import compare_times

SENTLIB = str(Path(sysconfig.get_path("scripts"), "sentlib"))


def main() -> None:
    with tempfile.TemporaryDirectory() as working_directory:

        def run_command(*command: str) -> None:
            subprocess.run(command, cwd=working_directory, stdout=subprocess.DEVNULL, check=True)

        peer, unique_names = partial(run_command, sys.executable, "-c", "import pandas"), map(str, count())
        compare_times("sentlib --help", partial(run_command, SENTLIB, "--help"), peer, round_count=9, target=1)
        run_init = partial(run_command, SENTLIB, "init")
        compare_times("sentlib init, a new copy", lambda: run_init(next(unique_names)), peer, round_count=9, target=1)
        compare_times("sentlib init, nothing to update", partial(run_init, "0"), peer, round_count=9, target=1)
        compare_times("sentlib worksheet", lambda: run_command(SENTLIB, "worksheet", next(unique_names)), peer)
        compare_times("sentlib anki", lambda: run_command(SENTLIB, "anki", f"{next(unique_names)}.apkg"), peer)
        run_command(SENTLIB, "assign", "--starter", "homework.toml")
        for *arguments, suffix in (
            ("slides", "02", "--output", ".html"),
            ("assign", "homework.toml", ""),
            ("site", ""),
        ):
            run_once = partial(run_command, SENTLIB, *arguments, next(unique_names) + suffix)
            compare_times(f"sentlib {arguments[0]}", run_once, peer, round_count=1)


if __name__ == "__main__":
    main()
