"""Select the code of a cell that is worth a slide. The whole cell goes in the speaker notes."""

import ast
import re
import textwrap
from collections.abc import Set
from typing import NamedTuple

from sentlib_tools.slides.visuals import count_wrapped_lines

MAX_DEFINITION_LINE_COUNT, MAX_WRAPPED_LINE_COUNT = 14, 3
MAX_SHORT_CELL_LINE_COUNT = 4
MAX_STATEMENT_LINE_COUNT = 8
MAX_EXAMPLE_COUNT = 6
SENTENCE_PATTERN = re.compile(r"[A-Z].* .*[.!?]")
PLOTTING_PATTERN = re.compile(r"\b(figures|axes|plt)\.\w")
# Statements that only lay out a result.
FORMATTING_PATTERN = re.compile(
    r"\b(print|display|DataFrame|Series|concat|crosstab|progress)\(|\.(round|style|astype|to_frame|set_axis|format)\b"
)


class Definition(NamedTuple):
    """A function or a class. `source` lacks the docstring, whose first paragraph is `summary`."""

    source: str
    summary: str


def select_definitions(source: str) -> list[Definition]:
    """The functions and classes that fit a slide, except those that only serve a figure or lay out a table."""
    definitions = []
    for node, text in [] if PLOTTING_PATTERN.search(source) else _parse_statements(source):
        if isinstance(node, ast.FunctionDef | ast.ClassDef) and not re.search(r"\b(print|DataFrame|Series)\(", text):
            summary = " ".join((ast.get_docstring(node) or "").partition("\n\n")[0].split())
            definitions += [
                Definition(part, summary) for part in _list_excerpts(source, node, text) if _is_short(part)
            ][:1]
    is_only_definition = source.count("def ") <= 1
    return [definition for definition in definitions if definition.summary or is_only_definition]


def find_example_sentences(source: str) -> list[str]:
    """The first short list of sentences that `source` spells out, which a prompt before it may ask about."""
    for node in (part for statement, _ in _parse_statements(source) for part in ast.walk(statement)):
        if isinstance(node, ast.List) and 1 < len(node.elts) <= MAX_EXAMPLE_COUNT:
            texts = [item.value if isinstance(item, ast.Constant) else None for item in node.elts]
            if all(isinstance(text, str) and SENTENCE_PATTERN.fullmatch(text) for text in texts):
                return list(map(str, texts))
    return []


def select_statements(source: str, mentioned_names: Set[str], is_result_labelled: bool) -> str:
    """The code to show above a cell's result, without imports and definitions.

    That is all of a short cell. Of a longer one, it is the calls of `mentioned_names`, and the final
    expression unless `is_result_labelled`.
    """
    statements = [
        (node, text)
        for node, text in _parse_statements(source)
        if not isinstance(node, ast.Import | ast.ImportFrom | ast.FunctionDef | ast.ClassDef)
        and not (isinstance(node, ast.Expr) and isinstance(node.value, ast.Name))
    ]
    texts = [text for _, text in statements]
    if any(map(PLOTTING_PATTERN.search, texts)):
        return ""
    if count_wrapped_lines("\n".join(texts)) <= MAX_SHORT_CELL_LINE_COUNT and not _is_formatting_only(texts):
        return "\n".join(texts)
    final_node = None if is_result_labelled else statements[-1][0]
    excerpt = "\n".join(
        text
        for node, text in statements
        if not FORMATTING_PATTERN.search(text)
        and (_find_called_names(node) & mentioned_names or (node is final_node and isinstance(node, ast.Expr)))
    )
    return excerpt if count_wrapped_lines(excerpt) <= MAX_STATEMENT_LINE_COUNT else ""


def _list_excerpts(source: str, node: ast.FunctionDef | ast.ClassDef, text: str) -> list[str]:
    """A definition's `text` without its docstring; then, for one that is too long, each loop with commented steps."""
    if ast.get_docstring(node) and len(node.body) > 1:
        text = re.sub(rf" *{re.escape(ast.get_source_segment(source, node.body[0]) or '')}\n", "", text, count=1)
    lines = source.split("\n")
    loops = ["\n".join(lines[part.lineno - 1 : part.end_lineno]) for part in node.body if isinstance(part, ast.For)]
    return [text, *(textwrap.dedent(loop) for loop in loops if loop.count("  # ") > 1)]


def _is_short(code: str) -> bool:
    return count_wrapped_lines(code) <= min(MAX_DEFINITION_LINE_COUNT, len(code.splitlines()) + MAX_WRAPPED_LINE_COUNT)


def _parse_statements(source: str) -> list[tuple[ast.stmt, str]]:
    try:
        nodes = ast.parse(source).body
    except SyntaxError:  # IPython's own syntax, such as %timeit
        return []
    lines = source.split("\n")
    first_lines = [min(part.lineno for part in [node, *getattr(node, "decorator_list", [])]) for node in nodes]
    return [
        (node, "\n".join(lines[first_line - 1 : node.end_lineno]))
        for node, first_line in zip(nodes, first_lines, strict=True)
        if node.col_offset == 0  # one after a semicolon is already in its line
    ]


def _is_formatting_only(texts: list[str]) -> bool:
    """Whether the cell's result labels itself, because it is an f-string or a table built for display."""
    return any(re.search(r"""\bf["']|\bDataFrame\(|\.format\b|\bprint\(["']""", text) for text in texts)


def _find_called_names(node: ast.stmt) -> set[str]:
    functions = [part.func for part in ast.walk(node) if isinstance(part, ast.Call)]
    return {ast.unparse(function).rpartition(".")[2] for function in functions}
