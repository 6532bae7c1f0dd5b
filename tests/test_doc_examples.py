"""The manual's interactive examples give the results that they show."""

import doctest
import re

import pytest
from markdown_it import MarkdownIt

import sentlib
from sentlib.data.pretrained import find_missing_packages
from sentlib.data.reviews import SAMPLE
from sentlib.paths import COURSE
from sentlib_tools.development.neural import NEURAL_EXTRA
from tests.conftest import require_dependency

NEURAL_NAME = re.compile(r"sentlib\.(\w+Classifier|AspectTagger)\(")


def read_examples(page):
    tokens = MarkdownIt().parse(page.read_text())
    return [token.content for token in tokens if token.type == "fence" and token.info == "pycon"]


PAGES = [page for page in sorted(COURSE.glob("docs/*.md")) if read_examples(page)]


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore:In comments.csv:UserWarning")  # the sample has rows to skip
@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_examples_give_their_results(page, tmp_path, monkeypatch):
    source = "\n".join(read_examples(page))
    if NEURAL_NAME.search(source):
        require_dependency(not find_missing_packages(), NEURAL_EXTRA)
    SAMPLE.copy(tmp_path / "comments.csv")
    monkeypatch.chdir(tmp_path)
    test = doctest.DocTestParser().get_doctest(source, {}, page.name, str(page), 0)
    result = doctest.DocTestRunner(optionflags=doctest.NORMALIZE_WHITESPACE).run(test)
    assert result.attempted > 0 and result.failed == 0


@pytest.mark.parametrize("name", sentlib.__all__)
def test_the_reference_has_an_example_of_every_public_name(name):
    assert re.search(rf"sentlib\.{name}\b", "".join(read_examples(COURSE / "docs/reference.md")))
