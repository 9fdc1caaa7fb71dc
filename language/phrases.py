"""The notation of the cue files, which `data/cues/README.md` explains to their readers."""

import re
from collections.abc import Iterator, Mapping
from functools import cache

from language.text import EDGE

_SPECIAL = {
    "<word>": r"[A-Za-z][\w'-]*",
    "<number>": r"(?:\d[\d.]*|[一二兩三四五六七八九十半]+)",
    "<digit>": r"\d",
    "<letter>": "[A-Za-z]",
    "<few>": r"[^,;。]{0,12}?",
    "<many>": r"[^,;。]{0,60}?",
    "<capital>": "(?-i:[A-Z])",
    "<start>": r"(?:^|[,;:。(]|\. ) ?",
    "<end>": r" ?(?:$|[,;。)!]|\.(?!\d))",
    "*": "[A-Za-z]*",
}
_PIECES = re.compile(r"<[a-z]+>|\([-+ ]+\)|.", re.DOTALL).findall
_CHOICE_PIECES = re.compile(r"[^()\[\]|]+|.").findall
_PARTS = re.compile(r"((?:\{[^}]*\})*)([^{}]+)((?:\{[^}]*\})*)").fullmatch
_LIST_NAME = re.compile(r"<([a-z ]+)>")
_STARRED_WORD = re.compile(r"[a-z]*\*[a-z]*").fullmatch
_LETTERS = re.compile("[a-z]*").match
_LOOK_BACK = 70


class Phrase:
    """One spelling of a cue, with what must or must not stand beside it."""

    __slots__ = ("after", "before", "has_capitals", "is_literal", "is_one_starred_word", "words")

    def __init__(self, words: str, before: list[str], after: list[str]) -> None:
        self.words, self.before, self.after = words, before, after
        self.has_capitals = words != words.lower()
        is_mixed = self.has_capitals and words != words.upper()
        self.is_one_starred_word = bool(_STARRED_WORD(words))
        self.is_literal = not (is_mixed or "*" in words or _LIST_NAME.search(words))

    def end_at(self, text: str, lower: str, start: int) -> int:
        """Where the phrase ends if it stands at `start`, else 0."""
        if self.is_literal:
            if not (text if self.has_capitals else lower).startswith(self.words, start):
                return 0
            end = start + len(self.words)
            if "a" <= lower[end - 1] <= "z" and "a" <= lower[end : end + 1] <= "z":
                return 0
        elif self.is_one_starred_word:  # It was filed under this word's beginning and end.
            end = word.end() if (word := _LETTERS(lower, start)) else start
            if end - start < len(self.words) - 1:
                return 0
        elif match := _ahead(self.words).match(text, start):
            end = match.end()
        else:
            return 0
        for beside in self.after:
            if bool(_ahead(beside.removeprefix("!")).match(text, end)) == (beside[0] == "!"):
                return 0
        for beside in self.before:
            found = _behind(beside.removeprefix("!")).search(
                text, max(start - _LOOK_BACK, 0), start
            )
            if bool(found) == (beside[0] == "!"):
                return 0
        return end


def items(written: str) -> list[str]:
    return [item for item in " ".join(written.split()).split(", ") if item]


def read_phrases(written: str, lists: Mapping[str, str]) -> Iterator[Phrase]:
    for item in items(written):
        item = _LIST_NAME.sub(lambda name: lists.get(name[1], name[0]), item)
        parts = _PARTS(item.strip().replace("<comma>", ","))
        if not parts:
            raise ValueError(f"The cue “{item}” has braces in its middle.")
        before, after = (re.findall(r"\{([^}]*)\}", parts[side]) for side in (1, 3))
        for words in dict.fromkeys(_spellings(parts[2])):
            yield Phrase(words, before, after)


def _spellings(words: str) -> list[str]:
    """Every way through the choices."""
    if "|" not in words and "[" not in words:
        return [words]
    # For each open bracket: the spellings before it, and those of its finished choices.
    outer: list[tuple[list[str], list[str]]] = []
    spelt = [""]
    for piece in _CHOICE_PIECES(words):
        if piece in ("(", "["):
            outer.append((spelt, [""] * (piece == "[")))
            spelt = [""]
        elif piece == "|":
            outer[-1][1].extend(spelt)
            spelt = [""]
        elif piece in (")", "]"):
            before, choices = outer.pop()
            spelt = [start + choice for start in before for choice in (*choices, *spelt)]
        else:
            spelt = [start + piece for start in spelt]
    return spelt


def _pattern(words: str) -> str:
    if words in "()":
        return re.escape(words)
    marks = {"(": "(?:", ")": ")", "[": "(?:", "]": ")?", "|": "|", **_SPECIAL}
    return "".join(
        marks.get(piece) or (f"(?-i:{piece})" if piece.isupper() else re.escape(piece))
        for piece in _PIECES(words)
    )


@cache
def _ahead(words: str) -> re.Pattern[str]:
    return re.compile(f"(?:{_pattern(words)}){EDGE}", re.IGNORECASE)


@cache
def _behind(words: str) -> re.Pattern[str]:
    return re.compile(rf"{EDGE}(?:{_pattern(words)})\Z", re.IGNORECASE)
