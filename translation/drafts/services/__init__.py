"""Every change to a translation. Pages, the API and jobs all call these."""

from translation.drafts.services.choosing import (
    decide_on_sensitive,
    set_full,
    set_on_sheet,
    set_withheld,
)
from translation.drafts.services.details import correct_patient
from translation.drafts.services.drafting import draft_again, skip_drafting
from translation.drafts.services.editing import (
    Saved,
    confirm,
    override_errors,
    refresh_flags,
    save_medicines,
    save_text,
)
from translation.drafts.services.intake import (
    Submitted,
    hand_over,
    submit_file,
    submit_text,
)
from translation.drafts.services.releasing import record_access, release, withdraw_release
from translation.drafts.services.restructuring import join_with_next, rewrite_english

__all__ = [
    "Saved",
    "Submitted",
    "confirm",
    "correct_patient",
    "decide_on_sensitive",
    "draft_again",
    "hand_over",
    "join_with_next",
    "override_errors",
    "record_access",
    "refresh_flags",
    "release",
    "rewrite_english",
    "save_medicines",
    "save_text",
    "set_full",
    "set_on_sheet",
    "set_withheld",
    "skip_drafting",
    "submit_file",
    "submit_text",
    "withdraw_release",
]
