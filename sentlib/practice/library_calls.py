"""Detects an answer that delegates its task to sentlib, under any name and through any wrapper."""

import inspect
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from types import FrameType
from typing import Any

lazy from sentlib.text.negation import ends_scope, is_negator, is_word
lazy from sentlib.text.tokens import tokenize

COURSE_PACKAGES = ("sentlib", "sentlib_lessons", "sentlib_tools")
# These run during an answer's call but compute nothing for it: they consume a generator that it returns,
# end the recording, and receive its output while it is graded or runs in a browser.
IGNORED_MODULES = ("sentlib.practice.answers", __name__, "sentlib_tools.grading", "sentlib_tools.site")


@contextmanager
def record_library_calls(allowed_helpers: Iterable[Callable[..., Any]]) -> Iterator[list[str]]:
    """Yield a list that names each sentlib function or class that this thread calls from outside sentlib.

    Calls of `allowed_helpers` are not recorded, nor are those of the general helpers, which solve no exercise.
    A class stands for every function in its own module and in those of its base classes.
    """
    helpers = [tokenize, is_word, is_negator, ends_scope, *allowed_helpers]
    allowed_modules = {base.__module__ for helper in helpers for base in getattr(helper, "__mro__", ())}
    allowed_code = {helper.__code__ for helper in helpers if inspect.isfunction(helper)}
    function_names: list[str] = []
    entry_frame: FrameType | None = None  # calls made below this frame are not the answer's own

    def handle_event(frame: FrameType, event: str, argument: object) -> None:
        nonlocal entry_frame
        if event == "return" and frame is entry_frame:
            entry_frame = None
        elif event == "call" and entry_frame is None:
            module, code = frame.f_globals.get("__name__", ""), frame.f_code
            # The interpreter runs these by itself: a module's import, and a finalizer during garbage collection.
            if code.co_filename.startswith("<frozen importlib") or code.co_name == "__del__":
                entry_frame = frame
            elif module.partition(".")[0] in COURSE_PACKAGES and not module.startswith(IGNORED_MODULES):
                entry_frame = frame
                if code not in allowed_code and module not in allowed_modules:
                    name = type(frame.f_locals["self"]).__name__ if "self" in frame.f_locals else code.co_qualname
                    function_names.append(f"{module}.{name}")

    previous_profiler = sys.getprofile()
    sys.setprofile(handle_event)
    try:
        yield function_names
    finally:
        sys.setprofile(previous_profiler)
