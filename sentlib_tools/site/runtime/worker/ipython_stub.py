"""A stub for IPython, which the worker does not have."""

import sys
from types import ModuleType

IPYTHON_NAMES: dict[str, dict[str, object]] = {
    "IPython": {"get_ipython": lambda: None},
    "IPython.display": {"display": lambda *_, **__: None, "clear_output": lambda *_, **__: None},
    "IPython.core": {},
    "IPython.core.interactiveshell": {"InteractiveShell": object},
}


def install_ipython_stub() -> None:
    """Define the names that ipywidgets imports from IPython. It needs none of them outside a kernel."""
    for name, attributes in IPYTHON_NAMES.items():
        sys.modules[name] = ModuleType(name)
        vars(sys.modules[name]).update(attributes)
