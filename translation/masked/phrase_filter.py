"""Which phrase pairs may enter the table.

A noisy alignment yields pairs that add or lose a number, a negation or a side. They never enter,
so the decoder cannot choose them.
"""

import re
from collections import Counter
from collections.abc import Hashable
from functools import lru_cache

from translation.checks.cues import DOUBT, NEGATION, SIDE, cue_values
from translation.checks.senses import Language
from translation.masked.grammar import carries_meaning
from translation.masked.words import PRONOUN, is_placeholder, is_pronoun
from translation.phrase.escaping import Tokens
from translation.phrase.tables import Alignment

_LATIN = re.compile(r"[A-Za-z0-9]")


def is_safe(source: Tokens, target: Tokens, alignment: Alignment) -> bool:
    return (
        _keeps_slots(source, target, alignment)
        and _adds_no_latin(source, target)
        and _drops_no_word(source, alignment)
        and keeps_cues(" ".join(source), "".join(target))
    )


def _keeps_slots(source: Tokens, target: Tokens, alignment: Alignment) -> bool:
    """Each placeholder is linked to just one on the other side. That link is its identity."""
    wanted = [i for i, token in enumerate(source) if is_placeholder(token)]
    given = [j for j, token in enumerate(target) if is_placeholder(token)]
    if not wanted:
        return not given
    links = [(i, j) for i, j in alignment if i in wanted or j in given]
    linked = [i for i, _j in links]
    return (
        sorted(j for _i, j in links) == given
        and len(set(linked)) == len(linked)
        and all(target[j] == (PRONOUN if is_pronoun(source[i]) else source[i]) for i, j in links)
        and all(i in linked or is_pronoun(source[i]) for i in wanted)
    )


def _adds_no_latin(source: Tokens, target: Tokens) -> bool:
    """Digits come only from slots. A lone capital may be part of a Chinese word, as in X光."""
    return all(
        token.isalpha() and (len(token) == 1 or token.lower() in source)
        for token in target
        if _LATIN.match(token)
    )


def _drops_no_word(source: Tokens, alignment: Alignment) -> bool:
    linked = {i for i, _j in alignment}
    return all(i in linked or not carries_meaning(token) for i, token in enumerate(source))


def keeps_cues(english: str, chinese: str) -> bool:
    """Each negation, doubt and side on one side has words on the other that can render it."""
    in_english, in_chinese = _firm(english, Language.ENGLISH), _firm(chinese, Language.CHINESE)
    return in_english == in_chinese or not (
        Counter(in_english) - Counter(in_chinese + _loose(chinese, Language.CHINESE))
        or Counter(in_chinese) - Counter(in_english + _loose(english, Language.ENGLISH))
    )


@lru_cache(maxsize=20_000)
def _firm(text: str, language: Language) -> list[Hashable]:
    return cue_values(text, language)


def _loose(text: str, language: Language) -> list[Hashable]:
    negations: list[Hashable] = ["negation"] * len(NEGATION.loose(text, language))
    return negations + [cue.value for topic in (DOUBT, SIDE) for cue in topic.loose(text, language)]
