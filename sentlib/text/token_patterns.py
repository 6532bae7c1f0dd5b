"""The regular expressions that define a token. No token contains whitespace."""

import re
import unicodedata

# The two-letter general category of each code point, by the first of its block. No mark or control lies elsewhere.
_CATEGORIES = {
    block.start: "".join(map(unicodedata.category, map(chr, block)))
    for block in (range(0x1F000), range(0xE0000, 0xE01F0))
}


def _build_character_ranges(category: str) -> str:
    """The body of a character class for a pattern of Unicode general categories, which `re` has no syntax for."""
    return "".join(
        rf"\U{start + run.start() // 2:08X}-\U{start + run.end() // 2 - 1:08X}"
        for start, block_categories in _CATEGORIES.items()
        for run in re.finditer(f"{category}(?:{category})*", block_categories)
    )


_COMBINING = _build_character_ranges("M[nce]")
_CONTROL = _build_character_ranges("C[cf]")
APOSTROPHES = "[’‘´`ʼ]"
EMOJI_MODIFIERS = r"\uFE0E\uFE0F\U0001F3FB-\U0001F3FF"  # variation selectors and skin tones

# The repeats before a required character are bounded, so that matching stays linear in the length of the text.
LINK = r"""(?ix:
    (?: [a-z]{2,20}+ :// | www\.(?=\w)
      | (?: \w[\w-]{0,62}+ \. ){1,4} (?: com|org|net|edu|gov|be|co|gl|io|ly|me|uk ) (?=/)
    ) (?: [\w\#$%&'*+,./:;=?@~!-] | \([\w,.%-]*+\) )* (?<![',.:;?!])            # https://example.org/a  bit.ly/a
  | @? \w[\w+-]{0,63}+ (?: \.[\w+-]{1,63}+ ){0,4} @ [\w-]++ (?: \.\w[\w-]*+ )+  # ann@example.org
  | (?: \w[\w-]{0,62}+ \. ){1,4} (?: com|org|net|edu|gov|co\.uk ) \b            # example.org
  | (?<!\w) @\w+ (?: [.-]\w+ )*                                                 # @ann
)"""
EMOTICON = r"""(?x:
    (?<!\S) (?:                                                # these count only at the start of a word...
        [<>{}|03oO]? [:;=] '? [-^oc?]? [][(){}<>/\\|*$&@3cCdDlLoOpPsSÞ] (?! \w | [.,:/]\d )    # >:(  :3  :o)
      | (?: [][(){}<>/\\|*$&@dDoOsS] [-^o?']{0,2} [:;=] [<{0oO]?                               # (:  D:
          | [8%*]-?\) | \(-?[8%*]                                                              # 8)
          | [-^>oO0TvV;] [_.] [-^<oO0TvV;] (?<!\d\.\d) | \^\^ | \\o/                           # ^_^  o.O
        ) (?= [.,!?]* (?!\S) )
    )
  | [:;=] '? -? \) | (?: [:;=] '? -? \( | [:;] -? [dDpP/] | </?3 ) (?! [\w/] | [.,]\d )        # ...and these anywhere
)"""
_LETTERS = rf"\w+ (?: (?![\0-\u02FF]) [{_COMBINING}\u200C\u200D]+ \w* )*"
_OTHER_TOKEN = rf"""
    \d+ (?: [.,]\d+ )+                    # 3.5  25,000
  | {_LETTERS} (?: ['-]{_LETTERS} )*      # fun  didn't  well-made  café
  | \.\.+ | --+
  | [\U0001F1E6-\U0001F1FF]{{2}}          # a flag
  | [^\s{_CONTROL}] (?: [{EMOJI_MODIFIERS}\U000E0020-\U000E007F] | \u200D[\u2190-\u2BFF\U0001F000-\U0001FAFF] )*
"""
# A shortcut for the commonest tokens, which saves trying every link and emoticon on them first.
_COMMON_TOKEN = (
    r"""[a-zA-Z]{2,}+ (?: ['-][a-z]++ )? (?= [.,:;!?"')]{0,3} \Z ) | [.,!?"')] \Z | ["(] (?= [a-zA-Z]{2} )"""
)
TOKEN = re.compile(rf"({_COMMON_TOKEN}) | ({EMOTICON}) | ({LINK} | {_OTHER_TOKEN})", re.VERBOSE)
