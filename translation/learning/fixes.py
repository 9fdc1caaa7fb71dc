"""One correction, as a term or a pattern that other sentences can use."""

import re
from collections.abc import Sequence
from enum import StrEnum
from typing import NamedTuple

from language.slots import SlotClass, TaggedSentence
from language.tokens import HAN, fold, token_texts
from patterns import notation
from patterns.word_senses import is_grammar
from translation.learning.own_words import GRAMMAR
from translation.learning.rewording import Carried
from translation.learning.template import Hole, Template, digest

MAX_PATTERN_UNITS = 10
LINKS = frozenset({"and", "or", "but", "that", "which", "has", "have", "had", "it", "this"}) | {
    "no",
    "not",
    "without",
    "his",
    "her",
}


class Kind(StrEnum):
    TERM = "term"
    PATTERN = "pattern"


class Fix(NamedTuple):
    """For a pattern, all three texts are in pattern notation, so they hold no slot values."""

    kind: Kind
    english: str
    before: str
    after: str
    slot_class: str = ""

    @property
    def phrase(self) -> str:
        """The key of the pattern that finds it in a sentence."""
        if self.kind == Kind.TERM:
            return _spelled(self.english)
        return " ".join(notation.parse_english(self.english))

    @property
    def key(self) -> str:
        """The same for the same outcome."""
        return digest(f"{self.phrase}\0{self.after}")

    @property
    def telling_words(self) -> tuple[str, str]:
        """Its longest English word and its longest stretch of new Chinese, to search by."""
        words = [key for key in self.phrase.split() if key not in notation.CLASS_NAMES]
        stretches = re.split(r"[A-Z]+\d*| ", self.after)
        return max(words, key=len, default=""), max(stretches, key=len)

    def may_be_in(self, english: str) -> bool:
        return self.telling_words[0] in fold(english).lower()

    def carried(self, beside: Sequence[str] = ()) -> Carried:
        return Carried(None, self.phrase, self.after, (self.before,), beside=tuple(beside))


def _spelled(english: str) -> str:
    return " ".join(token_texts(fold(english))).lower()


def phrases_in(tagged: TaggedSentence) -> set[str]:
    """The phrase of every fix that the sentence could have."""
    keys = tagged.keys
    return {_spelled(slot.text) for slot in tagged.slots} | {
        " ".join(keys[start : start + length])
        for start in range(len(keys))
        for length in range(1, MAX_PATTERN_UNITS + 1)
    }


def pattern_fix(phrase: TaggedSentence, before: str, after: str) -> Fix | None:
    keys = phrase.keys
    # A word such as "with" has no translation apart from its sentence.
    # Nor has "to DIAGNOSIS", but "DIAGNOSIS after SURGERY" has.
    words = [key for key in keys if key not in notation.CLASS_NAMES]
    is_bare = len(keys) - len(words) < 2 and all(is_grammar(w) or w in LINKS for w in words)
    if len(keys) > MAX_PATTERN_UNITS or is_bare or {"and", "or"} & {keys[0], keys[-1]}:
        return None
    try:
        parsed = notation.parse(notation.write_english(keys), _in_notation(phrase, after))
    except notation.NotationError:  # A slot was not found in the Chinese.
        return None
    old = _in_notation(phrase, before)
    if parsed.chinese in old and GRAMMAR.issuperset(re.findall(f"[{HAN}]", parsed.chinese)):
        return None  # Its verb has gone elsewhere, and 於DATE is all that is left.
    return Fix(Kind.PATTERN, parsed.english, old, parsed.chinese) if old != parsed.chinese else None


def _in_notation(phrase: TaggedSentence, chinese: str) -> str:
    pronouns = [i for i, key in enumerate(phrase.keys) if key == SlotClass.PRONOUN]
    parts: list[str | int] = []
    for part in Template.of(phrase, chinese).parts:
        if isinstance(part, Hole):
            parts.append(part.position)
            continue
        for text in re.split("((?<!其)[他她]的?)", part):
            is_pronoun = text[:1] in ("他", "她") and pronouns
            slot = phrase.units[pronouns[0]].slot if is_pronoun else None
            if slot and text.startswith(slot.chinese):
                parts += [pronouns.pop(0), text[len(slot.chinese) :]]
            else:
                parts.append(text)
    return notation.write_chinese(phrase.keys, [part for part in parts if part != ""])
