"""Each word with its dependents, as Chinese groups them, and which of them may change places."""

from collections.abc import Iterator, Sequence
from itertools import combinations

from language.syntax.dependencies import children_of
from language.syntax.network import Reading
from translation.smt.masked.marks import SILENT

COMMAS = (",", ",~")
_BARRIERS = frozenset([*";:.?!()", *COMMAS])
_SIDES = frozenset({"left", "right", "bilateral", "lt", "rt"})
_JOINING = frozenset({"cc", "cc_verb", "conj", "conj_verb", "ccomp", "appos", "parataxis"})
_BEFORE_THE_HEAD = frozenset(
    {"compound", "nummod", "nmod", "det", "poss", "neg", "aux", "quantmod"}
)
_AFTER_THE_HEAD = frozenset({"xcomp", "acomp", "attr", "prt", "case", "oprd", *_JOINING})
_MAY_TRAIL = frozenset({"relcl", "acl", "advcl", "prep", "amod"})
_LONGEST_BEFORE_A_NOUN = {"relcl": 4, "acl": 5}
_MOST_PHRASES = 14


class Families:
    def __init__(self, tokens: Sequence[str], reading: Reading) -> None:
        self._tokens, self._tags, self._roles = tokens, reading.tags, reading.roles
        self._heads = heads = list(reading.heads)
        self.trailing: dict[int, int] = {}  # The top and the first word of each trailing clause.
        if not _MAY_TRAIL.isdisjoint(self._roles):
            self._let_clauses_trail()
        for at, token in enumerate(tokens):
            # "No A or B was found" is "not found A or B": the negation stays before the list.
            subject = heads[at]
            if token == "no" and self._roles[subject] == "nsubjpass" and subject not in heads[:at]:
                heads[at] = heads[subject]
        self.members = [sorted([at, *each]) for at, each in enumerate(children_of(heads))]

    def _let_clauses_trail(self) -> None:
        """A long description of a noun is a further clause in Chinese: "…, which showed…".

        It is hung on the verb, so that it stays behind when the noun moves.
        """
        tokens, heads, roles = self._tokens, self._heads, self._roles
        firsts, lasts = _edges(tokens, heads)
        for at, role in enumerate(roles):
            first, head = firsts[at], heads[at]
            if role not in _MAY_TRAIL or head >= first or self._tags[head].startswith("VB"):
                continue
            has_comma = tokens[first - 1] in COMMAS
            if has_comma or lasts[at] - first >= _LONGEST_BEFORE_A_NOUN.get(role, len(tokens)):
                while lasts[heads[head]] == lasts[at] and heads[head] != head:
                    head = heads[head]
                    if self._tags[head].startswith("VB"):
                        break
                if has_comma and heads[first - 1] == heads[at]:
                    heads[first - 1] = head
                heads[at], self.trailing[at] = head, first

    def movable_pairs(self, head: int) -> Iterator[tuple[int, int]]:
        """The members, by their positions, that the rules leave free to swap."""
        tokens, roles = self._tokens, self._roles
        runs: list[list[int]] = [[]]
        for member in self.members[head]:
            is_apart = roles[member] in ("cc_verb", "conj_verb") or member in self.trailing
            if tokens[member] in _BARRIERS or (is_apart and member != head):
                runs.append([])
            elif tokens[member] != SILENT or member == head or len(self.members[member]) > 1:
                runs[-1].append(member)
        for run in runs:
            for first, second in combinations(run[:_MOST_PHRASES], 2):
                if second == head:
                    is_fixed = (
                        roles[first] in (*_BEFORE_THE_HEAD, "dobj") or tokens[first] in _SIDES
                    )
                elif first == head:
                    is_fixed = roles[second] in _AFTER_THE_HEAD
                else:
                    is_fixed = roles[second] in _JOINING and head < first
                    is_fixed |= second < head and self._tags[head].startswith("NN")
                if not is_fixed:
                    yield first, second


def _edges(tokens: Sequence[str], heads: Sequence[int]) -> tuple[list[int], list[int]]:
    """The first and the last word of each word's phrase, not counting a final stop or comma."""
    firsts, lasts = list(range(len(heads))), list(range(len(heads)))
    for at, head in enumerate(heads):
        if at < head:
            firsts[head] = min(firsts[head], firsts[at])
    for at in reversed(range(len(heads))):
        if at > heads[at] and tokens[at] not in (".", *COMMAS):
            lasts[heads[at]] = max(lasts[heads[at]], lasts[at])
    return firsts, lasts
