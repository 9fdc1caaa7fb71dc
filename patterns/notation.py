"""How a pattern is written: `DIAGNOSIS1 with DIAGNOSIS2` ↔ `DIAGNOSIS1併DIAGNOSIS2`."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from core.errors import InputError
from language.i18n import gettext as _
from language.slots import CHINESE_CLASS_NAMES, SlotClass
from language.tokens import fold, token_texts

MAX_UNITS = 20
MAX_LENGTH = 300

CHINESE_NAMES = {
    slot_class.value: name
    for slot_class, name in CHINESE_CLASS_NAMES.items()
    if slot_class is not SlotClass.WORD
}
CLASS_NAMES = frozenset(CHINESE_NAMES)
_CLASS_OF = {name: slot_class for slot_class, name in CHINESE_NAMES.items()}

_LATIN = "|".join(CHINESE_NAMES)
_LATIN_RUN = re.compile(rf"(?<![A-Za-z])(?:(?:{_LATIN})\d*)+(?![A-Za-z])")
_LATIN_NAME = re.compile(rf"({_LATIN})(\d*)")
_CHINESE_NAME = re.compile(rf"({'|'.join(_CLASS_OF)})(\d*)")
_FULL_WIDTH_ALNUM = re.compile("[０-９Ａ-Ｚａ-ｚ]")
_SPACE_BETWEEN_CHINESE = re.compile(r"(?<![!-~]) | (?![!-~])")
_TIGHT_BEFORE = frozenset(",.;:)]?!%-/")
_TIGHT_AFTER = frozenset("([-/")

Keys = tuple[str, ...]
# Text, or the position in the pattern's keys of the slot that goes here.
Part = str | int
Target = tuple[Part, ...]


class NotationError(InputError):
    """The pattern cannot be used as written. The message says why."""


class Parsed(NamedTuple):
    keys: Keys
    target: Target

    @property
    def key(self) -> str:
        return " ".join(self.keys)

    @property
    def english(self) -> str:
        return write_english(self.keys)

    @property
    def chinese(self) -> str:
        return write_chinese(self.keys, self.target)


class _Mention(NamedTuple):
    start: int
    end: int
    slot_class: str
    number: str


def split_key(key: str) -> Keys:
    return tuple(key.split(" "))


def has_class(keys: Sequence[str]) -> bool:
    return not CLASS_NAMES.isdisjoint(keys)


def slot_names(keys: Sequence[str]) -> dict[int, str]:
    """The name of the slot at each position, numbered where its class repeats."""
    totals = Counter(keys)
    seen: Counter[str] = Counter()
    names = {}
    for position, key in enumerate(keys):
        if key in CLASS_NAMES:
            seen[key] += 1
            names[position] = f"{key}{seen[key]}" if totals[key] > 1 else key
    return names


def chinese_name(slot_name: str) -> str:
    """`DIAGNOSIS2` as doctors see it: 診斷2."""
    slot_class = slot_name.rstrip("0123456789")
    return CHINESE_NAMES[slot_class] + slot_name[len(slot_class) :]


def write_english(keys: Sequence[str]) -> str:
    names = slot_names(keys)
    return " ".join(names.get(position, key) for position, key in enumerate(keys))


def gaps(keys: Sequence[str]) -> list[str]:
    """The space before each key in running English: none in "follow-up" or before a comma."""
    return [
        "" if before in _TIGHT_AFTER or key in _TIGHT_BEFORE else " "
        for before, key in zip(["(", *keys], keys, strict=False)
    ]


def write_chinese(keys: Sequence[str], target: Sequence[Part]) -> str:
    names = slot_names(keys)
    return join_pieces([names[part] if isinstance(part, int) else part for part in target])


def fill(target: Sequence[Part], values: Mapping[int, str]) -> str:
    return join_pieces([values[part] if isinstance(part, int) else part for part in target])


def join_pieces(pieces: Sequence[str]) -> str:
    """Join Chinese text, with a space only where two Latin words or numbers would fuse."""
    text = ""
    for piece in pieces:
        seam = text[-1:] + piece[:1]
        text += f" {piece}" if len(seam) == 2 and seam.isascii() and seam.isalnum() else piece
    return text


def parse(english: str, chinese: str) -> Parsed:
    """Read a pattern as people write it, with class names in English or in Chinese."""
    keys, positions = _read_english(english)
    text = _clean(chinese)
    mentions = list(_latin_mentions(text))
    named = {mention.slot_class for mention in mentions}
    for slot_class in (CLASS_NAMES & set(keys)) - named:
        mentions += _chinese_mentions(text, slot_class, keys, set_apart_only=bool(named))
    return Parsed(keys, _read_target(text, sorted(mentions), keys, positions))


def parse_english(english: str) -> Keys:
    return _read_english(english)[0]


def parse_chinese(keys: Sequence[str], chinese: str) -> Target:
    """Read a translation as it is stored. Only English class names are slots, so 手術 is text."""
    text = _clean(chinese)
    positions = {name: position for position, name in slot_names(keys).items()}
    return _read_target(text, list(_latin_mentions(text)), keys, positions)


def tidy_chinese(key: str, chinese: str) -> str:
    """A translation of the pattern with this key, checked and in its stored form."""
    keys = split_key(key)
    return write_chinese(keys, parse_chinese(keys, chinese))


def _clean(text: str) -> str:
    if len(text) > MAX_LENGTH:
        raise NotationError(_("A pattern has at most %(n)d characters.") % {"n": MAX_LENGTH})
    text = _FULL_WIDTH_ALNUM.sub(lambda found: unicodedata.normalize("NFKC", found[0]), text)
    visible = (c for c in text if c.isspace() or unicodedata.category(c) not in ("Cc", "Cf", "Cs"))
    return " ".join("".join(visible).split())


def _latin_mentions(text: str) -> Iterator[_Mention]:
    for run in _LATIN_RUN.finditer(text):
        for name in _LATIN_NAME.finditer(text, run.start(), run.end()):
            yield _Mention(name.start(), name.end(), name[1], name[2])


def _all_chinese_mentions(text: str) -> list[_Mention]:
    return [
        _Mention(name.start(), name.end(), _CLASS_OF[name[1]], name[2])
        for name in _CHINESE_NAME.finditer(text)
    ]


def _chinese_mentions(
    text: str, slot_class: str, keys: Keys, *, set_apart_only: bool
) -> list[_Mention]:
    """診斷 is also a word: in `被診斷罹患 診斷`, only the one set apart by spaces is the slot."""
    found = [name for name in _all_chinese_mentions(text) if name.slot_class == slot_class]
    padded = f" {text} "
    set_apart = [
        name for name in found if name.number or padded[name.start] == padded[name.end + 1] == " "
    ]
    if set_apart or set_apart_only:
        return set_apart
    if len(found) > keys.count(slot_class):
        raise NotationError(
            _("It is not clear which %(chinese)s is the slot. Write the slot as %(name)s.")
            % {"chinese": CHINESE_NAMES[slot_class], "name": slot_class}
        )
    return found


def _read_english(english: str) -> tuple[Keys, dict[str, int]]:
    """The keys, and the position of each slot by the name that the writer gave it."""
    text = _clean(english)
    keys: list[str] = []
    numbers: dict[int, str] = {}
    done = 0
    for mention in sorted([*_latin_mentions(text), *_all_chinese_mentions(text)]):
        keys += _words(text[done : mention.start])
        numbers[len(keys)] = mention.number
        keys.append(mention.slot_class)
        done = mention.end
    keys += _words(text[done:])
    if not keys:
        raise NotationError(_("The English is empty."))
    if len(keys) == 1 and numbers:
        raise NotationError(_("A class alone is not a pattern."))
    if not numbers and not re.search("[a-z]", "".join(keys)):
        raise NotationError(_("The English has no English word."))
    if len(keys) > MAX_UNITS or len(" ".join(keys)) > MAX_LENGTH:
        raise NotationError(_("A pattern has at most %(n)d words.") % {"n": MAX_UNITS})

    positions: dict[str, int] = {}
    for position, usual_name in slot_names(keys).items():
        name = keys[position] + numbers[position] if numbers[position] else usual_name
        if positions.setdefault(name, position) != position:
            raise NotationError(_("The English has %(name)s twice.") % {"name": name})
    return tuple(keys), positions


def _words(text: str) -> list[str]:
    keys: list[str] = []
    for word in fold(text).split():
        # A key is lower case, but "dr." is one token only as "Dr." and before another word.
        is_shortened = word.endswith(".") and len(token_texts(f"{word.capitalize()} x")) == 2
        keys += [word] if is_shortened else token_texts(word)
    return [key.lower() for key in keys]


def _read_target(
    text: str, mentions: Sequence[_Mention], keys: Sequence[str], positions: Mapping[str, int]
) -> Target:
    if not text:
        raise NotationError(_("The Chinese is empty."))
    parts: list[Part] = []
    done = 0
    for mention in mentions:
        position = _position(mention, keys, positions)
        if position in parts:
            raise NotationError(
                _("%(name)s is used twice.")
                % {"name": _both_names(mention.slot_class + mention.number)}
            )
        parts += [_literal(text[done : mention.start]), position]
        done = mention.end
    parts.append(_literal(text[done:]))

    missing = [
        _both_names(name)
        for name, position in positions.items()
        if position not in parts and keys[position] != SlotClass.PRONOUN
    ]
    if missing:
        raise NotationError(_("The Chinese lacks %(names)s.") % {"names": ", ".join(missing)})
    return tuple(part for part in parts if part != "")


def _position(mention: _Mention, keys: Sequence[str], positions: Mapping[str, int]) -> int:
    name = mention.slot_class + mention.number
    if name in positions:
        return positions[name]
    count = keys.count(mention.slot_class)
    if count == 1 and mention.number in ("", "1"):
        return keys.index(mention.slot_class)
    if count > 1 and not mention.number:
        raise NotationError(
            _("%(name)s occurs more than once, so it needs a number: %(name)s1, %(name)s2.")
            % {"name": name}
        )
    raise NotationError(_("%(name)s is not in the English.") % {"name": _both_names(name)})


def _literal(text: str) -> str:
    return _SPACE_BETWEEN_CHINESE.sub("", text)


def _both_names(slot_name: str) -> str:
    return f"{chinese_name(slot_name)} ({slot_name})"
