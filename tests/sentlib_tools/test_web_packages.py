"""Fetching a pinned file, from a directory that stands in for pip's index."""

import hashlib
import os
import zipfile

import pytest

from sentlib.data.catalogue import FetchError
from sentlib_tools.web_packages import fetch_npm_package, fetch_wheel

FILENAME = "example-1.0-py3-none-any.whl"


@pytest.fixture
def wheel(tmp_path, monkeypatch):
    (tmp_path / "index").mkdir()
    path = tmp_path / "index" / FILENAME
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("example-1.0.dist-info/METADATA", "Metadata-Version: 2.1\nName: example\nVersion: 1.0\n")
        archive.writestr("example-1.0.dist-info/WHEEL", "Wheel-Version: 1.0\nTag: py3-none-any\n")
    variables = {"SENTLIB_DATA": tmp_path / "cache", "PIP_FIND_LINKS": path.parent, "PIP_NO_INDEX": 1}
    for name, value in (variables | {"PIP_CONFIG_FILE": os.devnull}).items():
        monkeypatch.setenv(name, str(value))
    return path


@pytest.mark.slow
def test_only_the_pinned_bytes_are_cached_and_then_need_no_download(wheel, monkeypatch):
    content = wheel.read_bytes()
    digest = hashlib.sha256(content).hexdigest()
    with pytest.raises(FetchError, match=digest):
        fetch_wheel(FILENAME, "0" * 64)
    assert not list(wheel.parent.parent.glob("cache/**/*.whl"))
    assert fetch_wheel(FILENAME, digest).read_bytes() == content
    monkeypatch.setenv("SENTLIB_DATA_SOURCE", "offline")
    assert fetch_wheel(FILENAME, digest).read_bytes() == content


def test_offline_forbids_a_download(wheel, monkeypatch):
    monkeypatch.setenv("SENTLIB_DATA_SOURCE", "offline")
    with pytest.raises(FetchError, match="offline"):
        fetch_wheel(FILENAME, hashlib.sha256(wheel.read_bytes()).hexdigest())


def test_a_missing_npm_is_named(wheel, monkeypatch):
    monkeypatch.setenv("PATH", str(wheel.parent))
    with pytest.raises(FetchError, match="npm"):
        fetch_npm_package("example", "1.0.0", "0" * 64)
