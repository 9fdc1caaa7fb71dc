"""How far a term, pattern or memory entry has been reviewed."""

from enum import StrEnum

from language.i18n import gettext as _


class Standing(StrEnum):
    UNREVIEWED = "unreviewed"
    SUBMITTED = "submitted"
    APPROVED = "approved"
    REJECTED = "rejected"

    @property
    def label(self) -> str:
        return {
            Standing.UNREVIEWED: _("Unreviewed"),
            Standing.SUBMITTED: _("Submitted"),
            Standing.APPROVED: _("Approved"),
            Standing.REJECTED: _("Rejected"),
        }[self]


def standing_choices() -> list[tuple[str, str]]:
    return [(standing.value, standing.label) for standing in Standing]
