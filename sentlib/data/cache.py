"""The user's cache of fetched data. A source is verified, then added atomically under a file lock."""

import os
import shutil
import tempfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path

import platformdirs
lazy import nltk
lazy from filelock import FileLock, Timeout

from sentlib.data.catalogue import CacheWriteError, FetchError, hash_directory, load_fetched_catalogue
from sentlib.views.progress import wait_with_progress
lazy from sentlib.data import downloads


def get_cache_directory() -> Path:
    """The cache has the layout of an NLTK data directory: each source is in corpora/ under its id."""
    return Path(os.environ.get("SENTLIB_DATA") or platformdirs.user_cache_path("sentlib", False)).expanduser().resolve()


def is_offline() -> bool:
    return os.environ.get("SENTLIB_DATA_SOURCE") == "offline"


def fetch_source(name: str) -> Path:
    """The verified directory of source `name` in data/catalogue/fetched.toml. It is downloaded if missing."""
    fetch_sources([name])
    return get_cache_directory() / "corpora" / name


def nltk_folder(name: str) -> str:
    """`fetch_source` for NLTK's corpus readers, which open only what is on NLTK's own search path.

    After `nltk_folder("wordnet")`, `nltk.corpus.wordnet` reads this copy too.
    """
    directory, root = fetch_source(name), str(get_cache_directory())
    nltk.data.path[:] = [root, *(other for other in nltk.data.path if other != root)]
    return str(directory)


def fetch_sources(names: Iterable[str] | None = None) -> list[str]:
    """Download those of `names` (by default, all sources) that the cache lacks, and return their names.

    A complete cache is only read, so it may be read-only.
    """
    names = list(load_fetched_catalogue() if names is None else names)
    for name in names:
        if name not in load_fetched_catalogue():
            raise ValueError(f"There is no source called {name!r}. Choose from {', '.join(load_fetched_catalogue())}.")
    if not (required_names := _find_missing(names)):
        return []
    with _lock_cache(", ".join(required_names)) as temporary_directory:
        required_names = _find_missing(names)  # another kernel may have fetched them while this one waited
        _download_sources(required_names, temporary_directory)
    return required_names


def get_model_directory(name: str) -> Path:
    """The cache directory of the pretrained model `name`. It may not exist."""
    return get_cache_directory() / "models" / name


def store_model(name: str, download: Callable[[Path], Path]) -> Path:
    return store_directory(get_model_directory(name), download)


def store_directory(directory: Path, download: Callable[[Path], Path]) -> Path:
    """Return `directory`, which is in the cache. If it is missing, copy it from `download(temporary_directory)`."""
    if not directory.is_dir():
        with _lock_cache(directory.name) as temporary_directory:
            if not directory.is_dir():
                _install_directory(download(temporary_directory), directory, temporary_directory)
    return directory


def _download_sources(required_names: list[str], temporary_directory: Path) -> None:
    failures = []
    for download in downloads.select_downloaders():
        missing_names = [name for name in _find_missing(required_names) if downloads.can_provide(download, name)]
        if not missing_names:
            continue
        try:
            for directory in download(missing_names, temporary_directory):
                if not _find_missing([directory.name]):
                    continue
                if _is_intact(directory):
                    target = get_cache_directory() / "corpora" / directory.name
                    unused_files = load_fetched_catalogue()[directory.name].unused_files
                    _install_directory(directory, target, temporary_directory, unused_files)
                elif directory.name in missing_names:
                    failures.append(f"a copy of {directory.name} does not match the catalogue's SHA-256")
        except downloads.DownloadError as error:
            failures.append(str(error))
    if missing_names := _find_missing(required_names):
        raise FetchError(
            f"Could not get {', '.join(missing_names)}: {'; '.join(dict.fromkeys(failures))}. "
            "Run `sentlib fetch` when you are online, "
            f"or run it on another machine and copy the directory that it names to {get_cache_directory()}."
        )


def _find_missing(names: Iterable[str]) -> list[str]:
    return [name for name in names if not _is_intact(get_cache_directory() / "corpora" / name)]


def _is_intact(directory: Path) -> bool:
    source = load_fetched_catalogue()[directory.name]
    try:
        return hash_directory(directory, source.files) == source.sha256
    except OSError:  # unreadable, or being replaced at this moment
        return False


def _install_directory(
    directory: Path, target: Path, temporary_directory: Path, unused_files: Sequence[str] = ()
) -> None:
    """Copy `directory` to a staging directory, then rename that to `target`, so that the change is atomic."""
    staging_directory = temporary_directory / "verified"
    staging_directory.mkdir()
    # Copy only the contents: NLTK rejects links, and a shared cache needs the permissions of its owner's umask.
    for path in filter(Path.is_file, directory.rglob("*")):
        if any(map(path.match, unused_files)):
            continue
        destination = staging_directory / path.relative_to(directory)
        destination.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(path, destination)
    target.parent.mkdir(exist_ok=True)
    if target.exists():  # the user may have modified it deliberately, so keep a backup
        target.rename(Path(tempfile.mkdtemp(prefix="replaced-", dir=get_cache_directory())) / target.name)
    staging_directory.rename(target)


@contextmanager
def _lock_cache(description: str) -> Iterator[Path]:
    """Hold the cache's lock, and yield a temporary directory. The system releases the lock if the process dies."""
    temporary_root = get_cache_directory() / "sentlib-unfinished"

    def try_acquire(timeout_seconds: float) -> bool:
        try:
            stack.enter_context(lock.acquire(timeout=timeout_seconds))
        except Timeout:
            return False
        return True

    try:
        get_cache_directory().mkdir(parents=True, exist_ok=True)
        lock = FileLock(get_cache_directory() / "sentlib.lock")
        with ExitStack() as stack:
            wait_with_progress(try_acquire, "Waiting for another notebook that is fetching data")
            shutil.rmtree(temporary_root, ignore_errors=True)  # left by a killed process
            stack.callback(shutil.rmtree, temporary_root, ignore_errors=True)
            temporary_root.mkdir(exist_ok=True)
            yield Path(tempfile.mkdtemp(dir=temporary_root))
    except OSError as error:  # a full disk, or a read-only shared cache
        raise CacheWriteError(
            f"Could not get {description}: {get_cache_directory()} has no readable copy, "
            f"and could not store one: {error.strerror or error}. "
            "Ask its owner to run `sentlib fetch` and let everyone read it. "
            "Set SENTLIB_DATA to use a directory of your own."
        ) from None
