"""Checks that a relative's history stays the relative's, and the patient's the patient's."""

from collections.abc import Hashable, Iterator

from language.cues import Cue
from language.flags import Flag, Span
from language.i18n import gettext_noop
from language.sentence import Sentence
from language.slots import SlotClass
from language.text import Language
from translation.checks.comparison import Comparison
from translation.checks.topic_check import TopicCheck

_WRONG_PERSON = gettext_noop(
    "In the English, “%(finding)s” is about “%(english)s”. "
    "In the Chinese it is about “%(chinese)s”."
)


class RelativeCheck(TopicCheck):
    id = "relative"
    name = gettext_noop("Whose history")
    topics = ("relative",)

    def run(self, pair: Comparison) -> Iterator[Flag]:
        yield from list(super().run(pair)) or self._wrong_person(pair)

    def _wrong_person(self, pair: Comparison) -> Iterator[Flag]:
        if "relative" not in pair.english.cues:
            return
        ours, theirs = _people(pair.english), _people(pair.chinese)
        for anchor in pair.anchors:
            if anchor.slot_class in (SlotClass.DIAGNOSIS, SlotClass.SURGERY) and anchor.target:
                source = _subjects(pair.english, ours, anchor.source)
                target = _subjects(pair.chinese, theirs, anchor.target)
                if source and target and not _values(source) & _values(target):
                    finding = pair.english.quote(anchor.source)
                    spans = source[-1].span, target[-1].span
                    yield self.flag(pair, _WRONG_PERSON, *spans, finding=finding)


def _people(sentence: Sentence) -> list[Cue]:
    people = [*sentence.cues.firm("patient"), *sentence.cues.firm("relative")]
    if sentence.language is Language.CHINESE:
        people += sentence.cues.loose("relative")
    return sorted(people, key=lambda cue: cue.span)


def _subjects(sentence: Sentence, people: list[Cue], finding: Span) -> list[Cue]:
    """The people of the finding's clause, or else of the nearest clause before it that has any."""
    start, end = sentence.clause_at(finding[0]).span
    named = [cue for cue in people if start <= cue.start < end]
    if not named and (earlier := [cue for cue in people if cue.end <= start]):
        start, end = sentence.clause_at(earlier[-1].start).span
        named = [cue for cue in earlier if cue.start >= start]
    relatives = [cue for cue in named if cue.value != "patient"]
    if relatives and sentence.cues.inside("reporter", start, end):
        return []
    return named


def _values(people: list[Cue]) -> set[Hashable]:
    """Which relative it is has been compared already."""
    return {cue.value == "patient" for cue in people}
