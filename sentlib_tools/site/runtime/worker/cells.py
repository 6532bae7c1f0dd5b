"""Run a lesson's cell by itself."""

import ast
import contextlib
from typing import Any

import sentlib


def evaluate_cell(source: str) -> Any:
    """The value of the last expression in `source`, which may use `sentlib` and `labs`."""
    module, namespace = ast.parse(source), {"sentlib": sentlib, "labs": sentlib.labs}
    if not isinstance(last_statement := module.body.pop(), ast.Expr):
        raise ValueError(f"The cell does not end with an expression: {source!r}")
    exec(compile(module, "<cell>", "exec"), namespace)
    return eval(compile(ast.Expression(last_statement.value), "<cell>", "eval"), namespace)


def select_working_labs(sources: list[str]) -> list[str]:
    """The cells whose lab needs no package, data or earlier cell that is missing here."""
    working_sources = []
    for source in sources:
        with contextlib.suppress(Exception):
            lab = evaluate_cell(source)
            lab.compute(**lab.values)  # the lab displays an error of this call, and does not raise it
            working_sources.append(source)
    return working_sources
