"""Other ways of saying in Chinese what a dictionary says one way."""

import csv
import re
from collections import defaultdict
from functools import cache, lru_cache

from language import DATA
from language.syntax.inflection import stems
from language.text import any_of

USAGE_FILE = DATA / "usage.tsv"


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


@cache
def chinese_drug_names() -> dict[str, tuple[str, ...]]:
    """Drafts keep a drug's name in Latin letters, but a clinician may write these."""
    names: dict[str, tuple[str, ...]] = defaultdict(tuple)
    with (DATA / "drug-names.tsv").open(encoding="utf-8", newline="") as lines:
        for row in csv.DictReader(lines, delimiter="\t"):
            names[row["english"].lower()] += (row["chinese"],)
    return dict(names)


@cache
def usage() -> dict[str, tuple[str, ...]]:
    """How the starter pairs word what they do not word as the dictionary does, by `usage_key`."""
    rows = (line.split("\t") for line in USAGE_FILE.read_text(encoding="utf-8").splitlines()[1:])
    return {english: tuple(chinese.split()) for english, chinese in rows}


def usage_key(english: str) -> str:
    """The same for a word's regular forms. An abbreviation keeps its case."""
    if english[1:] != english[1:].lower():
        return english
    return [*stems(english.lower()), english.lower()][0].removesuffix("e")


@cache
def _synonyms() -> tuple[dict[str, list[str]], re.Pattern[str]]:
    synonyms: dict[str, list[str]] = defaultdict(list)
    for line in (DATA / "synonyms.txt").read_text(encoding="utf-8").splitlines():
        for word in line.split():
            synonyms[word] += [other for other in line.split() if other != word]
    return synonyms, re.compile(any_of(synonyms))
