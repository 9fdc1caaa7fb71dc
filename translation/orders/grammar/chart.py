"""Finds the cheapest reading of every stretch of words, for each category."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from translation.orders.grammar.clauses import clause_text
from translation.orders.grammar.joining import ACTIONS
from translation.orders.grammar.notation import HOLE_PLACE, Node, Rule, Symbol, Template, grammar
from translation.orders.grammar.phrase import HOLE, Phrase, joined
from translation.orders.grammar.words import Word

Cell = dict[str, Phrase]
Chart = dict[tuple[int, int], Cell]
"""By first word and the word after the last."""

_Started = dict[Node, tuple[float, tuple[Phrase, ...]]]
_ONE_TO_A_CLAUSE = frozenset(
    ["freq", "often", "date", "span", "long", "ahead", "dose", "site", "hour", "cond"]
)
_NOTHING = Phrase("")


class Leaf(NamedTuple):
    """A phrase that comes from the tagger or the dictionary, not from a rule."""

    first: int
    stop: int
    category: str
    phrase: Phrase


def parse(words: Sequence[Word], leaves: Iterable[Leaf]) -> Chart:
    root = grammar().root
    given: Chart = defaultdict(dict)
    for first, stop, category, phrase in leaves:
        _keep(given[first, stop], category, phrase)
    chart: Chart = {}
    started: list[dict[int, _Started]] = [{first: {root: (0.0, ())}} for first in range(len(words))]
    for stop, word in enumerate(words, 1):
        keys = word.keys
        for first in reversed(range(stop)):
            going: _Started = {}
            for node, state in started[first].get(stop - 1, {}).items():
                going.update({node.words[key]: state for key in keys if key in node.words})
            for middle, states in started[first].items():
                if middle > first and (cell := chart.get((middle, stop))):
                    for node, state in states.items():
                        _advance(node, state, cell, going)
            if cell := _complete(going, given.get((first, stop), {}), root):
                chart[first, stop] = cell
            if going:
                started[first][stop] = going
    return chart


def _advance(
    node: Node, state: tuple[float, tuple[Phrase, ...]], cell: Cell, going: _Started
) -> list[Node]:
    moved = []
    for symbol, following in node.phrases.items():
        phrase = cell.get(symbol.category)
        if phrase is None or ((symbol.needs or symbol.lacks) and not _fits(symbol, phrase)):
            continue
        cost = state[0] + phrase.cost
        if following not in going or cost < going[following][0]:
            going[following] = cost, (*state[1], phrase)
            moved.append(following)
    return moved


def _fits(symbol: Symbol, phrase: Phrase) -> bool:
    names = {name for name, _ in phrase.roles}
    return symbol.needs <= names and symbol.lacks.isdisjoint(names)


def _complete(going: _Started, cell: Cell, root: Node) -> Cell:
    """Finish the rules that end here, and start those that begin with what was finished."""
    nodes, fresh = list(going), dict(cell)
    while nodes or fresh:
        for node in nodes:
            cost, children = going[node]
            for rule in node.rules:
                best = cell.get(rule.category)
                is_cheaper = best is None or cost + rule.cost < best.cost
                if is_cheaper and (phrase := _apply(rule, children, cost + rule.cost)):
                    cell[rule.category] = fresh[rule.category] = phrase
        nodes = _advance(root, (0.0, ()), fresh, going) if fresh else []
        fresh = {}
    return cell


def _keep(cell: Cell, category: str, phrase: Phrase) -> None:
    if category not in cell or phrase.cost < cell[category].cost:
        cell[category] = phrase


def _apply(rule: Rule, children: tuple[Phrase, ...], cost: float) -> Phrase | None:
    places = {part.place: child for part, child in zip(rule.parts, children, strict=True)}
    roles = [role for part in rule.parts if part.is_inherited for role in places[part.place].roles]
    if sum(part.is_inherited for part in rule.parts) > 1 and _has_two_of_a_kind(roles):
        return None
    if rule.template and (action := ACTIONS.get(rule.template[0])):
        made = action(*children)
        if made is None:
            return None
        text = made.text
        roles += made.roles
    else:
        text = _fill(rule.template, places)
    for name, template in rule.roles:
        if value := (text or name) if template is None else _fill(template, places):
            roles.append((name, value))
    return Phrase(text, tuple(roles), cost)


def _has_two_of_a_kind(roles: list[tuple[str, str]]) -> bool:
    """A second frequency or date belongs to another clause, whose verb is left out."""
    names = [name for name, _ in roles if name in _ONE_TO_A_CLAUSE]
    return len(names) != len(set(names)) or {"freq", "rate"}.issubset(names)


def _fill(template: Template, places: dict[int, Phrase]) -> str:
    pieces = []
    for each in template:
        if isinstance(each, str):
            pieces.append(each)
            continue
        place, how = each
        phrase = places.get(place, _NOTHING)
        if place == HOLE_PLACE:
            pieces.append(HOLE)
        elif how == "!":
            pieces.append(clause_text(phrase))
        else:
            pieces.append(phrase.last(how[1:]) if how else phrase.text)
    return pieces[0] if len(pieces) == 1 else joined(pieces)
