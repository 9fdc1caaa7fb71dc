"""The phrases of a sentence that nothing should cut across, as its parse gives them."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from language.syntax.dependencies import children_of
from language.syntax.kinds import NOMINAL
from language.syntax.network import Reading

_IN_A_NOUN_GROUP = frozenset({"det", "predet", "poss", "amod", "compound", "nummod", "nmod"})
_IN_A_LIST = frozenset({"conj", "appos"})


class Phrase(NamedTuple):
    kind: str  # nouns; owner, the "of B" in "A of B"; adjunct; or subordinate.
    span: range  # Of the sentence's words.
    free: bool = False  # Its halves change places in Chinese.


def phrases_of(tokens: Sequence[str], kinds: Sequence[str], reading: Reading) -> Iterator[Phrase]:
    """A noun gives its group, that with its "of", and the list that it opens."""
    roles, children = reading.roles, children_of(reading.heads)

    def group_start(noun: int) -> int:
        before = (at for at in children[noun] if at < noun and roles[at] in _IN_A_NOUN_GROUP)
        return min(map(group_start, before), default=noun)

    def stop(word: int, with_list: bool = True) -> int:
        """After its "of" and its list, but before any other preposition."""
        following = (
            at
            for at in children[word]
            if at > word
            and (
                roles[at] in ("pobj", "nummod")
                or tokens[at] == "of"
                or (with_list and roles[at] in _IN_A_LIST)
            )
        )
        return max(map(stop, following), default=word + 1)

    def clause_stop(word: int) -> int:
        return max((clause_stop(at) for at in children[word] if at > word), default=word + 1)

    for at, (kind, role) in enumerate(zip(kinds, roles, strict=True)):
        if role.startswith(("prep", "agent")) and stop(at) > at + 1:
            yield Phrase("owner" if tokens[at] == "of" else "adjunct", range(at, stop(at)))
        elif role == "mark" and kind == "subordinator":
            yield Phrase("subordinate", range(at, clause_stop(reading.heads[at])))
        elif kind in (*NOMINAL, "time") and role not in _IN_A_NOUN_GROUP:
            start = group_start(at)
            yield Phrase("nouns", range(start, at + 1))
            if any(tokens[child] == "of" for child in children[at]):
                yield Phrase("nouns", range(start, stop(at, with_list=False)), free=True)
            if role not in _IN_A_LIST and any(roles[child] in _IN_A_LIST for child in children[at]):
                yield Phrase("nouns", range(start, stop(at)))


def joins_a_list(gap: range, item: range, reading: Reading) -> bool:
    """Whether the words of `gap` join `item` to a list before it, and open no new clause."""
    roles, heads = reading.roles, reading.heads
    top = item[-1]
    while roles[top] in _IN_A_NOUN_GROUP and heads[top] > top:
        top = heads[top]
    tops = [top, *(at for at in item if heads[at] not in item)]
    is_listed = any(roles[at] in _IN_A_LIST and heads[at] < gap.start for at in tops)
    return is_listed and not any(roles[at].endswith("_verb") for at in gap)
