"""Static analysis of the global names that a piece of code defines and needs."""

import symtable
import warnings
from functools import cache
from typing import NamedTuple

from IPython.core.inputtransformer2 import TransformerManager


class Names(NamedTuple):
    defined: frozenset[str] = frozenset()
    assigned: frozenset[str] = frozenset()  # defined, but not by an import
    needed: frozenset[str] = frozenset()  # used but not defined, builtins included


@cache
def find_names(source: str) -> Names:
    """The global names of `source`, which may use IPython's magics. There are none if it has a syntax error."""
    try:
        with warnings.catch_warnings(action="ignore", category=SyntaxWarning):
            module = symtable.symtable(TransformerManager().transform_cell(source), "<cell>", "exec")
    except SyntaxError:
        return Names()
    symbols = module.get_symbols()
    assigned = frozenset(s.get_name() for s in symbols if s.is_assigned() and not s.is_comp_iter())
    defined = assigned | {symbol.get_name() for symbol in symbols if symbol.is_imported()}
    return Names(defined, assigned, frozenset(_find_used_globals(module) - defined))


def _find_used_globals(table: symtable.SymbolTable) -> set[str]:
    names = {s.get_name() for s in table.get_symbols() if s.is_referenced() and s.is_global() and not s.is_comp_iter()}
    return names.union(*map(_find_used_globals, table.get_children()))
