"""Grouping a sentence's words into noun groups, verb groups and lists."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from language.syntax.kinds import (
    AUXILIARY,
    LONGEST_EXPRESSION,
    NOMINAL,
    VERBAL,
    listed_kinds,
    word_kinds,
)

_TIME_WORDS = frozenset({"this", "last", "next", "that", "same", "yesterday", "previous"})


@dataclass(slots=True)
class Node:
    """A word or a phrase. Only the children of a `free` node may change places."""

    kind: str
    text: str  # A word's token, or a phrase's head.
    children: list["Node"] = field(default_factory=list)
    positions: range = range(0)
    opener: str = ""
    free: bool = False
    features: NDArray[np.int32] | None = None  # Kept, because training needs them twice.

    def leaves(self) -> Iterator["Node"]:
        if self.children:
            for child in self.children:
                yield from child.leaves()
        else:
            yield self


def group(kind: str, children: Sequence[Node], head: Node | None = None, opener: str = "") -> Node:
    return Node(kind, (head or children[-1]).text, list(children), opener=opener)


def words(tokens: Sequence[str], blocks: Sequence[range]) -> list[Node]:
    """A node for each word, fixed expression and block, with its part of speech."""
    block_at = {block.start: block for block in blocks}
    inside = {position for block in blocks for position in block}
    spans, known, start = [], [], 0
    while start < len(tokens):
        span = block_at.get(start) or _expression(tokens, start, inside)
        spans.append(span)
        is_block = start in block_at and len(span) > 1
        known.append(_block_kind(tokens[span.start : span.stop]) if is_block else "")
        start = span.stop
    texts = ["_".join(tokens[span.start : span.stop]) for span in spans]
    for index, span in enumerate(spans):
        if known[index]:  # The model knows words, not whole patterns.
            texts[index] = tokens[span.start if known[index] != "noun" else span.stop - 1]
    kinds = word_kinds(texts, known)
    return [
        Node(k, text, positions=span) for k, text, span in zip(kinds, texts, spans, strict=True)
    ]


def _expression(tokens: Sequence[str], start: int, taken: set[int]) -> range:
    for stop in range(min(start + LONGEST_EXPRESSION, len(tokens)), start + 1, -1):
        if "_".join(tokens[start:stop]) in listed_kinds() and taken.isdisjoint(range(start, stop)):
            return range(start, stop)
    return range(start, start + 1)


def _block_kind(tokens: Sequence[str]) -> str:
    kinds = word_kinds(tokens)
    if not VERBAL.isdisjoint(kinds):
        return "predicate" if kinds[0] in (*VERBAL, "adverb", "not") else "statement"
    if kinds[0] in ("preposition", "subordinator"):
        return "preposition" if kinds[-1] == "preposition" else "adjunct"
    return "noun" if kinds[-1] != "preposition" else "statement"


def base_phrases(nodes: Sequence[Node]) -> list[Node]:
    phrases: list[Node] = []
    start = 0
    while start < len(nodes):
        phrase, start = (
            _verb_group(nodes, start)
            or _time_group(nodes, start)
            or _noun_group(nodes, start)
            or (nodes[start], start + 1)
        )
        if phrase.kind == "brackets" and phrases:
            last = phrases[-1]
            phrases[-1] = Node(last.kind, last.text, [last, phrase], opener=last.opener)
        else:
            phrases.append(phrase)
    return phrases


def _kind(nodes: Sequence[Node], index: int) -> str:
    return nodes[index].kind if index < len(nodes) else "end"


def _verb_group(nodes: Sequence[Node], start: int) -> tuple[Node, int] | None:
    if nodes[start].kind in ("lead", "predicate"):
        return group("verbs", [nodes[start]], opener=nodes[start].kind), start + 1
    stop, head, voice = start, None, "active"
    while True:
        ahead = stop
        # "began to have" is one group, so that a time can move before all of it.
        # Not so "was used to avoid", whose subject moves to just after the first verb.
        is_infinitive = (
            _kind(nodes, ahead + 1) in ("verb", "be", "have") and nodes[ahead].text == "to"
        )
        if head and is_infinitive and voice != "passive":
            ahead += 1
        elif head and head.kind not in AUXILIARY:
            break
        while _kind(nodes, ahead) in ("adverb", "not") or (
            head and _kind(nodes, ahead) in ("time", "determiner") and _is_adverbial(nodes, ahead)
        ):
            ahead += 1
        if _kind(nodes, ahead) not in VERBAL:
            break
        if head and head.kind == "be" and nodes[ahead].kind in ("participle", "verb"):
            voice = "passive"
        elif not head and nodes[ahead].kind == "gerund":
            voice = "gerund"
        head, stop = nodes[ahead], ahead + 1
    if head is None:
        return None
    while _kind(nodes, stop) in ("particle", "not") and not _is_not_to(nodes, stop):
        stop += 1
    return group("verbs", nodes[start:stop], head, voice), stop


def _is_not_to(nodes: Sequence[Node], index: int) -> bool:
    """In "was told not to drive", the negation belongs to the second verb."""
    return [node.text for node in nodes[index : index + 2]] == ["not", "to"]


def _is_adverbial(nodes: Sequence[Node], index: int) -> bool:
    """As in "was initially treated" and "were both stopped"."""
    text = nodes[index].text
    fits = text.endswith("ly") or text in ("both", "all", "now")
    return fits and _kind(nodes, index + 1) == "participle"


def _time_group(nodes: Sequence[Node], start: int) -> tuple[Node, int] | None:
    stop = start
    if nodes[start].kind == "time":
        stop += 1
    elif nodes[start].text in _TIME_WORDS and _kind(nodes, start + 1) == "period":
        stop += 2
    else:
        amount = start
        while _kind(nodes, amount) in ("determiner", "number", "period") and amount < start + 3:
            amount += 1
        if _kind(nodes, amount) == "ago":
            stop = amount + 1
    if stop == start:
        return None
    while _kind(nodes, stop) == "period" or (stop < len(nodes) and nodes[stop].text[:5] == "@DATE"):
        stop += 1
    return group("when", nodes[start:stop]), stop


def _noun_group(nodes: Sequence[Node], start: int) -> tuple[Node, int] | None:
    first = nodes[start]
    if first.kind == "pronoun":
        return group("nouns", [first], opener="pronoun"), start + 1
    if first.kind not in NOMINAL or first.text == "@NUMBER_list":
        return None
    stop = start + 1
    while stop < len(nodes) and (length := _continuation(nodes, stop)):
        stop += length
    members = nodes[start:stop]
    named = [node for node in members if node.kind in ("noun", "slot") and not _is_dosing(node)]
    opener = first.text if first.kind in ("determiner", "number") else ""
    return group("nouns", members, (named or members)[-1], opener), stop


def _continuation(nodes: Sequence[Node], index: int) -> int:
    """How many words from here on still belong to the noun group before them."""
    node, after = nodes[index], _kind(nodes, index + 1)
    if node.text in ("-", "/", "+", "<", ">", "=") and after in NOMINAL:
        return 2
    if node.text == "up_to" and after == "number":  # "fever up to 39°C"
        return 2
    follows_noun = nodes[index - 1].kind in ("noun", "slot")
    begins_another = (
        node.text == "@NUMBER_list"
        or (node.kind == "determiner" and follows_noun and "than" not in node.text)
        or (node.text == "@NUMBER_duration" and after == "subordinator" and follows_noun)
        or _time_group(nodes, index)
    )
    return int(node.kind in NOMINAL and not begins_another)


def _is_dosing(node: Node) -> bool:
    return node.text in ("@FREQUENCY", "@ROUTE")


def join_lists(phrases: Sequence[Node]) -> list[Node]:
    """Each list becomes one phrase, so that it moves whole, under its negation."""
    joined: list[Node] = []
    start = 0
    while start < len(phrases):
        items = _list_items(phrases, start)
        stop = _list_end(phrases, items, joined) + 1
        first = phrases[start]
        whole = group(first.kind, phrases[start:stop], first, first.opener)
        joined.append(whole if stop > start + 1 else first)
        start = stop
    return joined


def _list_items(phrases: Sequence[Node], start: int) -> list[int]:
    """The positions of the like phrases that commas and conjunctions string together."""
    items, kind = [start], phrases[start].kind
    while kind in ("nouns", "when") and phrases[start].opener != "pronoun":
        after = items[-1] + 1
        after += _kind(phrases, after) == ","
        after += _kind(phrases, after) == "conjunction"
        if after == items[-1] + 1 or _kind(phrases, after) != kind:
            break
        item = phrases[after]
        heads_own_phrase = after + 1 < len(phrases) and phrases[after + 1].text == "of"
        is_unlike = (item.text[0] == "@") != (phrases[items[-1]].text[0] == "@")
        if item.opener in ("pronoun", "no") or (heads_own_phrase and is_unlike):
            break
        # In "no vegetation, endocarditis unlikely" the second is a statement of its own.
        if phrases[after - 1].kind == "," and _ends_in_verdict(item):
            break
        items.append(after)
    return items


def _ends_in_verdict(phrase: Node) -> bool:
    return [word.kind for word in phrase.children[-2:]] == ["slot", "adjective"]


def _list_end(phrases: Sequence[Node], items: list[int], earlier: Sequence[Node]) -> int:
    """The last item that belongs to the list. Those after it are the next clause's subject."""
    closing = [item for item in items[1:] if phrases[item - 1].kind == "conjunction"]
    after_comma = [i for i in items[1:] if "," in (phrases[i - 1].kind, phrases[i - 2].kind)]
    later = [item for item in after_comma if closing and item > closing[0]]
    clause = []
    for phrase in reversed(earlier):
        if phrase.kind in (",", "linker", "conjunction"):
            break
        clause.append(phrase)
    if len(items) > 1 and _verb_follows(phrases, items[-1] + 1):
        cuts = []
        if any(phrase.kind == "verbs" for phrase in clause):
            both = [item for item in closing if item in after_comma]
            cuts = both[-1:] or later or after_comma or items[-1:]
        elif not closing or (clause and clause[-1].kind in ("preposition", "subordinator")):
            cuts = later or after_comma
        return items[items.index(cuts[0]) - 1] if cuts else items[-1]
    end = closing[-1] if closing else items[0]
    for item in items[items.index(end) + 1 :]:
        if closing or phrases[item].text != phrases[end].text:
            break
        end = item
    return end


def _verb_follows(phrases: Sequence[Node], index: int) -> bool:
    """Whether a finite verb comes next, perhaps after the subject's own prepositions."""
    while _kind(phrases, index) == "preposition" and _kind(phrases, index + 1) in ("nouns", "when"):
        index += 2
    return _kind(phrases, index) == "verbs" and phrases[index].opener in ("active", "passive")
