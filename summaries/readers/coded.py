"""What CDA's and FHIR's coded entries share: orders as rows of a table, and Taiwan's codes."""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from core.left_out import LeftOut
from summaries.medicines import has_dose, has_frequency
from summaries.readers.narrative import CodedSection
from summaries.sections import BY_KEY, Role
from summaries.tables import piped

_HEADINGS = ("Drug", "Dose", "Route", "Frequency", "Days", "Note")
_PERIODS = {
    "s": "second",
    "min": "minute",
    "h": "hour",
    "d": "day",
    "wk": "week",
    "mo": "month",
    "a": "year",
}
_TIMES_A_DAY = {"1": "QD", "2": "BID", "3": "TID", "4": "QID"}
_UNITS = {
    "{tbl}": "tab",
    "{tablet}": "tab",
    "{capsule}": "cap",
    "[iU]": "IU",
    "[IU]": "IU",
    "[drp]": "gtt",
    "ug": "mcg",
    "1": "",
}
# The NHI's codes for routes, where charts write another, and SNOMED's for the commonest.
_ROUTES = {
    "INHL": "INH", "IPINHL": "INH", "TOPI": "topical", "SKIN": "topical", "EXT": "topical",
    "RECT": "PR", "VAG": "vaginal", "NA": "intranasal", "GAR": "gargle", "XX": "",
    "26643006": "PO", "34206005": "SC", "47625008": "IV", "78421000": "IM", "37839007": "SL",
    "C38288": "PO",
}  # fmt: skip
_EVENTS = {
    "MORN": "in the morning", "AM": "in the morning", "NOON": "at noon", "AFT": "in the afternoon",
    "PM": "in the afternoon", "EVE": "in the evening", "NIGHT": "at night", "BED": "HS",
    "WAKE": "on waking", "C": "with meals", "CM": "with breakfast", "CD": "with lunch",
    "CV": "with dinner", "ACM": "before breakfast", "ACD": "before lunch", "ACV": "before dinner",
    "PCM": "after breakfast", "PCD": "after lunch", "PCV": "after dinner", "WK": "every week",
    "MO": "every month", "ASORDER": "as directed", "QDAM": "QD in the morning",
    "QDPM": "QD in the afternoon", "QDHS": "QD HS", "QAM&HS": "in the morning and at bedtime",
    "QPM&HS": "in the afternoon and at bedtime", "QAM&PM": "in the morning and in the afternoon",
    "BID&HS": "BID and HS", "TID&HS": "TID and HS",
}  # fmt: skip

_name_of_diagnosis: Callable[[str], str] = lambda code: ""  # noqa: E731


def install_code_lookup(lookup: Callable[[str], str]) -> None:
    global _name_of_diagnosis
    _name_of_diagnosis = lookup


def named_code(code: str) -> str:
    """An ICD code with its English, if the hospital has imported that list. Any other as it is."""
    is_icd = re.fullmatch(r"[A-Z]\d[\dA-Z](?:\.?[\dA-Z]{1,4})?|\d{3}\.\d{1,2}", code)
    name = _name_of_diagnosis(code) if is_icd else ""
    return f"{name} ({code})" if name else code


class Order(NamedTuple):
    drug: str
    dose: str = ""
    route: str = ""
    frequency: str = ""
    days: str = ""
    note: str = ""
    action: str = ""  # "stop" or "hold"


def amount(value: str, unit: str) -> str:
    return f"{value} {_UNITS.get(unit, unit.strip('{}'))}".strip() if value else ""


def span(value: str, unit: str) -> str:
    word = _PERIODS.get(unit, unit.removesuffix("s"))
    return f"{value} {word}{'s' * (value != '1' and word.isascii())}" if value and word else value


def how_often(times: str, period: str, unit: str) -> str:
    if (period, unit) == ("1", "d") and times in _TIMES_A_DAY:
        return _TIMES_A_DAY[times]
    every = f"every {span(period, unit).removeprefix('1 ')}"
    return every if times == "1" else f"{times} times {every}"


def route_of(code: str, name: str) -> str:
    if code in _ROUTES:
        return _ROUTES[code]
    return (
        code
        if code.isalpha() and code.isupper()
        else re.sub(r"(?i) route$| use$", "", name) or code
    )


def timing_of(code: str) -> str:
    """A code of FHIR's, HL7's or the NHI's, as a chart would write it."""
    if meal := re.fullmatch(r"(AC|PC)(\d+)([HM])", code):
        length = span(meal[2], "h" if meal[3] == "H" else "min")
        return f"{length} {'before' if meal[1] == 'AC' else 'after'} meals"
    if weeks := re.fullmatch(r"(\d+)W(\d+)D", code):
        every = how_often("1", weeks[1], "wk")
        return every if weeks[2] == "1" else f"on {weeks[2]} days {every}"
    if minutes := re.fullmatch(r"Q(\d+)MN", code):
        return how_often("1", minutes[1], "min")
    if cycle := re.fullmatch(r"MCD(\d+)D(\d+)", code):
        return f"from day {cycle[1]} to day {cycle[2]} of the menstrual cycle"
    return _EVENTS.get(code, re.sub(r"[(),]", "", code) if code.startswith("QW") else code)


def with_orders(
    section: CodedSection, orders: Sequence[Order], left_out: list[LeftOut]
) -> Iterator[CodedSection]:
    """The section with a table of the orders that its prose does not give, and those to stop."""
    lines = section.text.splitlines()
    unwritten = []
    for order in orders:
        name = next(iter(re.findall(r"[^\W\d_]{2,}", order.drug)), order.drug).casefold()
        about = " ".join(line for line in lines if name in line.casefold())
        if has_dose(about) and has_frequency(about):
            if _says_more(order, about):
                left_out.append(LeftOut("entry", " ".join(filter(None, order))))
        else:
            lines = [
                line
                for line in lines
                if line.strip("•|-. 0123456789").casefold() not in (name, order.drug.casefold())
            ]
            unwritten.append(order)
    is_for_home = section.kind is None or section.kind.role in (Role.MEDICINES, Role.INSTRUCTIONS)
    here = [order for order in unwritten if not (order.action and is_for_home)]
    yield section._replace(text="\n".join([*lines, *_table(here, says_action=True)]).strip("\n"))
    for key in ("held_medication", "stopped_medication") if is_for_home else ():
        ended = [order for order in unwritten if order.action == BY_KEY[key].action]
        yield CodedSection([], BY_KEY[key].chinese, "\n".join(_table(ended)).strip("\n"))


def _says_more(order: Order, prose: str) -> bool:
    numbers = set(re.findall(r"\d+(?:\.\d+)?", " ".join(order)))
    is_unsaid = order.action and not re.search(r"(?i)stop|discontinu|hold|held|停", prose)
    return bool(is_unsaid) or not numbers <= set(re.findall(r"\d+(?:\.\d+)?", prose))


def _table(orders: Sequence[Order], *, says_action: bool = False) -> list[str]:
    statuses = {"stop": "stopped", "hold": "on hold"} if says_action else {}
    rows = [
        (*order[:5], "; ".join(filter(None, [statuses.get(order.action), order.note])))
        for order in orders
    ]
    used = [at for at in range(len(_HEADINGS)) if at < 2 or any(row[at] for row in rows)]
    return ["", *(piped([row[at] for at in used]) for row in [_HEADINGS, *rows])] if rows else []
