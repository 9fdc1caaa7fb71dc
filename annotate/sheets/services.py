"""Changing the hospital's details, its carers' languages and its plain words."""

from pathlib import Path

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from annotate.sheets.copy import Letterhead
from annotate.sheets.explaining import term_chinese
from annotate.sheets.models import CarerLanguage, Explanation, Hospital
from annotate.sheets.selectors import shipped_wordings_digest
from core import audit
from core.errors import InputError
from core.files import read_path
from core.models import User
from core.roles import Permission
from core.tables import read_table
from language.standing import Standing
from patterns.instructions import review
from terminology.selectors import current_tagger

STARTER_EXPLANATIONS = Path(__file__).parent / "data" / "explanations.tsv"


def load_starter_explanations() -> None:
    columns = dict.fromkeys(("english", "text"), ())
    rows = read_table(read_path(STARTER_EXPLANATIONS), columns, columns)
    review.renew_starter(Explanation, "english", (row.cells for row in rows))


@transaction.atomic
def save_explanation(
    *, english: str, text: str, row: Explanation | None, version: str, user: User
) -> Explanation:
    """What a doctor writes is approved."""
    user.require(Permission.APPROVE_WORDINGS)
    english, text = review.one_line(row.english if row else english), review.one_line(text)
    review.require_taiwan_chinese(text)
    if row:
        review.require_unchanged(row, version)
    elif not term_chinese(english, current_tagger()):
        raise InputError(_("“%(english)s” is not a diagnosis in the terms.") % {"english": english})
    elif Explanation.objects.filter(english__iexact=english).exists():
        raise InputError(_("“%(english)s” has plain words already.") % {"english": english})
    row = row or Explanation(english=english)
    row.text = text
    review.store(row, Standing.APPROVED, user)
    audit.record(user, "wording.save", row)
    return row


@transaction.atomic
def set_hospital(*, details: Letterhead, user: User | None) -> None:
    if user:
        user.require(Permission.MANAGE_HOSPITAL)
    fields = {name: review.one_line(value) for name, value in details._asdict().items()}
    Hospital.objects.update_or_create(pk=1, defaults=fields)
    audit.record(user, "hospital.change")


@transaction.atomic
def approve_language(*, code: str, user: User) -> None:
    user.require(Permission.MANAGE_HOSPITAL)
    approval = {"approved_by": user, "approved_at": timezone.now()}
    CarerLanguage.objects.update_or_create(
        code=code, defaults={"digest": shipped_wordings_digest(), **approval}
    )
    audit.record(user, "carer_language.approve", language=code)


@transaction.atomic
def withdraw_language(*, code: str, user: User) -> None:
    user.require(Permission.MANAGE_HOSPITAL)
    CarerLanguage.objects.filter(code=code).delete()
    audit.record(user, "carer_language.withdraw", language=code)
