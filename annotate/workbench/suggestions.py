"""Other wordings that a clinician may take for a sentence."""

from typing import NamedTuple

from annotate.workbench import diff
from language.flags import Severity
from translation.checks import check_translation
from translation.drafts import findings, selectors
from translation.drafts.models import Cause, Segment
from translation.learning.selectors import current_memory

MOST_ALTERNATIVES = 4


class Suggestion(NamedTuple):
    cause: Cause
    chinese: str
    changes: list[diff.Change]  # From the text as it stands.
    error_count: int  # What the checks would say of it here.
    english_changes: list[diff.Change]  # How a similar sentence's English differs from this one.


def suggestions_for(segment: Segment) -> list[Suggestion]:
    (tagged,) = findings.tag_segments([segment])

    def suggest(cause: Cause, chinese: str, english: str = "") -> Suggestion:
        errors = sum(f.severity == Severity.ERROR for f in check_translation(tagged, chinese))
        english_changes = diff.changes(segment.source, english) if english else []
        return Suggestion(
            cause, chinese, diff.changes(segment.target, chinese), errors, english_changes
        )

    machine = selectors.latest_machine_draft(segment)
    texts = dict.fromkeys([machine.target, *machine.alternatives] if machine else [])
    alternatives = [suggest(Cause.ALTERNATIVE, text) for text in texts if text != segment.target]
    alternatives.sort(key=lambda suggestion: suggestion.error_count)
    similar = [suggest(Cause.SIMILAR, zh, en) for en, zh in current_memory().similar(tagged)]
    return [
        *alternatives[:MOST_ALTERNATIVES],
        *(it for it in similar if it.chinese != segment.target),
    ]
