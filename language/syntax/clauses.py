"""A shallow parse of a sentence: its clauses, and within each the phrases that may move."""

from collections.abc import Sequence

from language.syntax.phrases import Node, base_phrases, group, join_lists, words

# Chinese puts these after what they govern: 手術後, 住院期間, 咳嗽時.
_POSTPOSITIONS = frozenset(
    {"after", "before", "during", "following", "prior_to", "when", "whenever", "while"}
)
_ONLY_NOUNS = frozenset({"during", "following", "prior_to"})
_MOVABLE = frozenset({"nouns", "verbs", "when", "adjunct", "adverb", "particle", "subordinate"})
_DEEPEST = 6


def parse(tokens: Sequence[str], blocks: Sequence[range] = ()) -> Node:
    """Each of `blocks` is treated as one word."""
    return _sentence(words(tokens, blocks), 0)


def _sentence(nodes: Sequence[Node], depth: int) -> Node:
    phrases = _attach_of(join_lists(base_phrases(_bracketed(nodes, depth))))
    return Node("sentence", "", _clauses(phrases, depth))


def _bracketed(nodes: Sequence[Node], depth: int) -> list[Node]:
    grouped, start = [], 0
    while start < len(nodes):
        stop = start + 1
        if nodes[start].text == "(" and depth < _DEEPEST:
            closing = (i for i in range(start + 2, len(nodes)) if nodes[i].text == ")")
            stop = next(closing, start) + 1
        if stop > start + 1:
            inner = _sentence(nodes[start + 1 : stop - 1], depth + 1)
            grouped.append(group("brackets", [nodes[start], inner, nodes[stop - 1]]))
        else:
            grouped.append(nodes[start])
        start = stop
    return grouped


def _attach_of(phrases: Sequence[Node]) -> list[Node]:
    """ "A of B" is one noun phrase, whose two halves may change places."""
    rest: list[Node] = []
    nesting = 0
    for phrase in reversed(phrases):
        is_of = len(rest) > 1 and rest[-1].text == "of" and rest[-2].kind in ("nouns", "when")
        if is_of and phrase.kind == "nouns" and nesting < _DEEPEST:
            of, owner = rest.pop(), rest.pop()
            rest.append(_owned(phrase, group("owner", [of, owner], opener="of")))
            nesting += 1
        else:
            nesting = nesting if phrase.text == "of" else 0
            rest.append(phrase)
    return rest[::-1]


def _owned(phrase: Node, owner: Node) -> Node:
    """Both of "redness and swelling of the leg" are the leg's; of a longer list, only the last."""
    items = phrase.children
    is_list = any(item.kind in (",", "conjunction") for item in items)
    if is_list and items[-1].kind == "nouns" and (len(items) > 3 or len(items[-1].children) > 1):
        return group("nouns", [*items[:-1], _owned(items[-1], owner)], phrase, phrase.opener)
    return Node("nouns", phrase.text, [phrase, owner], opener=phrase.opener, free=True)


def _clauses(phrases: Sequence[Node], depth: int) -> list[Node]:
    """Clauses and what stands between them. Nothing moves from one clause to another."""
    parts: list[Node] = []
    clause: list[Node] = []

    def close() -> None:
        if clause:
            parts.append(_clause(clause.copy()))
            clause.clear()

    index = 0
    while index < len(phrases):
        has_verb = any(member.kind == "verbs" for member in clause)
        phrase, index = _adjunct(phrases, index, clause, depth) or (phrases[index], index + 1)
        if phrase.kind not in _MOVABLE:
            close()
            parts.append(phrase)
            continue
        if phrase.kind == "verbs" and (has_verb or phrase.opener in ("lead", "gerund")):
            has_subject = phrase.children[0].kind in ("be", "have", "modal")
            subject = (
                [clause.pop()] if has_subject and has_verb and clause[-1].kind == "nouns" else []
            )
            close()
            clause += subject
        elif phrase.opener == "pronoun" and has_verb and clause[-1].kind != "verbs":
            close()
        clause.append(phrase)
    close()
    return parts


