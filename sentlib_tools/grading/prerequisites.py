"""What an exercise needs from the grader's machine: data, models, time and memory. Their absence costs no points."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace

from sentlib.data.cache import fetch_sources
from sentlib.data.catalogue import load_fetched_catalogue, load_model_catalogue
from sentlib.data.pretrained import find_missing_packages, store_pretrained_model
from sentlib.discovery import find_lessons
from sentlib.practice import syllabus
from sentlib.practice.measured import CORE_COUNT
from sentlib_tools.grading.grades import Settings

MISSING_DATA = re.compile(r"Could not get ([\w./-]+)")  # how a DataError begins
SCORING_SECONDS = 60  # beyond a project's own limit, for loading its data and scoring
NEURAL_MEMORY_MEGABYTES = 4000  # Flan-T5 and PyTorch alone take about 2,000
NEURAL_MESSAGE = 'These exercises need the neural extra, which the grader lacks: `pip install -e ".[neural]"`.'


def fetch_missing_data(errors: Iterable[str]) -> set[str]:
    """Fetch the catalogued sources and models that `errors` name, and return their names.

    The sandbox has no network, so the grader fetches for it. Raises DataError if it cannot.
    """
    names = {name for error in errors for name in MISSING_DATA.findall(error)}
    source_names = names & load_fetched_catalogue().keys()
    model_names = set() if find_missing_packages() else names & load_model_catalogue().keys()
    fetch_sources(sorted(source_names))
    for name in sorted(model_names):
        store_pretrained_model(name)
    return source_names | model_names


def lacks_neural_extra(lesson_id: str) -> bool:
    return find_lessons()[lesson_id].exercises_require_neural and bool(find_missing_packages())


def extend_limits(settings: Settings, lessons: Sequence[str], own_exercises: Iterable[object] = ()) -> Settings:
    """`settings` with memory for a pretrained model, and time for a project on the one core that a submission gets."""
    exercises = [*own_exercises, *(e for lesson in lessons for e in syllabus.load_exercises(lesson).values())]
    limits = filter(None, (getattr(exercise, "time_limit_seconds", None) for exercise in exercises))
    timeouts = [settings.timeout_seconds, *(CORE_COUNT * limit + SCORING_SECONDS for limit in limits)]
    is_neural = any(find_lessons()[lesson].exercises_require_neural for lesson in lessons)
    memory_megabytes = max(settings.memory_megabytes, NEURAL_MEMORY_MEGABYTES if is_neural else 0)
    return replace(settings, timeout_seconds=max(timeouts), memory_megabytes=memory_megabytes)
