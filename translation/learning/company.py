"""The words beside a corrected phrase, where they may be the reason for the correction.

"Mask" is 口罩 beside "wear" and 面罩 beside "oxygen", so two patients who wore one say nothing
about a third on oxygen. A house wording, such as 自述沒有 for "denied", holds in any company.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache
from statistics import fmean

from language.anchors import TERM_CLASSES
from language.slots import TaggedSentence, Unit
from language.starter import StarterPair, starter_pairs
from language.synonyms import rewordings, usage_key
from language.tagger import Tagger
from patterns.common_words import dictionary_words, term_words
from patterns.word_senses import has_content
from translation.learning.own_words import REGISTER

_REACH = 2
_FEWEST_WITNESSES = 3
_WELL_KNOWN = 30  # In this many sentences, a phrase would have shown another sense.
_SAME_SENSE = 0.4  # Two wordings of one sense have at least this much of their surroundings alike.
_SAME_SENSE_OF_KIN = 0.15  # Less is asked of two that share a character, or where little is known.
_ONE_PARTNER = 0.4  # A wording is a collocation if one word stands beside this share of its uses.
_PAUSES = frozenset(",;:.()")
_JOINING = (
    "為因時已起而並他她至與及和"  # At the edge of a wording, these belong to the words beside it.
)
_SLOT = re.compile(r"[A-Z]+\d*")


def company_of(tagged: TaggedSentence, start: int, end: int) -> set[str]:
    """The nearest full words on each side of these units, and the class of a term next to them."""
    found: set[str] = set()
    for side, step in ((tagged.units[:start][::-1], -1), (tagged.units[end:], 1)):
        words: list[str] = []
        for unit in side:
            if unit.key in _PAUSES or len(words) >= _REACH:
                break
            words += _full_words(unit)[::step]
        found.update(words[:_REACH], (unit.key for unit in side[:1] if unit.key in TERM_CLASSES))
    return found


def _full_words(unit: Unit) -> list[str]:
    if unit.slot and unit.key not in TERM_CLASSES:
        return []
    text = unit.slot.text.lower() if unit.slot else unit.key
    return [word for word in re.findall("[a-z]{2,}", text) if has_content(word)]


def keeps_company(needed: Sequence[str], company: set[str]) -> bool:
    return not set(map(usage_key, needed)).isdisjoint(map(usage_key, company))


def company_needed(
    phrase: str, before: str, after: str, seen: Sequence[set[str]], tagger: Tagger
) -> list[str] | None:
    """The words of which a sentence needs one to take this wording. None if it fits no other.

    `seen` is the phrase's company in each sentence that was corrected.
    """
    before, after = _SLOT.sub("", before), _SLOT.sub("", after)
    if after in rewordings(before):
        return []
    words = {word for company in seen for word in company}
    shared = sorted(word for word in words if all(keeps_company([word], each) for each in seen))
    is_vaguer = after in REGISTER and before not in REGISTER and set(before).isdisjoint(after)
    if (
        is_vaguer
        or _adds_to_it(phrase, before, after)
        or _is_another_sense(phrase, before, after, tagger)
    ):
        return shared or sorted(words - TERM_CLASSES) or None
    return [] if after not in before and _is_style(phrase, before, after) else shared


def _adds_to_it(phrase: str, before: str, after: str) -> bool:
    """股靜脈 for "femoral" and 下午起 for "afternoon" say what only a neighbour can make true."""
    if before in after:
        added = after.replace(before, "")
        is_small = not any(map(has_content, phrase.split()))
        return is_small or added in _JOINING or added in term_words()
    edges = {after[:1], after[-1:].replace("為", "")}  # A verb may end in 為.
    edges -= {*before, *before.replace("到", "至")}
    return not edges.isdisjoint(_JOINING) and after not in dictionary_words()


def _is_style(phrase: str, before: str, after: str) -> bool:
    """The new Chinese is the ward's own, or the phrase is common and has no other known sense."""
    if before in after or after in REGISTER or not _is_in_starter(after):
        return True
    holding = [pair.zh for pair in _starter_text() if f" {phrase} " in f" {pair.en.lower()} "]
    return len(holding) >= _WELL_KNOWN


def _is_in_starter(chinese: str) -> bool:
    return any(chinese in pair.zh for pair in _starter_text())


def _is_another_sense(phrase: str, before: str, after: str, tagger: Tagger) -> bool:
    """The starter text has the new wording too, but in surroundings of its own.

    "Received" is 接種 only beside a vaccine.
    """
    keys = phrase.split()
    old, new = (
        [around for english in sentences for around in _surroundings(keys, tagger.tag(english))]
        for sentences in (_worded(keys, before, after), _worded(keys, after, before))
    )
    if len(new) < _FEWEST_WITNESSES:
        return False
    partners = Counter(word for around in new for word in around if word.isalpha())
    if max(partners.values(), default=0) >= _ONE_PARTNER * len(new):
        return True
    familiar = set().union(*old)
    alike = fmean(word in familiar for around in new for word in around)
    is_kin = not set(before).isdisjoint(after) or len(old) < _FEWEST_WITNESSES
    return alike < (_SAME_SENSE_OF_KIN if is_kin else _SAME_SENSE)


def _worded(keys: Sequence[str], wording: str, other: str) -> list[str]:
    return [
        pair.en
        for pair in _starter_text()
        if wording in pair.zh and other not in pair.zh and keys[0] in pair.en.lower()
    ]


def _surroundings(keys: list[str], tagged: TaggedSentence) -> Iterator[set[str]]:
    padded = ["", *tagged.keys, ""]
    for start in range(len(tagged.keys)):
        end = start + len(keys)
        if padded[start + 1 : end + 1] == keys:
            words = map(usage_key, company_of(tagged, start, end) - TERM_CLASSES)
            yield {*words, f"<{padded[start]}", f">{padded[end + 1]}"}


@cache
def _starter_text() -> list[StarterPair]:
    return list(starter_pairs())
