"""Terms that are also plain English: there is no body part in "came back"."""

from language.cues import Cues, first_words
from language.rules.base import Passage
from language.text import Language, plain

_TOPIC = "plain_english"
_NEARBY = 40

# Inside a dictionary phrase these are no slots: "on the other hand", "fish bone", "daily life".
FIGURATIVE = frozenset(
    {"back", "blood", "bone", "bowel", "breast", "daily", "eye", "face", "foot", "hand", "head"}
    | {"heart", "hospital", "mouth", "triage"}
)
_WORDS_WHEN_SHOUTED = frozenset({"as", "all", "ten", "tips", "fish", "us", "it", "fast", "map"})


def is_plain_english(word: str, passage: Passage, start: int, end: int) -> bool:
    if word not in first_words(_TOPIC):
        return False
    before = passage.before(start, _NEARBY)
    nearby = before + passage.text[start : end + _NEARBY]
    cues = Cues(plain(nearby), Language.ENGLISH, frozenset({_TOPIC}))
    return any(cue.start == len(before) for cue in cues.all(_TOPIC))


def is_shouted_word(keys: list[str]) -> bool:
    """In a sentence typed in capitals, AS and ALL are words."""
    return len(keys) == 1 and keys[0] in _WORDS_WHEN_SHOUTED
