"""The words of an order. Letters part from digits, so Q8H and "q 8 h" are the same."""

import re
from typing import NamedTuple

from language.text import plain

EXACT = "="  # Before a key that no plural answers to.
CAPITALS = "^"  # Before a key that answers only to capitals: IN is a route, and "in" is not.

_WORD = re.compile(
    r"""
      (?P<number> \d{1,3}(?:,\d{3})+(?!\d)(?:\.\d+)?
        | (?<![\d,])\d+,\d\d?(?=\ ?(?:mg|mcg|ug|gm?|ml|cc|tab|\#|%)(?![a-z]))
        | \d+(?:\.\d+)? | (?<![a-z\d.)])\.\d+ )
    | (?P<degrees> ℃ | (?:°|(?<=\d)['o]|(?<=\d\ )')\ ?c(?![a-z]) )
    | (?P<dotted> [a-z](?:\.[a-z](?![a-z]))+\.? | q\. | (?<=\d)\.[hd]\b\.? )
    | (?:max|approx|tabs?|caps?|vit|dr|hrs?|mins?|wks?|inj|oint|soln?|susp|supp|syr|gtts?|bil|
         [lr]t|mon|tues?|wed|thu|thurs?|fri|sat|prn|h)\.(?=\ |$|,|\))
    | w/o(?![a-z]) | w/(?=\ ) | [a-z]+(?:'[a-z]+)? | [<>]= | -+> | \S
    """,
    re.VERBOSE | re.IGNORECASE,
)
_GLUED = re.compile(
    r"(qd|bid|tid|qid|qod|qn|qam|qpm|hs|h(?!am))(ac|pc|cc|hs|am|pm)?(prn|po)?"
).fullmatch
_FREQUENCY_RANGE = re.compile("(?i)[qi]d-[btq]id").match
_SPELT_OUT = {
    "cannot": "can not",
    "can't": "can not",
    "won't": "will not",
    "you're": "you are",
    "you've": "you have",
    "you'll": "you will",
    "it's": "it is",
    "w/o": "without",
    "w/": "with",
    "&": "and",
    "、": ",",
    "。": ".",
    "(": "（",
    ")": "）",
    "[": "（",
    "]": "）",
    "=": "＝",
    ">=": "≥",
    "<=": "≤",
    "->": "→",
    "-->": "→",
    "~": "-",
    "*": "x",
    "an": "a",
}


class Word(NamedTuple):
    text: str  # In lower case. A number is a plain decimal.
    start: int
    end: int
    is_capitals: bool = False

    @property
    def is_number(self) -> bool:
        return self.text[0] in "0123456789"

    @property
    def keys(self) -> list[str]:
        """The words of a rule that it answers to."""
        keys = [self.text, EXACT + self.text, *singulars(self.text)]
        return [*keys, CAPITALS + self.text] if self.is_capitals else keys


def words_of(text: str) -> list[Word]:
    """Without the final stop, or the hyphens inside compounds."""
    text = plain(text)
    is_shouted = text.isupper() and len(text.split()) > 3
    words = []
    for match in _WORD.finditer(text.rstrip(" .!。")):
        start, end = match.span()
        if match[0] == "-" and _is_inside_compound(text, start):
            continue
        is_capitals = match[0].isupper() and not is_shouted
        words += [Word(each, start, end, is_capitals) for each in _spelt(match)]
    return words


def singulars(word: str) -> list[str]:
    if len(word) < 4 or not word.endswith("s") or word.endswith(("ss", "us", "is")):
        return []
    if word.endswith("ies"):
        return [word[:-3] + "y", word[:-1]]
    return [word[:-1], word[:-2]] if word.endswith(("ches", "shes", "sses", "xes")) else [word[:-1]]


def _is_inside_compound(text: str, at: int) -> bool:
    if _FREQUENCY_RANGE(text, max(0, at - 2)):
        return False
    return at > 0 and text[at - 1].isalnum() and text[at + 1 : at + 2].isalpha()


def _spelt(match: re.Match[str]) -> list[str]:
    word = match[0].lower()
    if match["number"]:
        word = re.sub(r",(?=\d{3})", "", word).replace(",", ".")
        return ["0" + word if word[0] == "." else word]
    if match["degrees"]:
        return ["℃"]
    word = word.replace(".", "") or word
    if word in _SPELT_OUT:
        return _SPELT_OUT[word].split()
    if word.endswith("n't"):
        return [word[:-3], "not"]
    if word.endswith("'s"):
        return [word[:-2], "'s"]
    glued = _GLUED(word)
    return list(filter(None, glued.groups())) if glued else [word]
