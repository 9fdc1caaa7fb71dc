"""Terms that are also plain English: there is no body part in "came back"."""

import re

from language.rules.base import Passage

_VERBS_BEFORE_BACK = (
    "came|comes?|coming|went|go|goes|going|gone|brought|bring|sent|send|transferred|referred|"
    "returned|turned|shifted|switched|changed|got|get|put|moved|taken|called|be|was|were|"
    "tracing|traced|dating|dates|grew|rose|fell|dropped|years|months|weeks|days"
)
# What, just before a word or just after it, shows that it is not the term.
_BEFORE = {
    "back": rf"(?:{_VERBS_BEFORE_BACK})(?: him| her| it| them)? ",
    "casts": "(?:hyaline|granular|RBC|WBC|cell|brown|waxy|urinary) ",
    "ca": "[A-Z]-",
    "depression": "(?:ST|ST-T|segment|respiratory|marrow|CNS|myocardial|central)[- ]",
    "face": "(?:will|may|they|face[- ]to)[- ]",
    "hand": "second[- ]",
    "k": r"(?:Dr|Mr|Mrs|Ms)\.? ",
    "nail": "(?:on|by|rusty|iron) (?:a |an )?",
    "shock": "(?:DC|electric|electrical|ICD|biphasic) ",
    "stroke": "heat ",
}
_AFTER = {
    "back": " (?:home|and forth)",
    "casts": " in (?:the )?urin",
    "depression": r" (?:in|over) (?:lead|V\d)",
    "face": "[- ]to[- ]face",
    "head": " (?:nurse|of (?:the )?(?:bed|department))",
    "k": r"[- ]?wire|\. (?-i:[a-z])",
    "mr": r" (?:\w+gra(?:phy|m)|imag|spectroscopy|study)",
    "shock": "[- ]?wave",
    "stroke": " volume",
}
_ENDS_BEFORE = {word: re.compile(rf"\b{cue}$", re.I).search for word, cue in _BEFORE.items()}
_STARTS_AFTER = {word: re.compile(cue, re.I).match for word, cue in _AFTER.items()}

HOMOGRAPHS = frozenset(_BEFORE.keys() | _AFTER.keys())
# Inside a dictionary phrase these are no slots: "on the other hand", "fish bone", "daily life".
FIGURATIVE = frozenset(
    {"back", "blood", "bone", "bowel", "breast", "daily", "eye", "face", "foot", "hand", "head"}
    | {"heart", "hospital", "mouth", "triage"}
)
_WORDS_WHEN_SHOUTED = frozenset({"as", "all", "ten", "tips", "fish", "us", "it", "fast", "map"})


def is_plain_english(word: str, passage: Passage, start: int, end: int) -> bool:
    before, after = _ENDS_BEFORE.get(word), _STARTS_AFTER.get(word)
    return bool((before and before(passage.before(start))) or (after and after(passage.text, end)))


def is_shouted_word(keys: list[str]) -> bool:
    """In a sentence typed in capitals, AS and ALL are words."""
    return len(keys) == 1 and keys[0] in _WORDS_WHEN_SHOUTED
