"""Turn a student's answer into an example that does not say whose it is."""

import ast
import re
import warnings
from collections.abc import Collection, Iterable

from sentlib.practice.handout.student_ids import normalize_student_id
from sentlib_tools.classroom.students import split_name

REPLACEMENT = "redacted"
MIN_WORD_LENGTH = 2  # an initial identifies nobody
MIN_NUMBER_LENGTH = 3
MIN_SUBSTRING_LENGTH = 5  # a name this long is also found inside a longer word
MAX_SOURCE_LENGTH = 10_000
TOKEN = re.compile(r"(?P<address>[\w.+-]+@[\w-]+\.[\w.]+)|\d*\.\d+|\\[nt]|(?P<word>\w+)")
CAMEL_CASE_BOUNDARY = re.compile(r"(?<=[a-z])(?=[A-Z])")


def collect_private_words(texts: Iterable[str]) -> set[str]:
    """The words and numbers in `texts`, which are names, ids and file names."""
    words = {normalize_student_id(word) for text in texts for word in split_name(text)}
    return {word for word in words if len(word) >= (MIN_NUMBER_LENGTH if word.isdecimal() else MIN_WORD_LENGTH)}


def anonymize_code(source: str, answer_name: str, private_words: Collection[str], public_words: Collection[str]) -> str:
    """The statements of `source` that define `answer_name`, without comments, docstrings, prints or `private_words`.

    `public_words` are those of the task, and are kept. The result is empty if `source` cannot be parsed.
    """
    if len(source) > MAX_SOURCE_LENGTH:
        return ""
    try:
        with warnings.catch_warnings(action="ignore", category=SyntaxWarning):
            module = ast.parse(re.sub(r"(?m)^[%!].*", "", source))  # IPython's magics are not Python
        module.body = _select_definitions(module.body, answer_name)
        code = ast.unparse(_CommentaryRemover().visit(module))
    except SyntaxError, ValueError, RecursionError, MemoryError:
        return ""

    def redact_token(match: re.Match[str]) -> str:
        word = match["word"]
        is_private = match["address"] or (word and word not in public_words and _is_private(word, private_words))
        return REPLACEMENT if is_private else match[0]

    return TOKEN.sub(redact_token, code)


def _is_private(word: str, private_words: Collection[str]) -> bool:
    parts = list(map(normalize_student_id, split_name(CAMEL_CASE_BOUNDARY.sub(" ", word))))
    return any(part in private_words for part in parts) or any(
        private_word in "".join(parts) for private_word in private_words if len(private_word) >= MIN_SUBSTRING_LENGTH
    )


def _select_definitions(statements: list[ast.stmt], answer_name: str) -> list[ast.stmt]:
    """The statements that bind or change `answer_name`, or a name that those statements use."""
    names, selected = {answer_name}, set[ast.stmt]()
    while added := [each for each in statements if each not in selected and names & _find_defined_names(each)]:
        selected.update(added)
        names |= {node.id for statement in added for node in ast.walk(statement) if isinstance(node, ast.Name)}
    return [statement for statement in statements if statement in selected]


def _find_defined_names(statement: ast.stmt) -> set[str]:
    if isinstance(statement, ast.FunctionDef | ast.ClassDef):
        return {statement.name}
    names = set()
    for node in ast.walk(statement):
        match node:
            case (
                ast.Name(id=name, ctx=ast.Store())
                | ast.Subscript(value=ast.Name(id=name), ctx=ast.Store())
                | ast.Expr(value=ast.Call(func=ast.Attribute(value=ast.Name(id=name))))
            ):
                names.add(name)
    return names


class _CommentaryRemover(ast.NodeTransformer):
    def generic_visit(self, node: ast.AST) -> ast.AST:
        super().generic_visit(node)
        if isinstance(node, ast.stmt | ast.ExceptHandler) and getattr(node, "body", None) == []:
            node.body = [ast.Pass()]  # type: ignore[union-attr]
        return node

    def visit_Expr(self, node: ast.Expr) -> ast.Expr | None:
        """A printed value is kept, since printing in place of returning is a common mistake."""
        match node.value:
            case ast.Constant(value=str()) | ast.JoinedStr():
                return None
            case ast.Call(func=ast.Name(id="print"), args=arguments) if any(
                isinstance(argument, ast.Constant | ast.JoinedStr) for argument in arguments
            ):
                return None
        return node
