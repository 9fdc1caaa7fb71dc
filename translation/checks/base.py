"""What every check is, and the wording of its findings."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from typing import ClassVar

from language.flags import Flag, Severity, Span
from language.i18n import gettext_noop
from translation.checks.comparison import Comparison

CHANGED = gettext_noop("The English says “%(english)s”, but the Chinese says “%(chinese)s”.")
LOST = gettext_noop("The English says “%(english)s”, which is missing from the Chinese.")
ADDED = gettext_noop("The Chinese says “%(chinese)s”, which is not in the English.")


class Check(ABC):
    """`id` is stable: stored flags, overrides and the API all refer to it."""

    id: ClassVar[str]
    name: ClassVar[str]
    severity: ClassVar[Severity] = Severity.ERROR
    # Its time grows in line with length, so it runs on a sentence of any length.
    is_linear: ClassVar[bool] = False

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
