"""An order stays an order, and a report a report: "Stop aspirin" is never 已停用aspirin."""

from language.analysis import Analysis
from language.clauses import Mood
from language.syntax.inflection import plain_verb

_RULED_OUT = -15.0
_AS_ORDER = dict.fromkeys("已曾未了", _RULED_OUT)
_AS_REPORT = dict.fromkeys("請勿", _RULED_OUT)
_ASKING = frozenset({"ask", "request", "apply", "invite", "consult", "application", "leave"})


def mood_leanings(analysis: Analysis, at: int) -> dict[str, float]:
    """What the mood of its clause adds to the score of some characters, for one word."""
    word, reading = analysis.syntax.words[at], analysis.syntax.reading
    mood = analysis.clause_at(word.start).mood
    if mood is Mood.ORDER:
        return _AS_ORDER if reading.tags[at] == "VB" and word.token != "understand" else {}
    is_reporting = reading.tags[at] in ("VBD", "VBZ", "VBP", "RB") and mood is Mood.STATEMENT
    return _AS_REPORT if is_reporting and plain_verb(word.token) not in _ASKING else {}
