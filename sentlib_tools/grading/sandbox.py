"""The sandbox policy: which paths a submission can read and write, and the command that enforces it.

Linux uses Landlock and seccomp, which `launcher` applies. macOS uses sandbox-exec. Other systems have no sandbox.
"""

import json
import mimetypes
import subprocess
import sys
import sysconfig
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from sentlib.discovery import find_lessons
from sentlib.files import write_atomically
from sentlib.paths import COURSE, DATA
from sentlib_tools.grading import launcher
lazy from sentlib.data.cache import get_cache_directory

SYSTEM_PATHS = [
    *("/bin", "/lib", "/lib64", "/nix/store", "/usr/bin", "/usr/lib", "/usr/lib64", "/usr/libexec", "/usr/share"),
    *("/etc/fonts", "/etc/ld.so.cache", "/etc/localtime", "/etc/nsswitch.conf", "/etc/os-release", "/etc/passwd"),
    *("/etc/ssl/certs", "/etc/ssl/openssl.cnf", "/usr/local/lib", "/dev/random", "/dev/urandom", "/dev/zero"),
    *("/proc/cpuinfo", "/proc/meminfo", "/proc/stat", "/sys/devices/system/cpu", "/sys/fs/cgroup"),
    *("/System/Library", "/opt/homebrew/Cellar", "/opt/local/lib", "/usr/local/Cellar", "/var/db/timezone"),  # macOS
    *mimetypes.knownfiles,
]
MACOS_PROFILE = """(version 1)
(deny default)
(allow process-exec process-fork sysctl-read file-read-metadata)
(allow signal process-info* (target same-sandbox))
(allow mach-lookup (global-name "com.apple.system.opendirectoryd.libinfo"))
(allow file-read* file-map-executable (literal "/") {listable} {readable})
(allow file-read* file-write* (literal "/dev/null") {writable})
(allow system-socket (socket-domain AF_UNIX))
(allow network-bind network-inbound {writable})
"""


def find_sandbox_error() -> str:
    """Start a process in the sandbox. Return why that failed, or an empty string if it succeeded."""
    if sys.platform not in ("linux", "darwin"):
        return f"there is none for the platform {sys.platform}"
    with tempfile.TemporaryDirectory(prefix="sentlib-") as temporary:
        writable_directory = Path(temporary, "sandbox")
        writable_directory.mkdir()
        command = build_launch_command(Path(temporary, "policy.json"), writable_directory, [])
        try:
            process = subprocess.run(command, cwd=writable_directory, capture_output=True, text=True, errors="replace")
        except OSError as error:
            return str(error)
    last_line = process.stderr.strip().rpartition("\n")[2]
    return (last_line or f"its process exited with status {process.returncode}") if process.returncode else ""


def build_launch_command(policy_path: Path, writable_directory: Path, private_paths: Sequence[Path]) -> list[str]:
    """The command that runs `launcher` in the sandbox. `private_paths` stay unreadable inside a readable directory."""
    solution_paths = [COURSE / "solutions"]
    for lesson in find_lessons().values():
        solution_paths += [*lesson.directory.glob("exercises.md*"), *lesson.directory.glob(".ipynb_checkpoints")]
        solution_paths.append(lesson.get_notebook_path("solutions").parent)
    hidden_paths = {path.resolve() for path in (*solution_paths, policy_path, *private_paths)}
    roots = {path.resolve() for path in _list_readable_roots() if path.exists()}
    policy = {
        "listable": sorted(str(root) for root in roots if root.is_dir()),
        "readable": sorted(map(str, _subtract_paths(roots, hidden_paths))),
        "writable": [str(writable_directory.resolve())],
    }
    write_atomically(policy_path, json.dumps(policy))
    command = [*launcher.COMMAND, str(policy_path)]
    if sys.platform == "darwin":
        return ["/usr/bin/sandbox-exec", "-p", _build_macos_profile(policy), *command]
    return command


def _list_readable_roots() -> list[Path]:
    """Not all of sys.path or sys.prefix: a checkout is on sys.path, and it holds solutions/ and my-course/."""
    python_entries = ("bin", "lib", "lib64", "pyvenv.cfg", "Python", "Resources")  # the last two are macOS's
    return [
        *launcher.find_package_directories(),
        DATA,
        get_cache_directory() / "corpora",
        get_cache_directory() / "models",
        *(Path(prefix, entry) for prefix in (sys.prefix, sys.base_prefix) for entry in python_entries),
        Path(sys.executable),
        Path(sysconfig.get_path("stdlib")),
        *(path for path in map(Path, sys.path) if path.name in ("site-packages", "dist-packages")),
        *map(Path, SYSTEM_PATHS),
    ]


def _subtract_paths(paths: Iterable[Path], hidden_paths: set[Path]) -> Iterator[Path]:
    """Landlock has no deny rule, so a directory that contains a hidden path is replaced by its other entries."""
    ancestors = {ancestor for path in hidden_paths for ancestor in path.parents}
    for path in paths:
        if path in ancestors:
            yield from _subtract_paths((entry for entry in path.iterdir() if not entry.is_symlink()), hidden_paths)
        elif path not in hidden_paths:
            yield path


def _build_macos_profile(policy: dict[str, list[str]]) -> str:
    def format_filters(kind: str, paths: Iterable[str | Path]) -> str:
        return " ".join(f"({kind} {json.dumps(str(path), ensure_ascii=False)})" for path in paths)

    # An import lists the directory that contains its package. A `literal` filter excludes the subdirectories.
    parents = {Path(path).parent for path in policy["readable"]}
    return MACOS_PROFILE.format(
        listable=format_filters("literal", sorted(parents)),
        readable=format_filters("subpath", policy["readable"]),
        writable=format_filters("subpath", policy["writable"]),
    )
