"""Pretrained models. They need the `neural` extra, and are downloaded on first use."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache, partial
from importlib.util import find_spec
from pathlib import Path
from typing import Any

lazy import huggingface_hub
lazy import spacy
lazy import transformers

from sentlib.data import downloads
from sentlib.data.cache import get_model_directory, is_offline, store_model
from sentlib.data.catalogue import DataError, load_model_catalogue
from sentlib.views.progress import run_with_progress

PACKAGES = ("torch", "transformers", "spacy")
DISTILBERT = "distilbert/distilbert-base-uncased-finetuned-sst-2-english"
PARSER, PARSER_VERSION = "en_core_web_sm", "3.8.0"
PARSER_DIRECTORY = f"{PARSER}-{PARSER_VERSION}"
REMEDY = "Run `sentlib fetch` when you are online; on a shared machine, ask the owner of its data to."


def find_missing_packages() -> list[str]:
    """The packages of the neural extra that are not installed."""
    return [name for name in PACKAGES if find_spec(name) is None]


def require_neural() -> None:
    """Raise ModuleNotFoundError, with the command to run, if the neural extra is not installed."""
    if missing := find_missing_packages():
        raise ModuleNotFoundError(
            f"This needs the neural extra (not installed: {', '.join(missing)}). Close JupyterLab and run "
            '`python3 start.py --neural`. In an environment of your own, run `pip install -e ".[neural]"` '
            "in the course's folder and restart the kernel."
        )


@cache
def load_distilbert() -> tuple[Any, Any]:
    """The tokenizer and the network."""
    require_neural()
    return run_with_progress(_read_distilbert, "Loading DistilBERT")


@cache
def load_parser() -> Any:
    """spaCy's small English pipeline. Call it on a text to get the parse."""
    require_neural()
    name_or_path = _find_parser(
        run_with_progress(lambda: spacy, "Loading spaCy")
    )  # the first use resolves the lazy import
    return run_with_progress(lambda: spacy.load(name_or_path, exclude=["ner"]), "Loading the parser")


def fetch_model(name: str) -> str:
    """What to pass to `from_pretrained` for the model `name`.

    For a model of data/catalogue/models.toml that is a directory with its pinned revision, downloaded if missing.
    Any other name, or a path, is returned as it is.
    """
    require_neural()
    transformers.logging.disable_progress_bar()  # it would stay in the notebook's output
    if (model := load_model_catalogue().get(name)) is None:
        return name
    directory = get_model_directory(model.directory)
    return str(directory if directory.is_dir() else _download_model(name))


@contextmanager
def silence_transformers() -> Iterator[None]:
    """Let Transformers log only errors, since its warnings would stay in a notebook's output."""
    verbosity = transformers.logging.get_verbosity()
    transformers.logging.set_verbosity_error()
    try:
        yield
    finally:
        transformers.logging.set_verbosity(verbosity)


def fetch_models() -> None:
    """Store every model in the course's cache, which a class or an offline machine can then use."""
    for name in load_model_catalogue():
        store_pretrained_model(name)
    if not get_model_directory(PARSER_DIRECTORY).is_dir() and _find_parser(spacy) == PARSER:
        store_model(PARSER_DIRECTORY, lambda _: spacy.util.get_package_path(PARSER) / PARSER_DIRECTORY)


def store_pretrained_model(name: str) -> None:
    """Copy the catalogued model `name` to the course's cache, unless it is there."""
    store_model(load_model_catalogue()[name].directory, lambda _: _download_model(name))


def _read_distilbert() -> tuple[Any, Any]:
    directory = fetch_model(DISTILBERT)
    network = transformers.AutoModelForSequenceClassification.from_pretrained(directory)
    return transformers.AutoTokenizer.from_pretrained(directory), network.requires_grad_(False)


def _download_model(name: str) -> Path:
    """Return the model's directory in Hugging Face's cache. A complete one is used without a request."""
    huggingface_hub.logging.set_verbosity_error()
    model = load_model_catalogue()[name]
    download = partial(huggingface_hub.hf_hub_download, name, revision=model.revision, local_files_only=is_offline())
    try:
        paths = run_with_progress(lambda: list(map(download, model.files)), f"Fetching {name} ({model.megabytes} MB)")
    except Exception as error:  # the hub passes on whatever its HTTP client raises
        cause = "SENTLIB_DATA_SOURCE=offline forbids a download" if is_offline() else str(error).partition("\n")[0]
        raise DataError(f"Could not get {name}: {cause}. {REMEDY}") from error
    return Path(paths[0]).parent


def _find_parser(spacy: Any) -> str | Path:
    """The name of the installed pipeline, or its directory in the course's cache. It is downloaded if missing."""
    directory = get_model_directory(PARSER_DIRECTORY)
    if directory.is_dir():
        return directory
    if spacy.util.is_package(PARSER):
        return PARSER
    downloaders = downloads.select_downloaders()
    if is_offline():
        raise DataError(f"Could not get {PARSER}: SENTLIB_DATA_SOURCE=offline forbids a download. {REMEDY}")
    try:
        if downloads.download_from_nltk not in downloaders:  # only package mirrors are reachable
            return store_model(PARSER_DIRECTORY, _download_parser_from_conda_forge)
        spacy.cli.download(PARSER_DIRECTORY, True, False, None, "--quiet")
    except (downloads.DownloadError, OSError, SystemExit) as error:  # spaCy exits when pip fails
        cause = "spaCy's download failed" if isinstance(error, SystemExit) else error
        raise DataError(
            f"Could not get {PARSER}: {cause}. When you are online, run `python -m spacy download {PARSER}`, "
            "or set SENTLIB_DATA_SOURCE=conda-forge to use micromamba or conda."
        ) from None
    return PARSER


def _download_parser_from_conda_forge(temporary_directory: Path) -> Path:
    package = f"spacy-model-{PARSER}={PARSER_VERSION}"
    prefix = downloads.install_conda_package(
        package, temporary_directory, "Fetching the parser from conda-forge (13 MB, once)"
    )
    if (model_directory := next(prefix.glob(f"**/{PARSER}/{PARSER_DIRECTORY}"), None)) is None:
        raise downloads.DownloadError(f"{package} has no directory {PARSER_DIRECTORY}")
    return model_directory
