"""One worker's kernels are forked from one server on Linux. They must share no more than new interpreters do."""

import json
import os
import signal
import sys

import psutil
import pytest

from sentlib_tools.grading import fork_provisioner, kernel, sandbox
from sentlib_tools.grading.grades import Settings
from sentlib_tools.grading.in_kernel import VERDICT_MIME_TYPE
from sentlib_tools.grading.runner import KernelStartError, run_cells
from tests.conftest import require_dependency

pytestmark = [pytest.mark.slow, pytest.mark.skipif(sys.platform != "linux", reason="only Linux has a fork server")]
# Publishes the kernel's state as a verdict, and then changes that state.
STATE_SOURCE = f"""
import json, math, os, pathlib, random, tempfile, numpy
descriptors = [path for path in pathlib.Path("/proc/self/fd").iterdir() if path.exists()]
state = {{
    "pid": os.getpid(),
    "parent": os.getppid(),
    "group": os.getpgrp(),
    "random": random.random(),
    "numpy": numpy.random.random(),
    "home": str(pathlib.Path.home()),
    "temporary": tempfile.gettempdir(),
    "working": os.getcwd(),
    "pi": math.pi,
    "environment": pathlib.Path("/proc/self/environ").read_text() + str(os.environ),
    "descriptors": [os.readlink(path) for path in descriptors],
}}
publisher = get_ipython().display_pub
type(publisher).publish(publisher, {{{VERDICT_MIME_TYPE!r}: {{"outcome": "", "detail": json.dumps(state), "x": 1}}}})
math.pi = 3
"""


def read_kernel_state():
    [result] = run_cells([STATE_SOURCE], [], Settings())
    assert not result.error
    return json.loads(result.verdict.detail)


@pytest.fixture(scope="module")
def states():
    require_dependency(not sandbox.find_sandbox_error(), "a sandbox")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TEACHER_TOKEN", "x")
        yield [read_kernel_state(), read_kernel_state()]
    fork_provisioner.close_server()


@pytest.mark.parametrize("name", ["pid", "group", "random", "numpy", "home", "temporary", "working"])
def test_two_kernels_of_one_server_have_different_state(states, name):
    assert states[0]["parent"] == states[1]["parent"] and states[0][name] != states[1][name]


def test_a_kernel_inherits_no_change_secret_or_descriptor(states):
    assert states[1]["pi"] != 3
    assert "SENTLIB_PROGRESS" in states[1]["environment"] and "TEACHER_TOKEN" not in states[1]["environment"]
    server_descriptors = {os.readlink(f"/proc/{states[1]['parent']}/fd/{number}") for number in range(3)}  # noqa: PTH115
    assert not server_descriptors & set(states[1]["descriptors"])


def test_the_server_has_one_thread_and_is_replaced_if_it_is_killed(states):
    server = psutil.Process(states[1]["parent"])
    assert server.num_threads() == 1
    server.send_signal(signal.SIGKILL)
    os.waitid(os.P_PID, server.pid, os.WEXITED | os.WNOWAIT)
    assert read_kernel_state()["parent"] != server.pid


def test_without_the_server_a_kernel_is_a_new_interpreter_as_on_other_systems(states, monkeypatch):
    monkeypatch.setattr(kernel, "USES_FORK_SERVER", False)
    state = read_kernel_state()
    assert state["parent"] == os.getpid() and "TEACHER_TOKEN" not in state["environment"]


def test_a_server_that_cannot_start_is_reported_with_its_error(tmp_path, monkeypatch):
    (tmp_path / "ipykernel.py").write_text("raise ImportError('synthetic failure')")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    with pytest.raises(KernelStartError, match="synthetic failure"):
        run_cells(["pass"], [], Settings())
    fork_provisioner.close_server()
