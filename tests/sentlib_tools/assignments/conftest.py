import pytest

from sentlib.practice import syllabus
from sentlib.practice.handout import session
from sentlib_tools.assignments.assignment import load_assignment
from tests.sentlib_tools.assignments.fixtures import write_assignment


@pytest.fixture(scope="package")
def assignment(tmp_path_factory):
    return load_assignment(write_assignment(tmp_path_factory.mktemp("teacher")))


@pytest.fixture
def displayed(monkeypatch):
    """What a handout that runs in this process displays. Its exercises are unregistered afterwards."""
    outputs = []
    monkeypatch.setattr(session, "display", outputs.append)
    monkeypatch.setattr(syllabus, "_handout_exercises", {})
    return outputs
