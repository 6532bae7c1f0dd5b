"""Run Python code as the web edition must: python -m tests.restricted_python < code.py

Only the standard library, the course and ALLOWED_PACKAGES can be imported. No thread or process can start, and no
corpus or lexicon can be read except those of ALLOWED_DATA_PACKAGES.
"""

import os
import sys
import threading
from importlib import metadata, util
from types import ModuleType

ALLOWED_PACKAGES = {"numpy", "jinja2", "markupsafe", "ipywidgets", "traitlets", "comm", "fsrs", "platformdirs"}
ALLOWED_PACKAGES |= {"typing_extensions", "textblob", "sentlib", "sentlib_lessons"}
ALLOWED_DATA_PACKAGES = {"afinn", "vaderSentiment"}  # their terms allow redistribution


class ImportBlocker:
    @staticmethod
    def find_spec(name, path=None, target=None):
        package = name.partition(".")[0]
        if package not in ALLOWED_PACKAGES | sys.stdlib_module_names and not package.startswith("_sysconfigdata"):
            raise ModuleNotFoundError(f"{name} is blocked", name=name)


def refuse_call(*arguments, **options):
    raise RuntimeError("threads and processes are blocked")


def register_module(name, **attributes):
    sys.modules[name] = ModuleType(name)
    vars(sys.modules[name]).update(attributes)


def restrict_interpreter():
    # ipywidgets imports these names, so a host without IPython has to supply them.
    register_module("IPython", get_ipython=lambda: None)
    register_module("IPython.display", display=lambda *objects, **options: None, clear_output=None)
    register_module("IPython.core.interactiveshell", InteractiveShell=None)
    # TextBlob's tagger needs only the standard library, but the package's __init__.py imports NLTK.
    register_module("textblob", __path__=util.find_spec("textblob").submodule_search_locations)
    sys.meta_path.insert(0, ImportBlocker)
    threading.Thread.start = refuse_call
    sys.addaudithook(lambda event, _: event in ("subprocess.Popen", "os.fork") and refuse_call())
    find_distribution = metadata.distribution
    metadata.distribution = lambda name: find_distribution(name if name in ALLOWED_DATA_PACKAGES else "blocked")
    os.environ.update(SENTLIB_DATA=os.devnull, SENTLIB_DATA_SOURCE="offline", SENTLIB_PROGRESS="off")


if __name__ == "__main__":
    restrict_interpreter()
    exec(sys.stdin.read(), {"__name__": "__main__"})