def _clause(members: list[Node]) -> Node:
    verb = next((member for member in members if member.kind == "verbs"), None)
    subject = members[0]
    if verb and subject.kind == "nouns" and subject.opener == "no":
        # "No A or B was found" is "not found A or B": the negation stays before the whole list.
        negation = _take_first_word(subject)
        rest = [member for member in members[1:] if member is not verb]
        if negation:
            verbs = group("verbs", [negation, verb], verb, "negated")
            members = [verbs, subject, *rest]
    return Node("clause", verb.text if verb else "", members, free=True)


def _take_first_word(phrase: Node) -> Node | None:
    while phrase.children[0].children:
        phrase = phrase.children[0]
    return phrase.children.pop(0) if len(phrase.children) > 1 else None


def _adjunct(
    phrases: Sequence[Node], start: int, earlier: Sequence[Node], depth: int
) -> tuple[Node, int] | None:
    """A preposition or subordinator together with what it governs."""
    lapse = []
    is_lapse = phrases[start].text == "@NUMBER_duration" and start + 2 < len(phrases)
    if is_lapse and phrases[start + 1].text in ("after", "before", "prior_to"):
        lapse, start = [phrases[start]], start + 1
    opener = phrases[start]
    if opener.kind not in ("preposition", "subordinator") or start + 1 == len(phrases):
        return None
    first = phrases[start + 1]
    stop = _clause_end(phrases, start + 1)
    if depth < _DEEPEST and _governs_clause(opener, phrases[start + 1 : stop], earlier):
        inner = _clauses(phrases[start + 1 : stop], depth + 1)
        kind, body = "subordinate", Node("sentence", first.text, inner)
    elif first.kind in ("nouns", "when"):
        kind, body, stop = "adjunct", first, start + 2
    elif first.kind == "preposition" and start + 2 < stop:  # "for over a year"
        kind, body, stop = "adjunct", group("nouns", phrases[start + 1 : start + 3]), start + 3
    else:
        return None
    members = [opener, body]
    if lapse or (opener.kind == "subordinator" and opener.text in _POSTPOSITIONS):
        members = [body, opener, *lapse]  # "10 days before admission" is 住院前10天.
    elif opener.text == "from" and _ends_range(phrases[stop : stop + 2]):
        members, stop = [*members, *phrases[stop : stop + 2]], stop + 2
    return group(kind, members, body, opener.text), stop


def _ends_range(two: Sequence[Node]) -> bool:
    is_to = len(two) == 2 and two[0].text in ("to", "till", "until", "down_to", "up_to")
    return is_to and two[1].kind in ("nouns", "when")


def _clause_end(phrases: Sequence[Node], start: int) -> int:
    for index in range(start, len(phrases)):
        phrase = phrases[index]
        joins_verbs = phrase.text == "or" and phrases[index - 1].kind == "verbs"
        if phrase.kind not in (*_MOVABLE, "preposition", "subordinator") and not joins_verbs:
            return index
        if index > start and phrase.opener == "pronoun" and phrases[index - 1].kind != "verbs":
            return index
    return len(phrases)


def _governs_clause(opener: Node, following: Sequence[Node], earlier: Sequence[Node]) -> bool:
    kinds = [phrase.kind for phrase in following]
    if kinds[:1] == ["verbs"]:
        return True
    if opener.kind != "subordinator" or not kinds:
        return False
    if not earlier:  # "After surgery on the left knee," is all one adjunct.
        return len(kinds) > 1 and ("verbs" not in kinds or _has_own_verb(opener, kinds))
    # In "rash after injection was noted", the verb is the main clause's.
    main_verb_seen = any(phrase.kind == "verbs" for phrase in earlier)
    return (main_verb_seen or kinds.count("verbs") > 1) and _has_own_verb(opener, kinds)


def _has_own_verb(opener: Node, kinds: list[str]) -> bool:
    if opener.text in _ONLY_NOUNS or "verbs" not in kinds:
        return False
    return kinds[:2] == ["nouns", "verbs"] or opener.text not in ("after", "before", "since")
