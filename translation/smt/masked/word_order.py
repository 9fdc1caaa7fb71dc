"""Putting English words into Chinese order before they are decoded.

Time, place, means and cause come before the verb in Chinese, and whatever describes a noun before
the noun, often further away than a phrase decoder can move them. Only a word and the phrases that
depend on it change places, so each phrase stays whole. A model says how likely two of them are to
swap, and rules keep it from the moves that would change the meaning.
"""

from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from functools import cache
from itertools import combinations
from math import inf
from pathlib import Path
from typing import NamedTuple

import numpy as np

from language.analysis import Analysis
from language.syntax.network import Matrix, Reading
from language.syntax.repairs import RESULTS
from translation.smt.masked.families import COMMAS, Families
from translation.smt.masked.marks import LINK, MARK, MARKED_WHEN_MOVED, SILENT, unmarked
from translation.smt.masked.permutations import best_order
from translation.smt.masked.set_phrases import set_phrases

ORDER_FILE = Path(__file__).with_name("word-order.npz")
FIGURES = ("@DRUG", "@NUMBER", "@DATE")

_NEVER = -1e4
_NEGATIONS = frozenset({"no", "no!", "without", "w/o", "neither"})
_DESCRIBING_A_NOUN = frozenset({"prep", "relcl", "acl"})
_GOVERNED = 0.7  # Taken from the leaning of a preposition that completes its verb.
_SHORT = 5
# Taken from the leaning of a long phrase, for each further word: a long move costs most if wrong.
_DRAG = 0.1
_BRINGING_TO_CARE = frozenset(
    {"admit", "readmit", "hospitalize", "transfer", "refer", "bring", "send", "take", "come"}
    | {"go", "return", "visit", "present", "see", "consult", "operate", "undergo"}
)
_POSTPOSITIONS = frozenset({"before", "after"})


class Order(NamedTuple):
    positions: list[int]  # Without the silent words.
    moved: Container[int]  # The words whose phrases have overtaken an earlier one.
    joints: Mapping[int, str]  # After some words, the 的 or the comma that Chinese adds.
    doubt: float  # How many pairs of phrases are expected to stand wrongly.


class WordOrder:
    def __init__(self, weights: dict[str, Matrix]) -> None:
        self._weights = weights

    def order(
        self, tokens: Sequence[str], analysis: Analysis, whole: Iterable[range] = ()
    ) -> Order:
        """Each of `whole` stays together and unchanged, unless it overlaps an earlier one."""
        reading, known = analysis.syntax.reading, set_phrases(analysis)
        families = Families(tokens, reading)
        members = families.members
        pairs = [
            (first, second, head)
            for head, family in enumerate(members)
            if len(family) > 1
            for first, second in families.movable_pairs(head)
        ]
        leanings = self._leanings(reading.states, pairs)
        contrasted = RESULTS if RESULTS.issubset(tokens) else ()
        for index, (first, second, head) in enumerate(pairs):
            if first == head and tokens[head] in _POSTPOSITIONS and reading.roles[second] == "pobj":
                leanings[index] = 1.0
            elif first == head and tokens[second] == "for" and tokens[head] in contrasted:
                leanings[index] = 1.0  # A陽性，B陰性: each result stays with its own.
            elif head <= first and _is_reason(tokens, reading, second, head):
                leanings[index] = 1.0
            elif second in known.governed and first == head:
                leanings[index] -= _GOVERNED
        tree = _Tree(tokens, reading, members, dict(zip(pairs, leanings, strict=True)))
        roots = (at for at, head in enumerate(reading.heads) if at == head)
        positions = [at for root in roots for at in tree.arranged(root)]
        spans: dict[int, range] = {}
        for span in (*whole, *known.whole):
            spans.update(dict.fromkeys(span, span) if spans.keys().isdisjoint(span) else {})
        if spans:
            positions = list(_brought_together(positions, spans, reading.heads))
        openings, joints = set(families.trailing.values()), tree.joints
        heard: list[int] = []
        for at in positions:
            if at in openings and heard and tokens[heard[-1]] not in COMMAS:
                joints.setdefault(heard[-1], ",")
            if tokens[at] != SILENT or at in spans:
                heard.append(at)
        inner = {at for at, span in spans.items() if at != span[-1]}
        joints = {at: joint for at, joint in joints.items() if at not in inner}
        moved = {at for at in tree.moved if at - 1 not in inner}
        doubt = sum([max(1 - abs(leaning), 0) for leaning in leanings]) / 2
        return Order(heard, moved, joints, doubt)

    def _leanings(self, states: Matrix, pairs: list[tuple[int, int, int]]) -> list[float]:
        """From -1 to 1: how much each two lean to swap."""
        if not pairs:
            return []
        weights, members = self._weights, np.array(pairs)
        seen = (states @ weights["pair"] + weights["pair_bias"]).reshape(len(states), 3, -1)
        hidden = np.maximum(seen[members, (0, 1, 2)].sum(axis=1), 0)
        return np.tanh((hidden @ weights["swap"][:, 0] + weights["swap_bias"]) / 2).tolist()


