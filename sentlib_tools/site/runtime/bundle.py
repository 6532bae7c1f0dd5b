"""The course's own code and data, as the worker has them."""

from pathlib import Path

from sentlib.paths import DATA, PACKAGE
from sentlib_tools.site.practice.bundle import get_bundle_files
from sentlib_tools.site.runtime.lesson_files import DATA_SUFFIXES, collect_lesson_files
from sentlib_tools.site.source_files import CODE_SUFFIXES, read_directory

RUNTIME_DIRECTORY = Path(__file__).parent
# The course's tables are named, because a user's reviews or a licensed lexicon may lie beside them in a checkout.
DATA_NAMES = (
    *("affective_states.csv", "audit_names.csv", "audit_pairs.csv", "audit_templates.csv", "cafe_reviews.csv"),
    *("error_causes.csv", "hard_cases.csv", "liwc_sample.dic", "mpqa_sample.tff", "opinion_words.toml"),
    *("prompt_references.csv", "theme_words.toml", "toy.csv"),
)


def collect_course_files(solutions: bool) -> dict[str, bytes]:
    """The content of each file by its path, laid out as in a checkout."""
    files = read_directory(PACKAGE, "sentlib/", CODE_SUFFIXES | DATA_SUFFIXES)
    files = {path: content for path, content in files.items() if not path.startswith("sentlib/course/")}  # in a wheel
    files |= read_directory(RUNTIME_DIRECTORY / "worker", "sentlib_tools/site/runtime/worker/")
    files |= read_directory(DATA / "catalogue", "data/catalogue/", {".toml"})
    files |= {f"data/{name}": (DATA / name).read_bytes() for name in DATA_NAMES}
    return files | collect_lesson_files() | get_bundle_files(solutions)
