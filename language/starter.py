"""The starter pack: fictional, model-labelled summaries and terms that ship with MedSum."""

import csv
import hashlib
import json
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from language import DATA

STARTER_DIR = DATA / "starter"


class StarterPair(NamedTuple):
    doc: str
    section: str
    en: str
    zh: str


def starter_pairs() -> Iterator[StarterPair]:
    """Every sentence pair, in document order."""
    for path in sorted(STARTER_DIR.glob("summaries-*.jsonl")):
        with path.open(encoding="utf-8") as lines:
            yield from (StarterPair(**json.loads(line)) for line in lines)


def starter_terms() -> Iterator[dict[str, str]]:
    """Rows of english, class, chinese and note. A term's commonest meaning comes first."""
    return _rows("terms-*.tsv")


def starter_patterns() -> Iterator[dict[str, str]]:
    """Rows of english and chinese."""
    return _rows("patterns-*.tsv")


def _rows(glob: str) -> Iterator[dict[str, str]]:
    for path in sorted(STARTER_DIR.glob(glob)):
        with path.open(encoding="utf-8", newline="") as lines:
            yield from csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE, restval="")


@cache
def starter_misspellings() -> dict[str, str]:
    """Common slips in ordinary words, each with its right spelling. None is a drug."""
    return {row["wrong"]: row["right"] for row in _rows("misspellings-*.tsv")}


def starter_digest() -> str:
    """Changes whenever the pack does."""
    digest = hashlib.sha256()
    for path in sorted([*STARTER_DIR.glob("*.jsonl"), *STARTER_DIR.glob("*.tsv")]):
        digest.update(path.read_bytes())
    return digest.hexdigest()[:16]
