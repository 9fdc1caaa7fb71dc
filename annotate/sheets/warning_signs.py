"""Reading "if A, B or C, go to the emergency room" out of released Chinese, for a carer."""

import re
from typing import NamedTuple

_WARNING = re.compile(
    r"(?:若|如果|如)(?:出現|有|發生)?(?P<signs>[^，。；：（）]+?)(?:的情形|的情況)?，"
    r"請(?P<at_once>立即|立刻|儘速|盡快)?"
    r"(?:(?P<emergency>[回至到送]急診室?(?:就醫)?)|(?P<hospital>回診|回院|返院)|(?P<ambulance>撥打119))。?"
)
_DEGREE = re.compile("(?:(嚴重|劇烈|持續|新|突然)的?)?(.+)")
# With one of these, a sign may not count alone, or may share its words with the next.
_JOINED = re.compile("且|並|併|及|和|伴|同時|後|時$|但|除|^(?:沒有|未|無(?!力|法))")


class Sign(NamedTuple):
    degree: str
    name: str


class Warned(NamedTuple):
    signs: list[Sign]  # Any one of them is reason enough.
    where: str  # "emergency", "hospital" or "ambulance".
    at_once: bool


def read_warning(chinese: str) -> Warned | None:
    match = _WARNING.fullmatch(chinese.strip())
    if match is None or _JOINED.search(match["signs"]):
        return None
    parts = filter(None, map(_DEGREE.fullmatch, re.split("、或?|或", match["signs"])))
    where = next(name for name in ("emergency", "hospital", "ambulance") if match[name])
    return Warned([Sign(part[1] or "", part[2]) for part in parts], where, bool(match["at_once"]))