def _is_reason(tokens: Sequence[str], reading: Reading, at: int, verb: int) -> bool:
    """One is admitted for surgery (住院接受), but for pneumonia only because of it (因…住院)."""
    if tokens[at] != "for" or unmarked(tokens[verb]) not in _BRINGING_TO_CARE:
        return False
    objects = (each for each, head in enumerate(reading.heads) if head == at < each)
    return any(tokens[each] == "@DIAGNOSIS" for each in objects)


@cache
def word_order() -> WordOrder:
    with np.load(ORDER_FILE) as stored:
        return WordOrder({name: array.astype(np.float32) for name, array in stored.items()})


class _Tree:
    def __init__(
        self,
        tokens: Sequence[str],
        reading: Reading,
        members: list[list[int]],
        leanings: dict[tuple[int, int, int], float],
    ) -> None:
        self._tokens, self._roles, self._tags = tokens, reading.roles, reading.tags
        self._members, self._leanings = members, leanings
        self._restless = {head for (_, _, head), leaning in leanings.items() if leaning > 0}
        self.moved: set[int] = set()
        self.joints: dict[int, str] = {}

    def arranged(self, head: int) -> list[int]:
        family = self._members[head]
        if len(family) == 1:
            return family
        phrases = [[head] if member == head else self.arranged(member) for member in family]
        if head not in self._restless or self._tokens[head] == "of":
            return [at for phrase in phrases for at in phrase]
        heard = [
            index
            for index, member in enumerate(family)
            if member == head or len(phrases[index]) > 1 or self._tokens[member] != SILENT
        ]
        gains = [[_NEVER] * len(heard) for _ in heard]
        for (row, first), (column, second) in combinations(enumerate(heard), 2):
            leaning = self._leanings.get((family[first], family[second], head), _NEVER)
            if leaning > _NEVER and not self._changes_meaning(phrases[first], phrases[second]):
                gains[row][column] = leaning - _DRAG * max(len(phrases[second]) - _SHORT, 0)
        order = [heard[index] for index in best_order(gains)]
        lowest = inf
        for index in reversed(order):
            member = family[index]
            if lowest < member != head:
                self.moved.add(member)
                if lowest <= head < member and self._tags[head].startswith("NN"):
                    self._join_to_noun(member, phrases[index])
            lowest = min(lowest, member)
        silent = [member for index, member in enumerate(family) if index not in heard]
        return silent + [at for index in order for at in phrases[index]]

    def _join_to_noun(self, member: int, phrase: list[int]) -> None:
        if self._tokens[member] == "of":  # "A of B" is B 的 A.
            phrase.remove(member)
            phrase.append(member)
        elif self._roles[member] in _DESCRIBING_A_NOUN:
            heard = [at for at in phrase if self._tokens[at] != SILENT]
            self.joints.update(dict.fromkeys(heard[-1:], LINK))

    def _changes_meaning(self, earlier: list[int], later: list[int]) -> bool:
        first, second = ({self._tokens[at] for at in phrase} for phrase in (earlier, later))
        # "Cisplatin was changed to carboplatin": the order is the meaning.
        if any(token.startswith(FIGURES) for token in first & second) and second & {"to", "into"}:
            return True
        # A negation would come to govern an earlier finding.
        return "@DIAGNOSIS" in first and not _NEGATIONS.isdisjoint(second)


def _brought_together(
    positions: list[int], spans: Mapping[int, range], heads: Sequence[int]
) -> Iterator[int]:
    """Each span stands where the word does that the rest of it depends on."""
    tops = {
        span: at
        for at, span in sorted(spans.items(), reverse=True)
        if heads[at] == at or heads[at] not in span
    }
    for at in positions:
        if at not in spans:
            yield at
        elif tops[spans[at]] == at:
            yield from spans[at]


def with_move_mark(token: str, at: int, order: Order) -> str:
    return token + MARK if at in order.moved and token in MARKED_WHEN_MOVED else token
