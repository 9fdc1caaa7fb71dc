"""Which phrase pairs may enter the table.

A noisy alignment yields pairs that add or lose a number, a negation or a side. They never enter,
so the decoder cannot choose them.
"""

import re
from collections import Counter
from functools import lru_cache

from translation.checks.cues import DOUBT, NEGATION, SIDE, find_cues
from translation.checks.senses import Language
from translation.masked.words import PRONOUN, is_placeholder, is_pronoun
from translation.phrase.escaping import Tokens
from translation.phrase.tables import Alignment

_LATIN = re.compile(r"[A-Za-z0-9]")


def is_safe(source: Tokens, target: Tokens, alignment: Alignment) -> bool:
    return (
        _keeps_slots(source, target, alignment)
        and _adds_no_latin(source, target)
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


def keeps_cues(english: str, chinese: str) -> bool:
    english_firm, english_possible = _cues(english, Language.ENGLISH)
    chinese_firm, chinese_possible = _cues(chinese, Language.CHINESE)
    return not (english_firm and english_firm - chinese_possible) and not (
        chinese_firm and chinese_firm - english_possible
    )


@lru_cache(maxsize=100_000)
def _cues(text: str, language: Language) -> tuple[Counter[object], Counter[object]]:
    """The cues that the text surely holds, and all that it may hold."""
    firm = Counter[object](cue.value for cue in find_cues(text, language))
    loose = (cue.value for topic in (NEGATION, DOUBT, SIDE) for cue in topic.loose(text, language))
    return firm, firm + Counter(loose)
