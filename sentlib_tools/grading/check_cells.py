"""Find the intact checks in a code cell, whatever else the cell holds."""

import ast
import re
import warnings
from typing import NamedTuple

from IPython.core.inputtransformer2 import TransformerManager

# The magics that run their code in the notebook's namespace, and change only what is displayed.
WRAPPER_MAGIC = re.compile(r"^[ \t]*(?:%%(?:time|timeit|prun|capture)\b.*|%(?:time|timeit|prun)[ \t]+)", re.MULTILINE)


class Step(NamedTuple):
    """Code to run, or a check of `exercise_id`, whose `source` the grader supplies."""

    source: str = ""
    exercise_id: str = ""


class Check(NamedTuple):
    """The code that the grader runs for one exercise."""

    call: str  # in place of the notebook's check
    hidden_call: str = ""  # after every cell
    handout_source: str = ""  # of the check as it was handed out, if it is not that of an exercise notebook


def split_at_checks(source: str) -> list[Step]:
    """Replace each top-level check in `source` by its exercise id. Without any, return `source` as one step."""
    steps: list[Step] = []
    try:
        with warnings.catch_warnings(action="ignore", category=SyntaxWarning):
            module = ast.parse(TransformerManager().transform_cell(WRAPPER_MAGIC.sub("", source).strip()))
        for statement in module.body:
            nodes = ast.walk(statement) if isinstance(statement, ast.Expr | ast.Assign) else ()
            checks = [Step(exercise_id=exercise_id) for node in nodes if (exercise_id := _get_checked_id(node))]
            steps += checks or [Step(ast.unparse(statement))]
    except SyntaxError, ValueError, RecursionError, MemoryError:
        return [Step(source)]
    return steps if any(step.exercise_id for step in steps) else [Step(source)]


def _get_checked_id(node: ast.AST) -> str:
    """The exercise id, if `node` is a call like `check("02.priors", priors)`. Otherwise an empty string."""
    match node:
        case ast.Call(ast.Name("check") | ast.Attribute(attr="check"), arguments, keywords):
            match [*arguments, *(keyword.value for keyword in keywords)]:
                case [ast.Constant(str(exercise_id)), ast.Name(name)]:
                    # A handout appends _ to a name that is a keyword or a builtin.
                    return exercise_id if exercise_id.partition(".")[2] in (name, name.removesuffix("_")) else ""
    return ""
