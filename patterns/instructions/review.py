"""Deciding on reviewed text, and renewing the starter's. The plain words of sheets use it too."""

from collections.abc import Iterable, Mapping, Sequence
from typing import TypeVar

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from core import audit
from core.errors import ConflictError, InputError
from core.models import User
from core.roles import Permission
from core.text import clean_text
from language.standing import Standing
from language.taiwan_wording import find_simplified
from language.tokens import HAS_HAN
from patterns.instructions.models import Reviewed

Row = TypeVar("Row", bound=Reviewed)


def one_line(text: str) -> str:
    return " ".join(clean_text(text).split())


def require_taiwan_chinese(text: str) -> None:
    if not HAS_HAN.search(text):
        raise InputError(_("The Chinese is missing."))
    if simplified := find_simplified(text):
        raise InputError(
            _("“%(text)s” is Simplified Chinese.") % {"text": text[slice(*simplified[0][:2])]}
        )


def store(row: Reviewed, standing: Standing, user: User | None) -> None:
    row.standing, row.is_starter = standing, False
    row.changed_by, row.changed_at = user, timezone.now()
    row.save()


def require_unchanged(row: Reviewed, version: str) -> None:
    """Call it in the change's transaction."""
    stored = type(row)._default_manager.select_for_update().filter(pk=row.pk).first()
    if stored and stored.version != version:
        raise ConflictError(_("Somebody changed this wording meanwhile. Reload the page."))


@transaction.atomic
def decide(*, seen: Sequence[tuple[Reviewed, str]], standing: Standing, user: User) -> None:
    """Approve or withdraw rows, each with the version that the doctor read."""
    user.require(Permission.APPROVE_WORDINGS)
    action = "wording.approve" if standing == Standing.APPROVED else "wording.withdraw"
    for row, version in seen:
        require_unchanged(row, version)
        store(row, standing, user)
        audit.record(user, action, row)


@transaction.atomic
def renew_starter(model: type[Row], key: str, rows: Iterable[Mapping[str, str]]) -> None:
    """Bring the untouched starter rows up to date. What a person has decided stays."""
    manager = model._default_manager
    stored = {getattr(row, key): row for row in manager.all()}
    wanted = {row[key]: row for row in rows}
    manager.bulk_create(
        model(is_starter=True, **row) for name, row in wanted.items() if name not in stored
    )
    for name, row in stored.items():
        if not row.is_starter:
            continue
        if name not in wanted:
            row.delete()
        elif any(getattr(row, field) != value for field, value in wanted[name].items()):
            manager.filter(pk=row.pk).update(changed_at=timezone.now(), **wanted[name])


def search(rows: QuerySet[Row], fields: Sequence[str], text: str, standing: str) -> QuerySet[Row]:
    for word in text.split()[:10]:
        rows = rows.filter(Q(*((f"{name}__icontains", word) for name in fields), _connector=Q.OR))
    return rows.filter(standing=standing) if standing else rows
