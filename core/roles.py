"""The four roles, and what each may do."""

from enum import StrEnum

from django.db import models
from django.utils.translation import gettext_lazy as _


class Role(models.TextChoices):
    RESIDENT = "resident", _("Resident")
    VISITING_STAFF = "visiting_staff", _("Visiting staff")
    CLINICIAN = "clinician", _("Clinician")
    ADMIN = "admin", _("Admin")


class Permission(StrEnum):
    USE_SITE = "use_site"
    VIEW_TERMS = "view_terms"
    VIEW_PATTERNS = "view_patterns"
    PROPOSE = "propose"  # A term or a pattern, for others to approve.
    TRANSLATE_CLASS_PATTERNS = "translate_class_patterns"
    REVIEW_LEXICAL_PATTERNS = "review_lexical_patterns"
    CONFIRM_CLUSTERS = "confirm_clusters"
    EDIT_TERMS = "edit_terms"
    VIEW_SUMMARIES = "view_summaries"
    EDIT_SUMMARIES = "edit_summaries"
    RELEASE_SUMMARIES = "release_summaries"
    VIEW_REPORTS = "view_reports"
    APPROVE_PATTERNS = "approve_patterns"
    IMPORT_DATA = "import_data"
    RUN_MINING = "run_mining"
    MANAGE_ENGINES = "manage_engines"  # Models, memory and learning too.
    MANAGE_PEOPLE = "manage_people"
    VIEW_AUDIT_LOG = "view_audit_log"
    ERASE_SUMMARIES = "erase_summaries"
    APPROVE_WORDINGS = "approve_wordings"  # The instruction library and the plain words.
    MANAGE_HOSPITAL = "manage_hospital"


_EVERYONE = {
    Permission.USE_SITE,
    Permission.VIEW_TERMS,
    Permission.VIEW_PATTERNS,
    Permission.PROPOSE,
}

ROLE_PERMISSIONS: dict[str, set[Permission]] = {
    Role.RESIDENT: _EVERYONE | {Permission.TRANSLATE_CLASS_PATTERNS, Permission.CONFIRM_CLUSTERS},
    Role.VISITING_STAFF: _EVERYONE
    | {
        Permission.REVIEW_LEXICAL_PATTERNS,
        Permission.CONFIRM_CLUSTERS,
        Permission.EDIT_TERMS,
        Permission.VIEW_REPORTS,
        Permission.APPROVE_WORDINGS,
    },
    Role.CLINICIAN: _EVERYONE
    | {Permission.VIEW_SUMMARIES, Permission.EDIT_SUMMARIES, Permission.RELEASE_SUMMARIES},
    # An admin may see summaries and hand them over, but only a clinician edits and releases.
    Role.ADMIN: _EVERYONE
    | {
        Permission.EDIT_TERMS,
        Permission.VIEW_SUMMARIES,
        Permission.VIEW_REPORTS,
        Permission.APPROVE_PATTERNS,
        Permission.IMPORT_DATA,
        Permission.RUN_MINING,
        Permission.MANAGE_ENGINES,
        Permission.MANAGE_PEOPLE,
        Permission.VIEW_AUDIT_LOG,
        Permission.ERASE_SUMMARIES,
        Permission.APPROVE_WORDINGS,
        Permission.MANAGE_HOSPITAL,
    },
}
