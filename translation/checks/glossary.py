"""Every Chinese wording that the checks know for an English word or term."""

import csv
import re
from collections import defaultdict
from functools import cache, lru_cache

from language import DATA
from language.flags import Span
from language.slots import SlotClass
from language.starter import starter_terms

_LONGEST_TERM = 14
_INFLECTIONS = (("ies", "y"), ("ied", "y"), ("s", ""), ("es", ""), ("ed", ""), ("d", ""))
_INFLECTIONS_AND_FORMS = (*_INFLECTIONS, ("ing", ""), ("ing", "e"), ("ly", ""))


def look_up(english: str) -> tuple[str, ...]:
    """An abbreviation matches by case; other words also match by their stem."""
    renderings, word = _renderings(), english.lower()
    if found := renderings.get(english, ()) + (renderings.get(word, ()) if word != english else ()):
        return found
    stems = (word[: -len(end)] + new for end, new in _INFLECTIONS_AND_FORMS if word.endswith(end))
    return next((renderings[stem] for stem in stems if len(stem) > 2 and stem in renderings), ())


@lru_cache(maxsize=20_000)
def rewordings(chinese: str) -> tuple[str, ...]:
    """The wording itself, then others that differ by one synonym."""
    synonyms, pattern = _synonyms()
    others = (
        chinese[: match.start()] + synonym + chinese[match.end() :]
        for match in pattern.finditer(chinese)
        for synonym in synonyms[match[0]]
    )
    return tuple(dict.fromkeys([chinese, *others]))


def is_drug_name(word: str) -> bool:
    return word.lower() in _drug_names()


@cache
def _drug_names() -> frozenset[str]:
    """Lower-cased names of the drugs that stay in Latin letters."""
    return frozenset(
        row["english"].lower()
        for row in starter_terms()
        if row["class"] == SlotClass.DRUG and not row["chinese"]
    )


@cache
def chinese_drug_names() -> re.Pattern[str]:
    names = {
        row["chinese"]
        for row in (*starter_terms(), *_drug_aliases())
        if row.get("class", SlotClass.DRUG) == SlotClass.DRUG and len(row["chinese"]) > 1
    }
    return re.compile("|".join(map(re.escape, sorted(names, key=len, reverse=True))))


def find_chinese_terms(text: str) -> list[Span]:
    """Where the text names a known diagnosis, operation, test or part of the body."""
    known, found, start = _chinese_terms(), [], 0
    while start < len(text):
        ends = range(min(start + _LONGEST_TERM, len(text)), start + 1, -1)
        end = next((end for end in ends if text[start:end] in known), None)
        found += [(start, end)] if end else []
        start = end or start + 1
    return found


@cache
def _chinese_terms() -> frozenset[str]:
    classes = (SlotClass.DIAGNOSIS, SlotClass.SURGERY, SlotClass.TEST, SlotClass.BODY)
    return frozenset(row["chinese"] for row in starter_terms() if row["class"] in classes)


@cache
def _renderings() -> dict[str, tuple[str, ...]]:
    found: dict[str, list[str]] = defaultdict(list)
    for row in (*starter_terms(), *_drug_aliases()):
        english, chinese = row["english"], row["chinese"]
        if chinese:
            found[english if english.isupper() else english.lower()].append(chinese)
    return {english: tuple(dict.fromkeys(chinese)) for english, chinese in found.items()}


def _drug_aliases() -> list[dict[str, str]]:
    with (DATA / "drug-names.tsv").open(encoding="utf-8", newline="") as lines:
        return list(csv.DictReader(lines, delimiter="\t"))


@cache
def _synonyms() -> tuple[dict[str, list[str]], re.Pattern[str]]:
    synonyms: dict[str, list[str]] = defaultdict(list)
    for line in (DATA / "synonyms.txt").read_text(encoding="utf-8").splitlines():
        for word in line.split():
            synonyms[word] += [other for other in line.split() if other != word]
    return synonyms, re.compile("|".join(sorted(synonyms, key=len, reverse=True)))
