"""Mending the slips of the network that would change what a sentence says."""

from collections.abc import Sequence

from language.syntax.network import Reading

RESULTS = frozenset({"positive", "negative"})
# They take a thing, never a clause.
_OWNING_VERBS = frozenset({"had", "has", "developed", "experienced", "received", "underwent"})


def part_false_lists(tokens: Sequence[str], reading: Reading) -> None:
    """In "he had fever and pneumonia was excluded", only the pneumonia was excluded."""
    roles, heads = reading.roles, reading.heads
    for joint, token in enumerate(tokens):
        if token != "and" or roles[joint] != "cc":
            continue
        before = opening = heads[joint]
        while roles[opening] in ("conj", "appos") and heads[opening] < opening:
            opening = heads[opening]
        second = heads[opening]
        first = next(
            (at for at in range(opening - 1, -1, -1) if not _is_under(at, opening, heads)), 0
        )
        subject = next((at for at in range(joint + 1, second) if heads[at] == before), None)
        if subject is None or tokens[first] not in _OWNING_VERBS or roles[first] == "aux":
            continue
        if heads[first] == second:
            heads[first] = first if heads[second] == second else heads[second]
            roles[first] = roles[second]
        elif heads[second] != first:
            continue
        is_passive = any(
            heads[at] == second and roles[at] == "auxpass" for at in range(joint, second)
        )
        heads[subject], roles[subject] = second, "nsubjpass" if is_passive else "nsubj"
        for word, role in ((opening, "dobj"), (joint, "cc_verb"), (second, "conj_verb")):
            heads[word], roles[word] = first, role


def part_results(tokens: Sequence[str], reading: Reading) -> None:
    """In "positive for A and negative for B", the "and" joins the results, not A and B."""
    earlier = None
    for at, token in enumerate(tokens[:-1]):
        if token in RESULTS and tokens[at + 1] == "for":
            if earlier is not None and tokens[at - 1] == "and" and _hangs_on(at, earlier, reading):
                for word, role in ((at - 1, "cc_verb"), (at, "conj_verb")):
                    reading.heads[word], reading.roles[word] = earlier, role
            earlier = at


def date_operations(tokens: Sequence[str], reading: Reading) -> None:
    """In "fracture s/p ORIF on 12/19", the date is the operation's, not the fracture's."""
    after = None
    for at, token in enumerate(tokens[:-1]):
        if token == "s/p" or tokens[at - 1 : at + 1] == ["status", "post"]:
            after = at
        elif token in (",", ";") or reading.tags[at].startswith("VB"):
            after = None
        is_date = token in ("on", "in") and tokens[at + 1].startswith("@DATE")
        if is_date and after is not None and reading.heads[at] < after < at - 1:
            reading.heads[at] = after


def _hangs_on(word: int, top: int, reading: Reading) -> bool:
    while top < word and reading.heads[word] < word:
        word = reading.heads[word]
    return word == top


def _is_under(word: int, top: int, heads: Sequence[int]) -> bool:
    while word < top and heads[word] > word:
        word = heads[word]
    return word == top
