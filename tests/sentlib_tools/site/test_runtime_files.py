"""What the runtime puts into the site, and what it must leave out."""

import hashlib
import json
from importlib import metadata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sentlib.data.catalogue import load_catalogue
from sentlib.paths import COURSE
from sentlib_tools.site.runtime.archive import pack_archive, unpack_archive
from sentlib_tools.site.runtime.bundle import collect_course_files
from sentlib_tools.site.runtime.native import call_natively
from sentlib_tools.site.runtime.packages import WHEELS
from sentlib_tools.site.runtime.versioning import version_site

PACKAGE_VERSIONS = dict(filename.split("-")[:2] for filename in WHEELS)


@given(st.dictionaries(st.text(), st.binary()))
def test_an_archive_round_trips(files):
    assert unpack_archive(pack_archive(files)) == files


def test_a_change_to_any_file_gives_the_scripts_new_urls():
    page = b'<link rel="stylesheet" href="../site.css"><script type="module" src="../runtime/main.js"></script>'
    files = {"notebooks/a.html": page, "site.css": b"", "runtime/main.js": b"", "practice/main.js": b""}
    site = version_site(files)
    (build,) = {path.partition("/")[0] for path in site if path.endswith("main.js")}
    assert f'"../site.css?{build}"' in (html := site["notebooks/a.html"].decode()) and f'"../{build}/runtime/' in html
    assert version_site(dict(reversed(files.items()))).keys() == site.keys()
    for path in files:
        assert build not in str(version_site(files | {path: files[path] + b" "}))


def test_without_solutions_the_worker_has_none():
    cells = json.loads((COURSE / "solutions/02_naive_bayes.ipynb").read_bytes())["cells"]
    solution = max(("".join(cell["source"]) for cell in cells if "answer" in cell["metadata"]), key=len)
    for solutions in (True, False):
        files = collect_course_files(solutions)
        content = b"".join(files.values()).decode()
        assert (solution in content or json.dumps(solution) in content) == solutions
        assert not [path for path in files if path.endswith(".md")]


@pytest.mark.slow
def test_the_site_has_only_lexicons_whose_terms_allow_it_and_every_licence(site_files):
    archives = [unpack_archive(content) for path, content in site_files.items() if path.startswith("archives/")]
    digests = {hashlib.sha256(content).hexdigest() for files in archives for content in files.values()}
    terms = {source.terms for source in load_catalogue().values() if source.sha256 in digests}
    assert terms == {"MIT licence", "Open Database License 1.0"}
    licences = site_files["licences.txt"].decode()
    assert all(f"===== {name}" in licences for name in (*PACKAGE_VERSIONS, "Pyodide", "AFINN-165"))
    assert all(
        name in licences for name in ("Mozilla Public License Version 2.0", "PYTHON SOFTWARE FOUNDATION", "ODbL")
    )


@pytest.mark.parametrize("name", ["textblob", "vaderSentiment"])
def test_a_package_that_carries_data_is_pinned_as_in_the_course(name):
    assert PACKAGE_VERSIONS[name] == metadata.version(name)


@pytest.mark.slow
def test_the_native_process_lacks_what_the_worker_lacks():
    sources = [
        "labs.pmi()",
        "import pandas\nlabs.pmi()",
        "sentlib.load_lexicon('nrc')\nlabs.pmi()",
        "labs.pmi(earlier)",
    ]
    assert call_natively("sentlib_tools.site.runtime.worker.cells:select_working_labs", sources) == sources[:1]
