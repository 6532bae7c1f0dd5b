"""Make jupyter_client get a kernel from `fork_server`, in place of starting an interpreter."""

import atexit
import contextlib
import json
import subprocess
import tempfile
from pathlib import Path
from typing import Any

import psutil
from jupyter_client.connect import KernelConnectionInfo
from jupyter_client.provisioning.local_provisioner import LocalProvisioner

from sentlib_tools.grading import fork_server, launcher


class ForkServer:
    """The client of one server process, which runs one kernel at a time and exits when this process does."""

    def __init__(self, environment: dict[str, str]) -> None:
        self.environment = environment
        self.log = tempfile.TemporaryFile()  # noqa: SIM115
        pipes: dict[str, Any] = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": self.log, "bufsize": 0}
        self.process = subprocess.Popen(fork_server.COMMAND, cwd="/", env=environment, start_new_session=True, **pipes)

    def fork_kernel(self, request: fork_server.Request) -> int:
        """Return the kernel's process id. Raises RuntimeError if the server has exited."""
        assert self.process.stdin and self.process.stdout
        with contextlib.suppress(BrokenPipeError):
            self.process.stdin.write(f"{json.dumps(request)}\n".encode())
        if reply := self.process.stdout.readline():
            return int(reply)
        self.log.seek(0)
        last_line = self.log.read().decode(errors="replace").strip().rpartition("\n")[2]
        raise RuntimeError(last_line or f"the fork server exited with status {self.process.wait()}")

    def close(self) -> None:
        self.process.communicate()
        self.log.close()


_server: ForkServer | None = None


def get_server(environment: dict[str, str]) -> ForkServer:
    """This process's server. It is replaced if it has exited, or was started with another `environment`."""
    global _server
    if not (_server and _server.environment == environment and _server.process.poll() is None):
        close_server()
        _server = ForkServer(environment)
    return _server


@atexit.register
def close_server() -> None:
    global _server
    if _server:
        _server.close()
        _server = None


class ForkedProcess(psutil.Process):
    """The part of Popen's interface that LocalProvisioner uses. The exit status of a forked kernel is not known."""

    stdin = stdout = stderr = None

    def poll(self) -> int | None:
        with contextlib.suppress(psutil.NoSuchProcess):
            if self.status() != psutil.STATUS_ZOMBIE:
                return None
        return 1

    def wait(self, timeout: float | None = None) -> int:
        """LocalProvisioner calls this only after `poll` has reported the exit."""
        return 1


class ForkProvisioner(LocalProvisioner):
    def __init__(self, server: ForkServer, **options: Any) -> None:
        super().__init__(**options)
        self.server = server

    async def launch_kernel(self, cmd: list[str], **options: Any) -> KernelConnectionInfo:
        """`cmd` must begin with `launcher.COMMAND`, and `options["stderr"]` must be a named file."""
        request = fork_server.Request(
            arguments=cmd[len(launcher.COMMAND) :],
            working_directory=options["cwd"],
            variables=dict(options["env"].items() - self.server.environment.items()),
            log_path=options["stderr"].name,
        )
        self.pid = self.pgid = self.server.fork_kernel(request)
        self.process, self.cwd = ForkedProcess(self.pid), Path(options["cwd"])
        return self.connection_info
