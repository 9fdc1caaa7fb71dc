"""Telling a verb from the noun or adjective that is spelt like it.

"Lower" is 下 before a noun and 降低 as a verb, so the verb becomes a word of its own.
"""

import re
from collections import defaultdict
from collections.abc import Collection, Container, Iterator, Sequence

from language.syntax.kinds import VERB_MARK, kind_alone, stems_of, word_kinds
from translation.smt.masked.words import Word
from translation.smt.phrase.tables import Entry

_ARTICLE = re.compile(r"\bthe\b", re.I).search
_DONE_OR_DESCRIBING = frozenset("已的過了被")


def with_verbs_marked(words: Sequence[Word], text: str, known: Container[str]) -> list[Word]:
    """Only the `known` verbs are marked, since each mark halves what is learned about a word.

    `text` still has the articles, which are the best sign of a verb: "clean the wound".
    """
    if not any(word.token + VERB_MARK in known for word in words):
        return list(words)
    tokens, places, end = [], [], 0
    for word in words:
        tokens += ["the"] if _ARTICLE(text, end, word.start) else []
        places.append(len(tokens))
        tokens.append(word.token)
        end = word.end
    kinds = [*word_kinds(tokens), ""]

    def is_verb(at: int) -> bool:
        in_list = (kinds[at - 1], kinds[at + 1]) == ("conjunction", "slot")  # "or contact bleeding"
        is_plain = kinds[at] == "verb" != kind_alone(tokens[at]) and kinds[at + 1] != "particle"
        return is_plain and not in_list and tokens[at] + VERB_MARK in known

    return [
        word._replace(token=word.token + VERB_MARK) if is_verb(at) else word
        for word, at in zip(words, places, strict=True)
    ]


def verb_entries(dictionary: Collection[Entry]) -> Iterator[Entry]:
    """For each word that has a reading unlike any of its past form's: what the past form means.

    A phrase that starts with such a verb means the same as ever.
    """
    readings = defaultdict(list)
    for source, target in dictionary:
        if len(source) == 1:
            readings[source[0]].append(target)
    verbs = set()
    for past, targets in readings.items():
        usable = [target for target in targets if _DONE_OR_DESCRIBING.isdisjoint(target)]
        characters = {character for target in usable for character in target}
        for stem in stems_of(past) if usable else ():
            differs = any(characters.isdisjoint(target) for target in readings.get(stem, ()))
            if differs and kind_alone(stem) in ("noun", "adjective"):
                verbs.add(stem)
                yield from (Entry((stem + VERB_MARK,), target) for target in usable)
    for (first, *rest), target in dictionary:
        if rest and first in verbs:
            yield Entry((first + VERB_MARK, *rest), target)
