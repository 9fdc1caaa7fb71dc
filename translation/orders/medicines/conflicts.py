"""Across a summary: a drug that the patient is allergic to, and one that is ordered twice."""

import csv
import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from typing import NamedTuple

from language.flags import Flag, Severity
from language.i18n import gettext_noop
from language.text import plain
from translation.orders.grammar.notation import FOLDER, word_list
from translation.orders.medicine import Medicine, Route
from translation.orders.written import Product

ALLERGY, TWICE = "order_allergy", "order_twice"
_ALLERGIC = gettext_noop("%(name)s is ordered, but the patient is allergic to %(allergy)s.")
_RELATED = gettext_noop("%(name)s is related to %(allergy)s, to which the patient is allergic.")
_TWICE = gettext_noop("%(name)s and %(other)s both contain %(drug)s.")
_SAME = gettext_noop("%(name)s is ordered twice.")
_STOPPED = gettext_noop("%(name)s is to be taken, but %(other)s is to be stopped.")
_LOCAL = {Route.SKIN, Route.NOSE, Route.INHALED, Route.NEBULISED, Route.EYE, Route.EAR}
_LOCAL |= {Route.RIGHT_EYE, Route.LEFT_EYE, Route.BOTH_EYES}
_LOCAL |= {Route.RIGHT_EAR, Route.LEFT_EAR, Route.BOTH_EARS}
_SHORTEST_NAME = 4

Formulary = Callable[[str], Product | None]


class _Class(NamedTuple):
    name: str
    called: re.Pattern[str]  # How an allergy to the whole class is written.
    members: re.Pattern[str]
    severity: Severity  # Of ordering one member after a reaction to another.
    related: tuple[str, ...]


def check_medicines(
    rows: Sequence[Sequence[Medicine]], allergies: Sequence[str], formulary: Formulary | None = None
) -> dict[int, list[Flag]]:
    """The flags of each row that has any. `rows` are the medicines of each block of a summary."""
    flags: dict[int, list[Flag]] = defaultdict(list)
    orders = [
        (index, medicine, ingredients(medicine.name, formulary, medicine.code))
        for index, row in enumerate(rows)
        for medicine in row
    ]
    for at, (index, medicine, drugs) in enumerate(orders):
        if not medicine.is_taken:
            continue
        found = [
            flag
            for allergy in allergies
            if (flag := _allergy(medicine.name, drugs, allergy, formulary))
        ]
        for other_at, (_, other, other_drugs) in enumerate(orders):
            if other_at != at and (shared := drugs & other_drugs):
                found += _twice(medicine, other, min(shared))
        if found:
            flags[index] = list(dict.fromkeys([*flags[index], *found]))
    return dict(flags)


def find_product(formulary: Formulary | None, name: str, code: str = "") -> Product | None:
    """By the row's code, the whole name, or the name before or inside its brackets."""
    keys = filter(None, [code, name, *re.split(r" ?[()] ?", plain(name))])
    return next(filter(None, map(formulary, keys)), None) if formulary else None


def ingredients(name: str, formulary: Formulary | None = None, code: str = "") -> frozenset[str]:
    """In lower case. A drug that is not known stands for itself."""
    text = plain(name).casefold()
    if product := find_product(formulary, name, code):
        text = "(".join([text, *map(str.casefold, product.names)])
    found: set[str] = set()
    for written in re.split("[()/+,]", text):
        known = [drug for brand in _brand_pattern().findall(written) for drug in _brands()[brand]]
        found.update(known or _own_name(written))
    return frozenset(found)


def _own_name(written: str) -> list[str]:
    words = re.findall(r"[^\W_]+", written)
    named = [word for word in words if word not in word_list("name-words.txt")]
    if not named or named[0] in ("vitamin", "vit", "insulin"):  # These need their next word.
        return [" ".join(words).replace("vit ", "vitamin ")] * (len(words) > 1 or bool(named))
    is_word = len(named[0]) >= _SHORTEST_NAME or not named[0].isascii() or len(words) == 1
    return [named[0] if is_word else " ".join(words)]


def _allergy(
    name: str, drugs: frozenset[str], allergy: str, formulary: Formulary | None
) -> Flag | None:
    text = plain(allergy).casefold()
    causes = ingredients(re.split(r"[(:,]| - ", plain(allergy))[0], formulary)
    causes |= {drug for brand in _brand_pattern().findall(text) for drug in _brands()[brand]}
    causes |= drugs & set(re.findall(r"[^\W_]+", text))
    values = {"name": name, "allergy": allergy}
    own = [each for each in _classes() if any(map(each.members.fullmatch, drugs))]
    named = [each for each in _classes() if each.called.search(text)]
    if drugs & causes or any(each in named for each in own):
        return Flag(ALLERGY, Severity.ERROR, _ALLERGIC, values)
    suspects = named + [each for each in _classes() if any(map(each.members.fullmatch, causes))]
    if same := [each.severity for each in own if each in suspects]:
        return Flag(ALLERGY, min(same), _RELATED, values)
    if any(each.name in suspect.related for each in own for suspect in suspects):
        return Flag(ALLERGY, Severity.WARNING, _RELATED, values)
    return None


def _twice(medicine: Medicine, other: Medicine, drug: str) -> Iterator[Flag]:
    values = {"name": medicine.name, "other": other.name, "drug": drug}
    if medicine.route != other.route and _LOCAL & {medicine.route, other.route}:
        return
    if not other.is_taken:
        yield Flag(TWICE, Severity.WARNING, _STOPPED, values)
    else:
        is_same = medicine.name.casefold() == other.name.casefold()
        yield Flag(TWICE, Severity.WARNING, _SAME if is_same else _TWICE, values)


def _rows(name: str) -> list[dict[str, str]]:
    with (FOLDER / name).open(encoding="utf-8", newline="") as lines:
        return list(csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE, restval=""))


@cache
def _brands() -> dict[str, list[str]]:
    brands = defaultdict(list)
    for row in _rows("ingredients.tsv"):
        for name in (row["ingredient"], *row["names"].casefold().split("|")):
            brands[name].append(row["ingredient"])
    return dict(brands)


@cache
def _brand_pattern() -> re.Pattern[str]:
    names = "|".join(map(re.escape, sorted(filter(None, _brands()), key=len, reverse=True)))
    return re.compile(f"(?<![a-z])(?:{names})(?![a-z])")


@cache
def _classes() -> list[_Class]:
    return [
        _Class(
            row["class"],
            re.compile(f"(?<![a-z])(?:{row['called']})s?(?![a-z])"),
            re.compile(row["members"]),
            Severity(row["severity"]),
            tuple(row["related"].split("|")),
        )
        for row in _rows("drug-classes.tsv")
    ]
