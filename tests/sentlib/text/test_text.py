import random
import subprocess
import sys
import unicodedata

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sentlib import mark_negation, tokenize
from sentlib.text import arrays, batch_tokenizer
from sentlib.text import tokens as tokens_module
from sentlib.text.batch_negation import mark_corpus_negation
from sentlib.text.token_patterns import TOKEN
from sentlib.text.tokens import tokenize_all

PIECES = ["not", "isn't", "never", "good", "film", "café", ",", ".", ":(", '"', "5", "😀", "but"]
FRAGMENTS = [*"aBDo38.,:;!'’()/*%=-@< \n", "éΣİ", "www", "com", "http://", "&amp;", "&#40;", "&#32;", "8)", "\u0301"]
TEXTS = st.lists(
    st.lists(st.sampled_from(PIECES), max_size=10).map(" ".join)
    | st.lists(st.sampled_from(FRAGMENTS), max_size=12).map("".join)
    | st.text(max_size=20),
    max_size=6,
)


@pytest.mark.parametrize(
    ("text", "marked"),
    [
        ("didn't like this movie, but I", "didn't NOT_like NOT_this NOT_movie , but i"),
        ("The soup isn’t good", "the soup isn't NOT_good"),
        ("ISN'T good", "isn't NOT_good"),
        ("isnt good", "isnt NOT_good"),
        ("is n't good", "is n't NOT_good"),
        ("cannot sleep", "cannot NOT_sleep"),
        ("Not cheap. Lovely view", "not NOT_cheap . lovely view"),
        ("not cheap never again", "not NOT_cheap NOT_never NOT_again"),
        ("another notable novel", "another notable novel"),
        ("I can't give it a 5 :(", "i can't NOT_give NOT_it NOT_a NOT_5 :("),
        ('not "art" or worth 3.5 stars', 'not " NOT_art " NOT_or NOT_worth NOT_3.5 NOT_stars'),
        ("no, thanks", "no , thanks"),
        ("Nobody loves it", "nobody NOT_loves NOT_it"),
        ("nothing works; none fit", "nothing NOT_works ; none NOT_fit"),
        ("Nothing's right", "nothing's NOT_right"),
        ("neither fun, nor cheap", "neither NOT_fun , nor NOT_cheap"),
        ("nowhere near good", "nowhere NOT_near NOT_good"),
        ("no-one laughed", "no-one NOT_laughed"),
        ("nonetheless normal", "nonetheless normal"),
        ("didn&#39;t like it", "didn't NOT_like NOT_it"),
        ("not on https://a.org/b or @c D: now", "not NOT_on https://a.org/b NOT_or @c D: NOT_now"),
        ("(not 8) good", "( not NOT_8 ) good"),
        ("", ""),
    ],
)
def test_known_markings(text, marked):
    assert mark_negation(tokenize(text)) == marked.split()
    assert mark_corpus_negation(tokenize_all([text]))[0] == marked.split()


@pytest.mark.parametrize(
    ("text", "tokens"),
    [
        ("I can't give it a 5 :(", "i can't give it a 5 :("),
        ("Café cafe\u0301 NAÏVE", "café café naïve"),
        ("fun😀👍🏽 ❤️ 🇫🇷", "fun 😀 👍🏽 ❤️ 🇫🇷"),
        ("'Well-made'... or--not?!", "' well-made ' ... or -- not ? !"),
        ("\ufeffnote:dull :D", "note : dull :D"),
        ("हिन्दी भाषा, won\u00adderful", "हिन्दी भाषा , wonderful"),
        ("👨\u200d👩\u200d👧1️⃣ I❤it", "👨\u200d👩\u200d👧 1️⃣ i ❤ it"),
        ("See https://Example.org/a?b=1&copy=2.", "see https://example.org/a?b=1&copy=2 ."),
        ("(www.a.de/Heat_(1995)), bit.ly/x:) love.com", "( www.a.de/heat_(1995) ) , bit.ly/x :) love.com"),
        ("ask a.b+c@d.co.uk, .@Bad_Guy or @a@b.social", "ask a.b+c@d.co.uk , . @bad_guy or @a@b.social"),
        ("good.It and/or f@ck 2 @ $5", "good . it and / or f @ ck 2 @ $ 5"),
        ("&lt;3&nbsp;caf&eacute; isn&rsquo;t isn&amp;#x27;t", "<3 café isn't isn't"),
        ("R&D this&nothing; &#99999999999;", "r & d this & nothing ; & # 99999999999 ;"),
        ("fun:) (fun :-D) :). >:( :3 (: ^_^ D: d: </3", "fun :) ( fun :-D ) :) . >:( :3 (: ^_^ D: d: </3"),
        ("cool 8)", "cool 8)"),
        ("(rated 8) (8 stars) (8) (a 8):", "( rated 8 ) ( 8 stars ) ( 8 ) ( a 8 ) :"),
        ("Rating:3 or :3/10 at 8:30", "rating : 3 or : 3 / 10 at 8 : 30"),
        ("Heat (1995): note:(see C:/a) <3.5", "heat ( 1995 ) : note : ( see c : / a ) < 3.5"),
    ],
)
def test_known_tokens(text, tokens):
    assert tokenize(text) == tokens.split()


