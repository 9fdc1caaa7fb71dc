"""Reads the grammar's files into a tree of rules. language/data/orders/README.md has the format."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache
from itertools import product
from typing import NamedTuple

from language import DATA
from translation.orders.grammar.words import CAPITALS, EXACT, words_of

FOLDER = DATA / "orders"
LOOSE_COST = 1000  # Of a rule marked "?", which is often right but may not be.
NOUNS = frozenset(
    {"NP", "MED", "DRUG", "DOSED", "BODY", "TEST", "FOOD", "DRINK", "THING", "WEAR", "ACT"}
    | {"SIGN", "PERSON", "SHOT", "VISIT", "DIET"}
)

_PATTERN_PART = re.compile(r"[(\[][^()\[\]]*[)\]]|\S+")
_REFERENCE = re.compile(r"\$(\d)(!|\.[a-z]+)?")
HOLE_PLACE = 9  # In a frame, the place of the object.
_AUXILIARY = 0  # The place of the "should be" in a passive that is made from a verb's rule.


class Symbol(NamedTuple):
    category: str
    needs: frozenset[str] = frozenset()  # Roles that the phrase must have,
    lacks: frozenset[str] = frozenset()  # and must not.


class Part(NamedTuple):
    """A phrase in a pattern, with its number in the template."""

    symbol: Symbol
    place: int
    is_inherited: bool = False


Template = tuple[str | tuple[int, str], ...]
Pattern = tuple[str | Part, ...]


class Rule(NamedTuple):
    category: str
    template: Template
    roles: tuple[tuple[str, Template | None], ...]  # None stands for the rule's own text.
    cost: float
    parts: tuple[Part, ...] = ()


@dataclass(eq=False, slots=True)
class Node:
    words: dict[str, "Node"] = field(default_factory=dict)
    phrases: dict[Symbol, "Node"] = field(default_factory=dict)
    rules: list[Rule] = field(default_factory=list)


@dataclass
class Grammar:
    root: Node = field(default_factory=Node)
    verbs: set[str] = field(default_factory=set)  # In every form.

    def add(self, pattern: Pattern, rule: Rule) -> None:
        node, parts = self.root, []
        for each in pattern:
            if isinstance(each, str):
                node = node.words.get(each) or node.words.setdefault(each, Node())
            else:
                node = node.phrases.get(each.symbol) or node.phrases.setdefault(each.symbol, Node())
                parts.append(each)
        node.rules.append(Rule(*rule[:4], tuple(parts)))


@cache
def grammar() -> Grammar:
    built = Grammar()
    for path in sorted(FOLDER.glob("*.rules")):
        heading: list[str] = []
        for number, line in enumerate(path.read_text("utf-8").splitlines(), 1):
            if line.startswith("== "):
                heading = line.split()[1:]
            elif line and not line.startswith("//"):
                if " =" not in line:
                    raise ValueError(f"{path.name}, line {number}: a rule needs a “=”")
                _add_line(built, heading, line)
    return built


@cache
def word_list(name: str) -> frozenset[str]:
    return frozenset((FOLDER / name).read_text("utf-8").split())


def _add_line(built: Grammar, heading: list[str], line: str) -> None:
    english, _, answer = line.partition(" =")
    chinese, *extras = map(str.strip, answer.split(" ; "))
    costs = [float(extra[1:]) for extra in extras if extra[0] == "~"]
    costs += [LOOSE_COST] * ("?" in extras)
    named = [extra.partition("=") for extra in extras if extra[0] not in "~?"]
    roles = tuple((name, _template(value) if value else None) for name, _, value in named)
    is_verb = heading[0] == "verbs"
    for category in heading[is_verb:]:
        for pattern in _patterns(english.replace("SELF", category)):
            is_alias = len(pattern) == 1 and isinstance(pattern[0], Part)
            rule = Rule(category, _template(chinese), roles, (0.1 if is_alias else 1) + sum(costs))
            if is_verb:
                _add_verb(built, pattern, rule)
            else:
                built.add(pattern, rule)


def _add_verb(built: Grammar, pattern: Pattern, rule: Rule) -> None:
    verb, rest = str(pattern[0]), pattern[1:]
    third, gerunds, pasts = inflections(verb)
    built.verbs.update([verb, third, *gerunds, *pasts])
    if rule.category == "PRED":
        for form in dict.fromkeys([verb, *pasts]):
            built.add((EXACT + form, *rest), rule)
        built.add((EXACT + third, *rest), rule._replace(roles=(*rule.roles, ("does", None))))
        for form in gerunds:
            built.add((EXACT + form, *rest), rule._replace(category="HAPPENING"))
        return
    target = next((each for each in rest[:2] if isinstance(each, Part)), None)
    if target and target.symbol.category not in NOUNS:
        target = None
    if target and target.symbol.category == "MED":
        rule = rule._replace(roles=(*rule.roles, ("medicine", None)))
    if target and all(isinstance(each, str) or each[0] == target.place for each in rule.template):
        rule = rule._replace(
            roles=(*rule.roles, ("frame", _with_hole(rule.template, target.place)))
        )
    built.add((EXACT + verb, *rest), rule)
    for category, forms in (("DOES", [third]), ("ING", gerunds), ("ED", pasts)):
        for form in forms:
            built.add((EXACT + form, *rest), rule._replace(category=category))
    if target:
        others = tuple(each for each in rest if each is not target)
        _add_object_first(built, verb, target, others, rule)


def _add_object_first(built: Grammar, verb: str, target: Part, rest: Pattern, rule: Rule) -> None:
    """“The wound should be kept dry”, “wound keep dry” and “after the drain is removed”."""
    template = tuple(
        each.removesuffix("將") if isinstance(each, str) else each
        for each in rule.template
        if each != (target.place, "")
    )
    roles = (*rule.roles, ("subject", ((target.place, ""),)), ("passive", None))
    passive = Rule("PASSIVE", template, roles, rule.cost + 0.5)
    be, must, been = (Part(Symbol(name), _AUXILIARY, True) for name in ("BE", "MUST", "BEEN"))
    for form in inflections(verb)[2]:
        built.add((target, be, EXACT + form, *rest), passive)
        built.add((EXACT + form, *rest), Rule("PARTICIPLE", template, rule.roles, rule.cost + 1))
        built.add((target, been, EXACT + form, *rest), rule._replace(category="DONE"))
        built.add((target, EXACT + form, *rest), rule._replace(category="DONE", cost=rule.cost + 2))
    # Charts often leave out the "be", or the participle's ending.
    built.add((target, must, EXACT + verb, *rest), passive._replace(cost=rule.cost + 3))
    built.add((target, be, EXACT + verb, *rest), passive._replace(cost=rule.cost + 4))
    built.add((target, EXACT + verb, *rest), passive._replace(category="TOPIC"))


def _with_hole(template: Template, place: int) -> Template:
    return tuple((HOLE_PLACE, "") if each == (place, "") else each for each in template)


@cache
def inflections(verb: str) -> tuple[str, list[str], list[str]]:
    """The third person, the gerund, and the past forms."""
    if verb in (listed := _irregular()):
        third, gerund, *pasts = listed[verb]
        return third, [gerund], pasts
    if re.search("[^aeiou]y$", verb):
        return verb[:-1] + "ies", [verb + "ing"], [verb[:-1] + "ied"]
    third = verb + ("es" if verb.endswith(("s", "x", "ch", "sh")) else "s")
    stem = verb.removesuffix("e")
    if re.fullmatch("[^aeiou]+[aeiou][^aeiouwxy]", verb):
        stem += verb[-1]
    return third, [stem + "ing"], [stem + "ed"]


@cache
def _irregular() -> dict[str, list[str]]:
    lines = (FOLDER / "irregular-verbs.txt").read_text("utf-8").splitlines()
    return {verb: forms for verb, *forms in map(str.split, lines)}


def _template(text: str) -> Template:
    pieces = _REFERENCE.split(text)
    template: list[str | tuple[int, str]] = [pieces[0]]
    for place, how, after in zip(pieces[1::3], pieces[2::3], pieces[3::3], strict=True):
        template += [(int(place), how or ""), after]
    return tuple(filter(None, template))


def _patterns(english: str) -> Iterator[Pattern]:
    """Every way to take the choices and the optional parts."""
    choices: list[list[Pattern]] = []
    place = 0
    for part in _PATTERN_PART.findall(english):
        is_group = part[0] in "(["
        ways: list[Pattern] = [()] if part[0] == "[" else []
        last = place
        for way in (part[1:-1] if is_group else part).split("|"):
            items: list[str | Part] = []
            at = place  # Each choice numbers its phrases from the same place.
            for word in way.split():
                if word.lstrip("+")[:1].isupper():
                    at += 1
                    items.append(_part(word, at))
                else:
                    items += _literal(word)
            ways.append(tuple(items))
            last = max(last, at)
        choices.append(ways)
        place = last
    return (pattern for ways in product(*choices) if (pattern := sum(ways, ())))


@cache
def _part(word: str, place: int) -> Part:
    category, *guards = word.lstrip("+").split(":")
    needs = frozenset(guard for guard in guards if guard[0] != "!")
    lacks = frozenset(guard[1:] for guard in guards if guard[0] == "!")
    return Part(Symbol(category, needs, lacks), place, word[0] == "+")


@cache
def _literal(word: str) -> list[str]:
    if (word.isascii() and word.isalpha() and len(word) > 5) or word in (".", "'s", "^"):
        return [word]
    if word[0] in (CAPITALS, EXACT):
        return [word]
    return [each.text for each in words_of(word)]
