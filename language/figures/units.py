"""Units of measure, from `data/units.tsv`.

Dose and laboratory units are `kept` as written. The others are `translated` by their first Chinese.
`also` has spellings that are understood but make no slot. Sizes let 0.5 g equal 500 mg.
"""

import csv
from fractions import Fraction
from typing import NamedTuple

from language import DATA
from language.text import EDGE, any_of, plain


class Unit(NamedTuple):
    dimension: str
    scale: Fraction = Fraction(1)


def _spellings(row: dict[str, str], *columns: str) -> list[str]:
    return [word for column in columns for word in row[column].split("|") if word]


with (DATA / "units.tsv").open(encoding="utf-8", newline="") as _lines:
    _ROWS = list(csv.DictReader(_lines, delimiter="\t", quoting=csv.QUOTE_NONE, restval=""))

TRANSLATED = {
    word: (_spellings(row, "chinese")[0], row["kind"])
    for row in _ROWS
    for word in _spellings(row, "translated")
}
DURATIONS = {word: chinese for word, (chinese, kind) in TRANSLATED.items() if kind == "duration"}
MEASURES = {word: chinese for word, (chinese, kind) in TRANSLATED.items() if kind == "measure"}
_KEPT = {word: row["kind"] for row in _ROWS for word in _spellings(row, "kept")}
DOSE_UNITS = frozenset(word for word, kind in _KEPT.items() if kind == "dose")

UNITS = {
    plain(word): Unit(row["measures"], Fraction(row["size"]))
    for row in _ROWS
    if row["measures"]
    for word in _spellings(row, "translated", "kept", "also", "chinese")
}
TIMES = UNITS["times"]
SIZE_DIMENSIONS = ("mass", "volume", "unit", "equivalent")
COUNT_DIMENSIONS = ("tablet", "puff", "drop", "pack", "vial", "spoon")
DOSE_DIMENSIONS = (*SIZE_DIMENSIONS, *COUNT_DIMENSIONS)
UNIT = (
    "(?i:(?!分?升[至到高為]|克[隆雷]|卡[介波]|日[期常]|周[圍邊]|晚[上間餐期]|夜[間尿]|滴[注劑])"
    f"{any_of(UNITS)}{EDGE})"
)

_PER = (
    "kg|m2|m²|m^2|1.73m2|1.73 m2|1.73m²|1.73 m²|l|dl|ml|ul|μl|mcl|mm3|mm³|cumm|cmm|mol|mmol|g|mg|"
    "hpf|lpf|s|sec|min|minute|h|hr|hour|d|day|24h|24hr|24 h|24 hr|24 hours|wk|week|month|year|"
    "dose|tab|vial|amp"
)
PER = rf"(?: ?/ ?{any_of(_PER.split('|'))}(?![A-Za-z\d]))"
# In "Ca 9.0 Mg 2.1" and "BP 120/80 HR 72" these name the next value.
NOT_A_NAME = r"(?!(?-i:Mg|HR|MS)(?:[ :=]+| of | was )\d)"
# One capital letter is a unit only where no side, vertebra or abbreviation can be meant.
KEPT = (
    rf"{NOT_A_NAME}"
    rf"(?!L(?:'?t\b|[- ]?\d|/R\b| (?:side|arm|leg|knee|hip|hand|foot|eye|ear|breast|lung))"
    rf"|U/[ACOS]\b)"
    rf"{any_of(_KEPT)}(?![A-Za-z\d])"
)


def read_unit(text: str) -> Unit:
    return UNITS[plain(text).lower()]
