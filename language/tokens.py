"""Tokens of chart text, with offsets into the original."""

import re
from functools import cache
from typing import TYPE_CHECKING

from language.slots import Token

if TYPE_CHECKING:
    from nltk.tokenize import RegexpTokenizer

HAN = "\u3400-\u9fff\uf900-\ufaff\U00020000-\U0003134f"
HAS_HAN = re.compile(f"[{HAN}]")

# One character for one, so that offsets in folded text are offsets in the original.
FOLDS = (
    {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)}
    | dict.fromkeys(map(ord, "‐‑‒–−"), ord("-"))
    | dict.fromkeys(map(ord, "‘’′"), ord("'"))
    | dict.fromkeys(map(ord, "“”″"), ord('"'))
    | dict.fromkeys(map(ord, "\u00a0\u2009\u202f\u3000"), ord(" "))
    | str.maketrans("µ∼〜º˚⁄﹪﹤﹥", "μ~~°°/%<>")
)

_SHORTENED = "Dr|Mr|Mrs|Ms|Prof|vs|etc|approx|[Bb]il|[LlRr]t|[Ss]usp|esp|ant|lat|[Cc]ons"
_TOKEN = "|".join(
    [
        r"[A-Za-z]{2,}+(?![\d.'À-ɏ])|[,.;:()]",  # The common cases first, for speed.
        r"[A-Za-z](?:\.[A-Za-z](?![A-Za-z\d]))++\.?",  # q.d.
        rf"(?:{_SHORTENED})\.(?!\s*$)",
        r"(?<!epatitis )(?<![\d/])[A-Za-z]/[A-Za-z](?![A-Za-z\d/])",  # s/p
        r"[Ww]/(?=\s)",
        # A name typed against its value: Hb10.3, WBC12000, BP120/80, K3.5, Lasix40mg.
        r"(?:[Hh][Bb][Aa]1[Cc]|[SPF][api]C?O2)(?=\d)",
        r"[A-Za-z]{2,}+(?=\d+[./]\d|\d{3}|\d+(?:#|%|m[gl]\b))|K(?=\d\.\d)",
        r"[A-Za-zÀ-ÖØ-öø-ɏ][A-Za-zÀ-ÖØ-öø-ɏ\d]*+(?:'(?:s|t|d|ll|ve|re|m|clock)\b)?",
        r"\d{1,3}(?:,\d{3})++(?!\d)(?:\.\d+)?|\d++(?:\.\d+)?",
        rf"[{HAN}]+",
        r"-+>|=>|[<>]=",
        r"[^\s\x1c-\x1f]",  # Python counts those four as white space, and NLTK does not.
    ]
)

split_at_tokens = re.compile(rf"(?=\S)({_TOKEN})").split
"""Gaps and tokens in turn: the tagger's way to the same tokens, without an object for each."""

token_texts = re.compile(rf"(?=\S)(?:{_TOKEN})").findall


def fold(text: str) -> str:
    """Full-width forms and typographic marks as ASCII. The length never changes."""
    return text if text.isascii() else text.translate(FOLDS)


def tokenize(text: str) -> list[Token]:
    """Every character but white space is in one token. A hyphen is a token of its own."""
    folded = fold(text)
    spans = _tokenizer().span_tokenize(folded)
    return [Token(folded[start:end], start, end) for start, end in spans]


@cache
def _tokenizer() -> "RegexpTokenizer":
    from nltk.tokenize import RegexpTokenizer  # Slow to import, and tagging does without it.

    return RegexpTokenizer(_TOKEN, flags=re.UNICODE)
