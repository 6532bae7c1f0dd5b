"""Calls from the page to Python, and events from Python to the page. Both carry JSON."""

import json
import pkgutil
from typing import Any
lazy import traceback

lazy import worker_scope  # worker.js registers it


def handle_call(name: str, arguments: str) -> str:
    """Call the function `name`, such as "package.module:function"."""
    try:
        return json.dumps({"result": pkgutil.resolve_name(name)(*json.loads(arguments))}, allow_nan=False)
    except BaseException as error:  # SystemExit would end the interpreter
        details = {"type": type(error).__name__, "message": str(error), "traceback": traceback.format_exc()}
        return json.dumps({"error": details})


def dispatch_event(name: str, detail: Any = None) -> None:
    """Dispatch a CustomEvent on the page's `Python` object at once, even in the middle of a call."""
    worker_scope.postEvent(name, json.dumps(detail))
