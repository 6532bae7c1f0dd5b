"""Markdown, maths and code as HTML. Maths becomes MathML, which browsers render without JavaScript."""

import re
from functools import cache
from typing import Any

from markdown_it import MarkdownIt
from markupsafe import Markup
from math_core import LatexError, LatexToMathML
from mdit_py_plugins.dollarmath import dollarmath_plugin
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

OPENING_TOKENS = ("{", "(", "[", r"\left", r"\begin")
CLOSING_TOKENS = ("}", ")", "]", r"\right", r"\end")


class InvalidFormulaError(ValueError):
    """A formula cannot be converted to MathML."""


def render_markdown(markdown: str, wrap_formulas: bool = False) -> Markup:
    """`wrap_formulas` needs the rules for `.math.block` in site.css."""
    return Markup(_get_parser(wrap_formulas).render(markdown))


def highlight_code(source: str) -> Markup:
    """Each line is an element that records its indentation, so that a wrapped line can continue under its own start."""
    lines = highlight(source, PythonLexer(stripnl=False), HtmlFormatter(nowrap=True)).removesuffix("\n").split("\n")
    indents = (len(line) - len(line.lstrip(" ")) for line in re.split(r"\r\n?|\n", source))
    return Markup(
        "".join(
            f'<span class="line" style="--indent:{indent}">{line}\n</span>'
            for line, indent in zip(lines, indents, strict=False)
        )
    )


def format_anchor(heading: str) -> str:
    """The anchor that JupyterLab gives `heading`, so that one link to a section works in both."""
    return heading.replace(" ", "-")


def get_code_styles() -> str:
    light, dark = (HtmlFormatter(style=name).get_token_style_defs(".code") for name in ("xcode", "github-dark"))
    return "\n".join(
        f"@media (prefers-color-scheme: {scheme}) {{ {' '.join(rules)} }}"
        for scheme, rules in (("light", light), ("dark", dark))
    )


def _render_mathml(tex: str, options: dict[str, Any]) -> str:
    try:
        return LatexToMathML(fancy_error=False).convert_with_local_state(tex, displaystyle=options["display_mode"])
    except LatexError as error:
        raise InvalidFormulaError(f"The formula {tex} cannot be converted to MathML: {error}") from None


def _render_wrapping_mathml(tex: str, options: dict[str, Any]) -> str:
    """MathML never wraps, so a displayed formula becomes a span for each equation, and a <math> for each side."""
    if not options["display_mode"]:
        return _render_mathml(tex, options)
    html = ""
    for equation in filter(str.strip, _split_formula(tex, r"\qquad")):
        first, *rest = _split_formula(equation, "=")
        sides = [first, *(f"{{}}={side}" for side in rest)]  # the empty group keeps the space before the sign
        html += f"<span>{''.join(_render_mathml(side, options) for side in sides)}</span>"
    return html


def _split_formula(tex: str, separator: str) -> list[str]:
    """Split `tex` at each `separator` that is outside any group or bracket."""
    parts, start, depth = [], 0, 0
    for token in re.finditer(r"\\[a-zA-Z]+|\\?.", tex):
        depth += (token[0] in OPENING_TOKENS) - (token[0] in CLOSING_TOKENS)
        if token[0] == separator and not depth:
            parts.append(tex[start : token.start()])
            start = token.end()
    return [*parts, tex[start:]]


@cache
def _get_parser(wrap_formulas: bool) -> MarkdownIt:
    renderer = _render_wrapping_mathml if wrap_formulas else _render_mathml
    return MarkdownIt().enable(["table", "strikethrough"]).use(dollarmath_plugin, renderer=renderer, double_inline=True)
