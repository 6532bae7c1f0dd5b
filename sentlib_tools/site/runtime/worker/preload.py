"""The part of start-up that a memory snapshot saves on later visits."""

import importlib
import sys

from sentlib_tools.site.runtime.worker.ipython_stub import install_ipython_stub
lazy from sentlib.views.html import render

MODULES = (
    "sentlib.labs.lab",
    "sentlib.labs.controls",
    "sentlib_tools.site.runtime.worker.bridge",
    "sentlib_tools.site.runtime.worker.calls",
    "sentlib_tools.site.runtime.worker.cells",
)
MACRO_TEMPLATES = ("parts.html", "naive_bayes_parts.html")  # rendering one only compiles it


def preload_modules() -> bool:
    """Return whether a snapshot can be taken now. One cannot restore an extension module, such as numpy's."""
    install_ipython_stub()
    for name in MODULES:
        importlib.import_module(name)
    for template in MACRO_TEMPLATES:
        render(template)
    return "numpy" not in sys.modules
