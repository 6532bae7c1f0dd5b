"""A build replaces only the unmodified files of an earlier build."""

import re

import pytest

from sentlib_tools.site.output import RECORD_NAME, InvalidRecordError, MissingRecordError, ModifiedFileError, write_site


def test_a_rebuild_replaces_its_own_files_and_no_others(tmp_path):
    write_site(tmp_path, {"index.html": b"one", "build-1/runtime/main.js": b"old", "solutions/a.html": b"secret"})
    (tmp_path / "solutions/CNAME").write_text("mine")
    write_site(tmp_path, {"index.html": b"two"})
    paths = sorted(path.relative_to(tmp_path).as_posix() for path in tmp_path.rglob("[!.]*"))
    assert paths == ["index.html", "solutions", "solutions/CNAME"] and (tmp_path / "index.html").read_text() == "two"
    (tmp_path / "index.html").write_text("edited")
    with pytest.raises(ModifiedFileError, match=r"index\.html"):
        write_site(tmp_path, {"index.html": b"three"})
    assert (tmp_path / "index.html").read_text() == "edited"


@pytest.mark.parametrize(
    ("name", "error_type"), [("thesis.txt", MissingRecordError), (RECORD_NAME, InvalidRecordError)]
)
def test_a_directory_without_a_valid_record_is_rejected(name, error_type, tmp_path):
    (tmp_path / name).write_text("mine")
    with pytest.raises(error_type, match=re.escape(str(tmp_path))):
        write_site(tmp_path, {"index.html": b"one"})
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]


def test_the_files_of_an_interrupted_build_are_removed_by_the_next(tmp_path):
    write_site(tmp_path, {"index.html": b""})
    (tmp_path / "obstacle").touch()  # a file, where the build needs a directory
    with pytest.raises(FileExistsError):
        write_site(tmp_path, {"solutions.html": b"secret", "obstacle/page.html": b""})
    assert (tmp_path / "solutions.html").exists()
    (tmp_path / "obstacle").unlink()
    write_site(tmp_path, {"index.html": b""})
    assert not (tmp_path / "solutions.html").exists()
