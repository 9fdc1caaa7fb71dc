"""Words that are nobody's own: those of the starter pack, which holds no real patient."""

import re
from collections.abc import Iterable
from functools import cache

from language.starter import starter_pairs, starter_terms
from summaries.identifiers import SURNAMES

_TITLED = re.compile(
    f"[{SURNAMES}].{{0,2}}(?=先生|小姐|女士|太太|醫師)"
)  # The pack's fictional names.


def character_pairs(texts: Iterable[str]) -> set[str]:
    return {text[at : at + 2] for text in texts for at in range(len(text) - 1)}


@cache
def common_pairs() -> frozenset[str]:
    """Every two characters that stand side by side in ordinary chart Chinese."""
    texts = [_TITLED.sub(" ", pair.zh) for pair in starter_pairs() if pair.en.isascii()]
    texts += [row["chinese"] for row in starter_terms()]
    return frozenset(character_pairs(texts))


@cache
def dictionary_words() -> frozenset[str]:
    return frozenset(row["chinese"] for row in starter_terms())


@cache
def term_words() -> frozenset[str]:
    """The Chinese of parts of the body, diagnoses and the like."""
    return frozenset(row["chinese"] for row in starter_terms() if row["class"] != "WORD")


@cache
def common_english() -> frozenset[str]:
    """Only words that are written in lower case somewhere, since the pack has fictional names."""
    texts = [pair.en for pair in starter_pairs()] + [row["english"] for row in starter_terms()]
    return frozenset(re.findall(r"(?<![A-Za-z-])[a-z]+", "\n".join(texts)))
