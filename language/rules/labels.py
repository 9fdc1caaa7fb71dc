"""Names after a title, and the fields of a form, whose words mean something else in prose."""

import re

from language.rules.base import END, Found, Passage, number, rule
from language.slots import SlotClass

_TITLES = {"dr": "醫師", "prof": "教授", "mr": "先生", "mrs": "女士", "ms": "女士"}
_NAME = r"(?:[A-Z]\. )*[A-Z][A-Za-z]*(?:-[A-Za-z]+)?"
# A second word is taken only where it has the shape of a given name or ends the phrase.
_MORE = r"(?: [A-Z][a-z]+-[A-Za-z]+| [A-Z][a-z]+(?=[,.;)]|$| [a-z]))?"


@rule(
    [*_TITLES, *(f"{title}." for title in _TITLES)],
    rf"(?-i:(?P<title>Dr|Prof|Mrs?|Ms)\.? ?(?P<name>{_NAME}{_MORE}))(?P<owner>'s)?{END}",
)
def titled_name(match: re.Match[str], passage: Passage) -> Found:
    chinese = match["name"] + _TITLES[match["title"].lower()] + "的" * bool(match["owner"])
    return Found(SlotClass.PRONOUN, chinese, "name")


@rule(["sex", "gender"], rf"(?:sex|gender) ?[:=]? ?(?-i:([MF])){END}")
def sex(match: re.Match[str], passage: Passage) -> Found:
    return number("性別：" + ("男" if match[1] == "M" else "女"), "code")


_NUMBERED = {"chart": "病歷號", "record": "病歷號", "bed": "床號", "room": "房號", "id": "證號"}


@rule(_NUMBERED, r"(\w+) no(?:\.|(?= ?[:#\d]))")
def numbered(match: re.Match[str], passage: Passage) -> Found:
    return number(_NUMBERED[match[1].lower()], "code")


RULES = [titled_name, sex, numbered]
