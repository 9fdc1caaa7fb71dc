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
_INNERMOST = re.compile(r"\(([^()\[\]]*\|[^()\[\]]*)\)|\[([^()\[\]]*)\]").search
_PARTS = re.compile(r"((?:\{[^}]*\})*)([^{}]+)((?:\{[^}]*\})*)").fullmatch
_LIST_NAME = re.compile(r"<([a-z ]+)>")
_LOOK_BACK = 70


class Phrase:
    """One spelling of a cue, with what must or must not stand beside it."""

    __slots__ = ("after", "before", "has_capitals", "is_literal", "words")

    def __init__(self, words: str, before: list[str], after: list[str]) -> None:
        self.words, self.before, self.after = words, before, after
        self.has_capitals = words != words.lower()
        is_mixed = self.has_capitals and words != words.upper()
        self.is_literal = not (is_mixed or "*" in words or _LIST_NAME.search(words))

    def end_at(self, text: str, lower: str, start: int) -> int:
        """Where the phrase ends if it stands at `start`, else 0."""
        if self.is_literal:
            if not (text if self.has_capitals else lower).startswith(self.words, start):
                return 0
            end = start + len(self.words)
            if "a" <= lower[end - 1] <= "z" and "a" <= lower[end : end + 1] <= "z":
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
    return [item for item in re.split(r",\s+", " ".join(written.split()) + " ") if item.strip()]


def read_phrases(written: str, lists: Mapping[str, str]) -> Iterator[Phrase]:
    for item in items(written):
        while (spelt := _LIST_NAME.sub(lambda name: lists.get(name[1], name[0]), item)) != item:
            item = spelt
        parts = _PARTS(item.strip().replace("<comma>", ","))
        if not parts:
            raise ValueError(f"The cue “{item}” has braces in its middle.")
        before, after = (re.findall(r"\{([^}]*)\}", parts[side]) for side in (1, 3))
        for words in dict.fromkeys(_spellings(parts[2])):
            yield Phrase(words, before, after)


def _spellings(words: str) -> Iterator[str]:
    if not (choice := _INNERMOST(words)):
        yield words
        return
    options = choice[1].split("|") if choice[1] else ["", *choice[2].split("|")]
    for option in options:
        yield from _spellings(words[: choice.start()] + option + words[choice.end() :])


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
