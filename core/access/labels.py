"""Words for the audit log's actions on summaries and people. Others are shown by their code."""

from django.utils.translation import pgettext_lazy

ACTION_LABELS = {
    "summary.add": pgettext_lazy("audit", "Stored a summary"),
    "summary.submit": pgettext_lazy("audit", "Submitted a summary"),
    "summary.view": pgettext_lazy("audit", "Viewed a summary"),
    "summary.edit": pgettext_lazy("audit", "Edited the Chinese"),
    "summary.edit_source": pgettext_lazy("audit", "Edited the English"),
    "summary.set_patient": pgettext_lazy("audit", "Corrected the patient's details"),
    "summary.override": pgettext_lazy("audit", "Overrode an error"),
    "summary.hand_over": pgettext_lazy("audit", "Handed a summary over"),
    "summary.release": pgettext_lazy("audit", "Released a summary"),
    "summary.withdraw": pgettext_lazy("audit", "Withdrew a release"),
    "summary.print": pgettext_lazy("audit", "Printed a summary"),
    "summary.export": pgettext_lazy("audit", "Exported a summary"),
    "sign_in": pgettext_lazy("audit", "Signed in"),
    "sign_in.failed": pgettext_lazy("audit", "Failed to sign in"),
    "sign_in.locked_out": pgettext_lazy("audit", "Was locked out"),
    "sign_out": pgettext_lazy("audit", "Signed out"),
    "person.add": pgettext_lazy("audit", "Added a person"),
    "person.change": pgettext_lazy("audit", "Changed a person"),
    "person.set_password": pgettext_lazy("audit", "Set a password"),
    "person.unlock": pgettext_lazy("audit", "Unlocked an account"),
    "audit.export": pgettext_lazy("audit", "Exported the audit log"),
    "backup.make": pgettext_lazy("audit", "Made a backup"),
    "backup.restore": pgettext_lazy("audit", "Restored a backup"),
}
