"""A finding on a sentence."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from enum import StrEnum
from typing import Any, Self

from language.i18n import gettext

Span = tuple[int, int]
"""Start and end, in code points of the original text."""


class Severity(StrEnum):
    ERROR = "error"
    WARNING = "warning"


@dataclass(frozen=True, slots=True)
class Flag:
    """The message is a template and its values, so each reader sees it in their own language."""

    check: str
    severity: Severity
    template: str
    params: Mapping[str, str] = field(default_factory=dict, hash=False)
    source_span: Span | None = None
    target_span: Span | None = None

    @property
    def message(self) -> str:
        return gettext(self.template) % dict(self.params)

    def public(self) -> dict[str, str]:
        """The form that commands and the API print."""
        return {"check": self.check, "severity": self.severity.value, "message": self.message}

    def stored(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def from_stored(cls, row: Mapping[str, Any]) -> Self:
        source, target = row.get("source_span"), row.get("target_span")
        return cls(
            row["check"],
            Severity(row["severity"]),
            row["template"],
            row["params"],
            (source[0], source[1]) if source else None,
            (target[0], target[1]) if target else None,
        )