def test_a_string_is_never_taken_for_a_list():
    with pytest.raises(TypeError, match="list of tokens"):
        mark_negation("not good")
    with pytest.raises(TypeError, match="one string"):
        tokenize(["not good"])


def test_the_pattern_takes_every_letter_for_part_of_a_word():
    letters = "".join(filter(str.isalpha, map(chr, range(0x110000))))
    assert TOKEN.match(letters)[0] == letters  # or tokenize could not skip it for plain words


@given(TEXTS)
def test_a_corpus_in_batches_gets_the_tokens_of_each_text(texts):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(tokens_module, "MIN_BATCH_CHARACTER_COUNT", 1)
        patch.setattr(batch_tokenizer, "BATCH_CHARACTER_COUNT", 15)
        patch.setattr(batch_tokenizer, "CHUNK_PIECE_COUNT", 4)
        patch.setattr(arrays, "CHUNK_SIZE", 3)
        tokens = tokenize_all(texts)
    expected = [tokenize(text) for text in texts]
    assert [tokens[d] for d in range(len(tokens))] == expected
    assert tokens.words == sorted(set().union(*expected))


@given(TEXTS)
def test_corpus_negation_agrees_with_mark_negation(texts):
    marked = mark_corpus_negation(tokenize_all(texts))
    assert [marked[index] for index in range(len(texts))] == [mark_negation(tokenize(text)) for text in texts]


@given(st.lists(st.integers(0, 5) | st.integers(0, 2**62)))
def test_factorize_keys_agrees_with_numpy(keys):
    keys = np.array(keys, dtype=np.int64)
    for actual, expected in zip(arrays.factorize_keys(keys.copy()), np.unique(keys, return_inverse=True), strict=True):
        assert actual.tolist() == expected.tolist()


@given(st.lists(st.integers(0, 9)))
def test_chunked_lookup_agrees_with_numpy(ids):
    ids, table = np.array(ids, dtype=np.int32), np.arange(10) ** 2
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(arrays, "CHUNK_SIZE", 3)
        assert arrays.gather_values(table, ids).tolist() == table[ids].tolist()
        assert arrays.find_distinct_ids(ids).tolist() == np.unique(ids).tolist()


def test_the_two_regex_engines_agree_on_every_character():
    characters = [c for c in map(chr, range(0x20000)) if unicodedata.category(c) not in ("Cs", "Co", "Cn")]
    text = " ".join(f"A{c}b {c} A{c} 1{c}.{c} :d{c} 👍\u200d{c}" for c in characters)
    assert tokenize_all([text])[0] == tokenize(text)


def test_batches_agree_with_tokenize_on_dense_punctuation():
    generator = random.Random(0)
    texts = ["".join(generator.choices(FRAGMENTS, k=generator.randint(1, 9))) for _ in range(40_000)]
    tokens = tokenize_all(texts)
    assert [text for index, text in enumerate(texts) if tokens[index] != tokenize(text)] == []


def test_small_inputs_import_no_compiled_regex_engine():
    script = "import sys, sentlib; sentlib.mark_negation(sentlib.tokenize('not café :)')); print(*sys.modules)"
    modules = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout.split()
    assert {"regex", "polars"}.isdisjoint(modules)
