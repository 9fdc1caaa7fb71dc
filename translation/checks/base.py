"""What every check is, and the wording of its findings."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from typing import ClassVar

from language.flags import Flag, Severity, Span
from language.i18n import gettext_noop
from translation.checks.attachment import Misplaced
from translation.checks.comparison import Comparison

CHANGED = gettext_noop("The English says “%(english)s”, but the Chinese says “%(chinese)s”.")
LOST = gettext_noop("The English says “%(english)s”, which is missing from the Chinese.")
ADDED = gettext_noop("The Chinese says “%(chinese)s”, which is not in the English.")
MOVED = gettext_noop(
    "“%(english)s” goes with “%(owner)s” in the English, but the Chinese has “%(chinese)s” there."
)
STRAYED = gettext_noop(
    "“%(english)s” goes with “%(owner)s” in the English, but with “%(other)s” in the Chinese."
)


class Check(ABC):
    """`id` is stable: stored flags, overrides and the API all refer to it."""

    id: ClassVar[str]
    name: ClassVar[str]
    severity: ClassVar[Severity] = Severity.ERROR

    @abstractmethod
    def run(self, pair: Comparison) -> Iterable[Flag]: ...

    def flag(
        self,
        pair: Comparison,
        template: str,
        source: Span | None = None,
        target: Span | None = None,
        **params: str,
    ) -> Flag:
        if source:
            params["english"] = pair.english.quote(source)
        if target:
            params["chinese"] = pair.chinese.quote(target)
        return Flag(self.id, self.severity, template, params, source, target)

    def misplacement(self, pair: Comparison, misplaced: Misplaced) -> Flag:
        cue, owner, found, new_owner = misplaced
        names = {"owner": pair.english.quote(owner.source)}
        if new_owner:
            names["other"] = pair.english.quote(new_owner.source)
        return self.flag(pair, STRAYED if new_owner else MOVED, cue.span, found.span, **names)

    def differences(
        self, pair: Comparison, lost: Sequence[Span], added: Sequence[Span]
    ) -> Iterator[Flag]:
        """Something lost beside something added is one change."""
        lost, added = sorted(set(lost)), sorted(set(added))
        for source, target in zip(lost, added, strict=False):
            yield self.flag(pair, CHANGED, source, target)
        for source in lost[len(added) :]:
            yield self.flag(pair, LOST, source=source)
        for target in added[len(lost) :]:
            yield self.flag(pair, ADDED, target=target)
