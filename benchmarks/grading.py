"""`sentlib grade` beside serial `pytest --nbval-lax`, on classes of 60 and 300: python -m benchmarks.grading [SIZE...]

The peer would need half an hour for both classes, so it runs on a sample, and its time is scaled to each class.
"""

import argparse
import csv
import json
import os
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.timing import report_ratio
from sentlib.paths import COURSE

NOTEBOOK_NAME = "02_naive_bayes.ipynb"
TARGET_SPEEDUP = 3  # on 2 cores
BLANK_PROBABILITY = 0.2
SHARED_ANSWERS = ("02.priors", "02.likelihood")  # never blank, because the solution of 02.score calls them


def write_submissions(directory: Path, submission_count: int) -> list[int]:
    """Write notebooks that each leave a random subset of the answers blank. Return the expected points of each."""
    blank_cells = json.loads((COURSE / "exercises" / NOTEBOOK_NAME).read_bytes())["cells"]
    blanks = {cell["metadata"].get("answer"): cell["source"] for cell in blank_cells}
    directory.mkdir()
    expected_points = []
    for index in range(submission_count):
        generator, notebook = random.Random(index), json.loads((COURSE / "solutions" / NOTEBOOK_NAME).read_bytes())
        expected_points.append(0)
        for cell in notebook["cells"]:
            if exercise_id := cell["metadata"].get("answer"):
                is_blank = generator.random() < BLANK_PROBABILITY and exercise_id not in SHARED_ANSWERS
                cell["source"] = [f"# student {index}\n", *(blanks[exercise_id] if is_blank else cell["source"])]
                expected_points[-1] += not is_blank
        (directory / f"student{index:04}.ipynb").write_text(json.dumps(notebook))
    return expected_points


def time_module(working_directory: Path, *command: str) -> float:
    """The seconds that `python -m COMMAND` takes. Its exit status is 1 if an answer is blank."""
    environment, start = os.environ | {"SENTLIB_PROGRESS": "off"}, time.perf_counter()
    process = subprocess.run(
        [sys.executable, "-m", *command], cwd=working_directory, env=environment, capture_output=True
    )
    if process.returncode not in (0, 1):
        sys.exit(f"{command[0]} failed:\n{(process.stdout + process.stderr).decode(errors='replace')}")
    return time.perf_counter() - start


def time_grader(directory: Path, submission_count: int) -> float:
    """Exit if a grade is wrong, since the time of such a run is meaningless."""
    expected_points = write_submissions(directory, submission_count)
    seconds = time_module(directory, "sentlib", "grade", ".", "--report", "report")
    with (directory / "report/gradebook.csv").open(encoding="utf-8-sig", newline="") as file:
        points = [row["points"] for row in csv.DictReader(file)]
    if points != list(map(str, expected_points)):
        sys.exit(f"sentlib grade gave the points {points}, but {expected_points} were expected.")
    return seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("class_sizes", metavar="SIZE", type=int, nargs="*", default=[60, 300])
    parser.add_argument("--sample", type=int, default=10, help="submissions that the peer runs (default: %(default)s)")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as temporary_directory:
        sample_directory = Path(temporary_directory, "sample")
        write_submissions(sample_directory, options.sample)
        peer_command = ("pytest", "--nbval-lax", "--tb=no", ".")
        startup_seconds = time_module(sample_directory, *peer_command, "--collect-only")
        seconds_each = (time_module(sample_directory, *peer_command) - startup_seconds) / options.sample
        print(
            f"The peer is scaled from a sample of {options.sample} submissions: "
            f"{startup_seconds:.1f} s to start, then {seconds_each:.2f} s for each."
        )
        for index, size in enumerate(options.class_sizes):
            seconds = time_grader(Path(temporary_directory, f"class{index}"), size)
            title = f"{size} different submissions, {os.process_cpu_count()} cores"
            report_ratio(title, seconds, startup_seconds + size * seconds_each, TARGET_SPEEDUP)


if __name__ == "__main__":
    main()
