"""`sentlib assign`."""

import argparse
import shlex
from collections.abc import Callable
from pathlib import Path

lazy from sentlib_tools.assignments import output
lazy from sentlib_tools.assignments.assignment import load_assignment
lazy from sentlib_tools.assignments.handout import build_handout
lazy from sentlib_tools.assignments.handout_text import format_points
lazy from sentlib_tools.assignments.proof import prove_assignment

DESCRIPTION = """Make a handout from an assignment file, after proving that its solutions pass and its blanks fail.
The handout is one notebook, with no solutions and no hidden cases."""


def add_commands(add_parser: Callable[..., argparse.ArgumentParser]) -> None:
    parser = add_parser("assign", help="make a homework notebook from an assignment file", description=DESCRIPTION)
    parser.add_argument("path", type=Path, metavar="FILE.toml", help="the assignment file")
    action = parser.add_mutually_exclusive_group(required=True)
    action.add_argument("output_directory", type=Path, nargs="?", metavar="DIR", help="where to write the handout")
    action.add_argument("--starter", action="store_true", help="write FILE.toml and example exercises, to edit")
    parser.set_defaults(run=lambda options: (write_starter if options.starter else make_handout)(options))


def write_starter(options: argparse.Namespace) -> int:
    directory = output.write_starter(options.path)
    print(f"Wrote {options.path}, and example exercises in {directory}. Edit them, then run:\n")
    print(f"    sentlib assign {shlex.quote(str(options.path))} handout")
    return 0


def make_handout(options: argparse.Namespace) -> int:
    assignment = load_assignment(options.path)
    output.get_handout_path(assignment, options.output_directory)  # fail before the proof, not after it
    handout = build_handout(assignment)
    print("Grading a solved and a blank copy...", flush=True)
    verdicts = prove_assignment(assignment, handout).verdicts
    path = output.write_handout(assignment, handout, options.output_directory)
    id_width = max(len(item.id) for item in assignment.items)
    for item in assignment.items:
        remarks = ["you mark it" if item.is_manual else "the solution passes and the blank fails"]
        if level := verdicts[item.id].level:
            remarks.append(f"the solution's level: {level}")
        if item.hidden_cases:
            remarks.append(f"hidden cases: {len(item.hidden_cases)}")
        if item.variant_count > 1:
            remarks.append("drawn for each student")
        print(f"  {item.id:{id_width}}  {item.points:>4g}  {'; '.join(remarks)}")
    print(f"Wrote {path}, worth {format_points(assignment.points)}. Give students that file alone.")
    return 0
