"""The entry point of a submission's kernel: python -m sentlib_tools.grading.launcher POLICY_FILE [KERNEL_ARGUMENT...]

It enters the sandbox before the process has a second thread, then starts ipykernel if there are arguments for it.
On Linux, `fork_server` calls `main` in a forked process.
"""

import errno
import gc
import json
import os
import socket
import sys
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
lazy import resource

lazy import landlockpy
lazy import pyseccomp
lazy from ipykernel import kernelapp

# The course's packages, whose directories a submission can read.
READABLE_PACKAGES = ("sentlib", "sentlib_lessons", "sentlib_tools")

COMMAND = [sys.executable, "-P", "-m", "sentlib_tools.grading.launcher"]
NO_POLICY = "unconfined"
MAX_FILE_BYTES = 10**9
MIN_LANDLOCK_ABI = 3  # earlier versions cannot deny truncate()
DENIED_SYSCALLS = ["connect", "io_uring_setup", "add_key", "keyctl", "request_key"]
# These return 0 and have no effect. An error would break shutil.copy and subprocess inside the sandbox.
IGNORED_SYSCALLS: list[str | int] = [
    *("setsid", "setpgid"),  # every descendant stays in the kernel's process group, and is killed with it
    # Landlock does not restrict changes to a file's metadata.
    *("chmod", "fchmod", "fchmodat", "chown", "fchown", "lchown", "fchownat"),
    *("utime", "utimes", "futimesat"),
    *("setxattr", "fsetxattr", "lsetxattr", "removexattr", "fremovexattr", "lremovexattr"),
    *(452, 463, 466, 469),  # fchmodat2, setxattrat, removexattrat, file_setattr: older libseccomp lacks the names
]


def find_package_directories() -> list[Path]:
    """Import READABLE_PACKAGES. In a checkout, the sandbox denies the directory listing that their import needs."""
    packages = [import_module(name) for name in READABLE_PACKAGES if find_spec(name)]
    return [Path(directory) for package in packages for directory in package.__path__]


def reduce_startup_time() -> None:
    gc.set_threshold(100_000)  # a short-lived kernel spends much of its time importing, which leaves little garbage
    # ipykernel and IPython treat the debugger and the completer as optional, and both are slow to import.
    sys.modules.update(dict.fromkeys(["debugpy", "jedi"]))  # type: ignore[arg-type]


def main(policy_path: str, *kernel_arguments: str) -> None:
    reduce_startup_time()
    if policy_path != NO_POLICY:
        _enter_sandbox(Path(policy_path))
    if kernel_arguments:
        kernelapp.launch_new_instance(list(kernel_arguments))


def _enter_sandbox(policy_path: Path) -> None:
    find_package_directories()
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    hard_limit = resource.getrlimit(resource.RLIMIT_FSIZE)[1]
    if hard_limit == resource.RLIM_INFINITY or hard_limit > MAX_FILE_BYTES:
        resource.setrlimit(resource.RLIMIT_FSIZE, (MAX_FILE_BYTES, MAX_FILE_BYTES))
    if sys.platform == "linux":
        _restrict_syscalls()
        _restrict_paths(json.loads(policy_path.read_bytes()))
    try:
        policy_path.read_bytes()
    except PermissionError:
        return
    sys.exit(f"The sandbox is not in effect: {policy_path} is readable.")


def _restrict_paths(policy: dict[str, list[str]]) -> None:
    if (version := landlockpy.abi_version()) < MIN_LANDLOCK_ABI:
        sys.exit(f"Landlock's ABI version is {version}, and {MIN_LANDLOCK_ABI} (Linux 6.2) is required")
    access, scope = landlockpy.AccessFS, landlockpy.Scope
    with landlockpy.Ruleset(scoped=scope.SIGNAL | scope.ABSTRACT_UNIX_SOCKET) as ruleset:
        ruleset.allow_path(os.devnull, access.READ_FILE | access.WRITE_FILE | access.TRUNCATE)
        ruleset.allow_path("/proc/self", access.READ_FILE | access.READ_DIR)
        for path in policy["listable"]:
            ruleset.allow_path(path, access.READ_DIR)
        for path in policy["readable"]:
            ruleset.allow_path(path, access.READ_FILE | access.EXECUTE)
        for path in policy["writable"]:
            ruleset.allow_path(path, ruleset.handled_fs & ~(access.MAKE_BLOCK | access.MAKE_CHAR))
        ruleset.restrict()


def _restrict_syscalls() -> None:
    """Deny the network, which Landlock covers only in part. The kernel only accepts connections, on Unix sockets."""
    syscall_filter = pyseccomp.SyscallFilter(pyseccomp.ALLOW)
    deny = pyseccomp.ERRNO(errno.EOPNOTSUPP)  # libzmq aborts the process if getifaddrs() fails with EPERM
    syscall_filter.add_rule(deny, "socket", pyseccomp.Arg(0, pyseccomp.NE, socket.AF_UNIX))
    for name in DENIED_SYSCALLS:
        syscall_filter.add_rule(deny, name)
    for syscall in IGNORED_SYSCALLS:
        syscall_filter.add_rule(pyseccomp.ERRNO(0), syscall)
    # Path.touch() creates a file only if utimensat() fails. It passes NULL as the argument `times`.
    syscall_filter.add_rule(deny, "utimensat", pyseccomp.Arg(2, pyseccomp.EQ, 0))
    syscall_filter.add_rule(pyseccomp.ERRNO(0), "utimensat", pyseccomp.Arg(2, pyseccomp.NE, 0))
    syscall_filter.load()


if __name__ == "__main__":
    main(*sys.argv[1:])
