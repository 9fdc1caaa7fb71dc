"""Whether each side of a free translation has support in the other.

Chinese synonyms share characters, so a wording counts as supported when enough of its characters
are in some dictionary wording of the English.
"""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache

from language.lexicon import Lexicon
from language.slots import SlotClass, TaggedSentence
from translation.checks.glossary import look_up, rewordings
from translation.engines.glossary import Gloss

_FACTS = frozenset({SlotClass.DIAGNOSIS, SlotClass.SURGERY, SlotClass.DRUG, SlotClass.TEST})
_HAN_RUN = re.compile(r"[\u3400-\u9fff]+")
_CLAUSE = re.compile(r"[^，。；！？]+")
_GRAMMAR = frozenset("的了並併及和與有為於在已且也是")
_LONGEST_TERM = 10
_SHORTEST_CLAUSE = 4


def unsupported_chinese(
    chinese: str, tagged: TaggedSentence, glosses: Sequence[Gloss], lexicon: Lexicon
) -> Iterator[str]:
    """Medical terms and whole clauses that nothing in the English accounts for."""
    words = re.findall("[A-Za-z]+", tagged.text)
    wordings = [wording for gloss in glosses for wording in _wordings(gloss)]
    wordings += [wording for word in words for wording in look_up(word)]
    support = set("".join(wordings))
    # An English word that no dictionary knows may be the source of anything.
    covered = [gloss.span for gloss in glosses]
    if any(
        len(unit.key) > 4
        and not any(start <= unit.start < end for start, end in covered)
        and not look_up(unit.key)
        for unit in tagged.units
    ):
        return
    yield from (term for term in _terms_in(chinese, lexicon) if _share(term, support) < 1 / 3)
    for clause in _CLAUSE.findall(chinese):
        characters = [each for each in "".join(_HAN_RUN.findall(clause)) if each not in _GRAMMAR]
        if len(characters) >= _SHORTEST_CLAUSE and _share(characters, support) < 0.2:
            yield clause


def lost_terms(chinese: str, missing: Sequence[Gloss]) -> Iterator[Gloss]:
    """Of the terms not found word for word, those of which no other wording is there either."""
    present = set(chinese)
    for gloss in missing:
        is_fact = gloss.slot and gloss.slot.slot_class in _FACTS
        wordings = _wordings(gloss) if is_fact else []
        is_reworded = any(_share(wording, present) >= 1 / 3 for wording in wordings)
        if is_fact and not is_reworded and gloss.english.lower() not in chinese.lower():
            yield gloss


def _wordings(gloss: Gloss) -> list[str]:
    others = [other.chinese for other in gloss.slot.other_readings] if gloss.slot else []
    known = (gloss.chinese, *others, *look_up(gloss.english))
    return [wording for chinese in known for wording in rewordings(chinese)]


def _share(characters: Sequence[str], among: set[str]) -> float:
    return sum(character in among for character in characters) / max(len(characters), 1)


def _terms_in(chinese: str, lexicon: Lexicon) -> Iterator[str]:
    """Leftmost and longest."""
    terms, start = _chinese_terms(lexicon), 0
    while start < len(chinese):
        candidates = (chinese[start : start + length] for length in range(_LONGEST_TERM, 1, -1))
        if term := next((candidate for candidate in candidates if candidate in terms), ""):
            yield term
        start += len(term) or 1


@lru_cache(maxsize=1)
def _chinese_terms(lexicon: Lexicon) -> frozenset[str]:
    return frozenset(
        entry.chinese
        for entry in lexicon.entries()
        if entry.slot_class in _FACTS and _HAN_RUN.fullmatch(entry.chinese) and entry.chinese[1:]
    )
