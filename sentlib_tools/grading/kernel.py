"""A submission's kernel: its directories, its environment variables, and the processes that it starts."""

import contextlib
import os
import signal
import site
import subprocess
import sys
import time
from pathlib import Path
from queue import Empty
from typing import Any

import psutil
from jupyter_client.kernelspec import KernelSpec
from jupyter_client.manager import KernelManager

from sentlib.data.cache import get_cache_directory
from sentlib.discovery import DIRECTORIES_VARIABLE, find_added_directories
from sentlib_tools.grading import fork_provisioner, launcher, sandbox
from sentlib_tools.grading.grades import Settings

# Prefixes of the variables that a confined kernel inherits. Any other variable may hold a credential.
INHERITED_VARIABLES = ("PATH", "LANG", "LC_", "TZ", "LD_LIBRARY_PATH", "PYTHON", "PYTEST_CURRENT_TEST")
# Prefixes of the variables that would override the temporary home directory.
HOME_VARIABLES = ("XDG_", "JUPYTER", "IPYTHONDIR", "MPLCONFIGDIR")
USES_FORK_SERVER = sys.platform == "linux"
POLL_INTERVAL_SECONDS = 0.1
RECONNECT_INTERVAL_MILLISECONDS = 5  # the client connects before the kernel listens, and ZeroMQ's default is 100
KERNEL_OPTIONS = ["--HistoryManager.enabled=False", "--IPKernelApp.capture_fd_output=False"]


class Kernel:
    """Creates `directory`/sandbox, the only directory in which a confined kernel can write."""

    def __init__(self, directory: Path, settings: Settings) -> None:
        self.directory, self.settings = directory, settings
        self.writable_directory = directory / "sandbox"
        for name in ("home", "work", "tmp"):
            (self.writable_directory / name).mkdir(parents=True)
        self.manager: Any = None
        self.processes: set[psutil.Process] = set()
        self.pid = 0

    def start(self, startup_timeout: float, **nbval_options: Any) -> tuple[Any, Any]:
        """Replaces nbval's `start_new_kernel`. The working directory must be two levels below `directory`."""
        nbval_options["stderr"].close()
        self.manager = KernelManager(connection_file=str(self.writable_directory / "connection.json"))
        command = [*launcher.COMMAND, launcher.NO_POLICY]
        if self.settings.is_confined:
            policy_path = self.directory / "policy.json"
            command = sandbox.build_launch_command(policy_path, self.writable_directory, self.settings.private_paths)
        if sys.platform != "win32":
            # A socket's path is limited to about 100 bytes, so it is relative.
            self.manager.transport, self.manager.ip = "ipc", "../../sandbox/socket"
        argv = [*command, "-f", "{connection_file}", *KERNEL_OPTIONS]
        self.manager._kernel_spec = KernelSpec(argv=argv, language="python")
        environment = _build_environment(self.settings.is_confined, self.writable_directory)
        if USES_FORK_SERVER:
            # No file can be created below os.devnull, so the server has no home directory.
            server = fork_provisioner.get_server(_build_environment(self.settings.is_confined, Path(os.devnull)))
            self.manager.provisioner = fork_provisioner.ForkProvisioner(
                server, kernel_spec=self.manager.kernel_spec, parent=self.manager
            )
        log_path, working_directory = self.directory / "stderr.log", str(self.writable_directory / "work")
        with log_path.open("wb") as log:
            self.manager.start_kernel(cwd=working_directory, env=environment, stdout=subprocess.DEVNULL, stderr=log)
        self.pid = self.manager.provisioner.pid
        self.processes.add(psutil.Process(self.pid))
        client = self.manager.client()
        client.context.reconnect_ivl = RECONNECT_INTERVAL_MILLISECONDS
        client.start_channels(hb=False)  # the heartbeat is unused, and its thread takes up to a second to stop
        # Unlike `wait_for_ready`, this does not wait for the IOPub channel to be silent. nbval tests that channel.
        client.kernel_info()
        deadline = time.monotonic() + startup_timeout
        while self.manager.is_alive() and time.monotonic() < deadline:
            with contextlib.suppress(Empty):
                client.get_shell_msg(timeout=POLL_INTERVAL_SECONDS)
                return self.manager, client
        client.stop_channels()
        last_line = log_path.read_text(errors="replace").strip().rpartition("\n")[2]
        raise RuntimeError(last_line or f"the kernel exited, or did not reply within {startup_timeout:g} seconds")

    def update_processes(self) -> None:
        """Record the kernel's descendants, including orphans that remain in its process group."""
        if not (self.settings.is_confined and sys.platform == "linux"):  # there, no process can leave the group
            with contextlib.suppress(psutil.Error):
                self.processes.update(psutil.Process(self.pid).children(recursive=True))
        if sys.platform != "win32":
            for pid in psutil.pids():
                with contextlib.suppress(psutil.Error, OSError):
                    if os.getpgid(pid) == self.pid:
                        self.processes.add(psutil.Process(pid))

    def measure_memory_bytes(self) -> int:
        """The total resident memory of the recorded processes."""
        total = 0
        for process in self.processes:
            with contextlib.suppress(psutil.Error):
                total += process.memory_info().rss
        return total

    def kill_processes(self) -> None:
        if self.pid:
            self.update_processes()
            if sys.platform != "win32":
                with contextlib.suppress(OSError):
                    os.killpg(self.pid, signal.SIGKILL)  # unlike the loop below, it cannot miss a new process
        for process in self.processes:
            with contextlib.suppress(psutil.Error):
                process.kill()
        self.pid = 0


def _build_environment(is_confined: bool, writable_directory: Path) -> dict[str, str]:
    inherited = {name: value for name, value in os.environ.items() if not name.startswith(HOME_VARIABLES)}
    if is_confined:
        inherited = {name: value for name, value in inherited.items() if name.startswith(INHERITED_VARIABLES)}
        inherited["SENTLIB_DATA_SOURCE"] = "offline"
    return {
        **inherited,
        **dict.fromkeys(["HOME", "USERPROFILE", "APPDATA", "LOCALAPPDATA"], str(writable_directory / "home")),
        **dict.fromkeys(["TMPDIR", "TEMP", "TMP"], str(writable_directory / "tmp")),
        # By default these two are below the real home directory.
        "PYTHONUSERBASE": site.getuserbase(),
        "SENTLIB_DATA": str(get_cache_directory()),
        DIRECTORIES_VARIABLE: os.pathsep.join(map(str, find_added_directories())),
        "SENTLIB_PROGRESS": "off",
        # `!pip install` returns at once, and does not change the environment of an unconfined kernel.
        **dict.fromkeys(["PIP_NO_INDEX", "PIP_DRY_RUN"], "1"),
        # The cores are divided between submissions.
        **dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"], "1"),
    }
