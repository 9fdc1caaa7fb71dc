"""Every change to a translation. Pages, the API and jobs all call these."""

from translation.drafts.services.drafting import draft_again, skip_drafting
from translation.drafts.services.editing import (
    Saved,
    override_error,
    refresh_flags,
    save_text,
    set_withheld,
)
from translation.drafts.services.intake import (
    Submitted,
    correct_patient,
    hand_over,
    submit_file,
    submit_text,
)
from translation.drafts.services.releasing import record_access, release, withdraw_release
from translation.drafts.services.restructuring import join_with_next, rewrite_english

__all__ = [
    "Saved",
    "Submitted",
    "correct_patient",
    "draft_again",
    "hand_over",
    "join_with_next",
    "override_error",
    "record_access",
    "refresh_flags",
    "release",
    "rewrite_english",
    "save_text",
    "set_withheld",
    "skip_drafting",
    "submit_file",
    "submit_text",
    "withdraw_release",
]
