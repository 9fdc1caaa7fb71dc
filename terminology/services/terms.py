"""People's decisions on single terms."""

from typing import Any

from django.db import transaction
from django.utils.translation import gettext as _

from core import audit
from core.errors import ConflictError, InputError
from core.models import User
from core.roles import Permission
from language.entries import MAX_TERM_LENGTH, PROPOSAL_SOURCE, STAFF_SOURCE, term_key
from language.slots import SlotClass
from language.standing import Standing
from terminology.classes import class_named
from terminology.live import next_revision, terms_in_use
from terminology.models import ClassReport, Term
from terminology.readers.rows import fault_in, tidy


def _class(name: str) -> SlotClass:
    if slot_class := class_named(name):
        return slot_class
    raise InputError(_("Choose a class."))


def _reading(english: str, slot_class: str, chinese: str) -> dict[str, str]:
    english, chinese = tidy(english), tidy(chinese)
    if fault := fault_in(english, _class(slot_class), chinese):
        raise InputError(_(fault))
    return {"key": term_key(english), "slot_class": _class(slot_class).value, "chinese": chinese}


def _require(user: User | None, permission: Permission) -> None:
    if user:
        user.require(permission)


def _reload(term: Term, seen_revision: int | None) -> None:
    try:
        term.refresh_from_db()
    except Term.DoesNotExist:
        raise ConflictError(_("This term was removed when its import was undone.")) from None
    if seen_revision not in (None, term.revision):
        raise ConflictError(_("Somebody else has changed this term. Reload the page to see how."))


def _write(term: Term, action: str, revision: int, user: User | None, **fields: Any) -> Term:
    before = {name: getattr(term, name) for name in fields} if term.pk else {}
    for name, value in fields.items():
        setattr(term, name, value)
    term.revision, term.changed_by, term.last_import = revision, user, None
    term.save()
    shown = ("english", "slot_class", "chinese", "standing")
    audit.record(
        user,
        f"term.{action}",
        term,
        before={name: before[name] for name in shown if name in before},
        after={name: getattr(term, name) for name in shown},
    )
    return term


def _approve(term: Term, action: str, revision: int, user: User | None, **fields: Any) -> Term:
    fields |= {"standing": Standing.APPROVED.value, "priority": revision, "settled": True}
    _write(term, action, revision, user, **fields)
    Term.objects.filter(key=term.key).update(settled=True)
    return term


@transaction.atomic
def save_term(
    *,
    english: str,
    slot_class: str,
    chinese: str,
    user: User | None,
    note: str = "",
    ambiguous: bool = False,
    term: Term | None = None,
    seen_revision: int | None = None,
) -> Term:
    """Add a term, or edit `term`. Either way it is approved, and drafts use it at once."""
    _require(user, Permission.EDIT_TERMS)
    reading = _reading(english, slot_class, chinese)
    revision = next_revision()
    twin = Term.objects.filter(**reading).first()
    if term:
        _reload(term, seen_revision)
        if twin != term:
            # The old reading stays on record, so importing its list again cannot bring it back.
            _write(term, "reject", revision, user, standing=Standing.REJECTED.value)
    saved = twin or Term(
        source=term.source if term else STAFF_SOURCE, code=term.code if term else ""
    )
    note = tidy(note) if term else tidy(note) or saved.note
    fields = {"english": tidy(english), "note": note, **reading}
    return _approve(saved, "save", revision, user, ambiguous=ambiguous, **fields)


@transaction.atomic
def propose_term(
    *, english: str, slot_class: str, chinese: str, user: User | None, note: str = ""
) -> Term:
    """Put a term before the staff. `note` is the evidence, and must hold no patient text.

    An approved term is returned as it is. So is a rejected one, unless a person asks again.
    """
    _require(user, Permission.PROPOSE)
    reading = _reading(english, slot_class, chinese)
    revision = next_revision()
    term = Term.objects.filter(**reading).first()
    if term and term.standing != Standing.UNREVIEWED:
        if term.standing != Standing.REJECTED or user is None:
            return term
        term.source = PROPOSAL_SOURCE  # Or it would be in use again before anybody agreed.
    term = term or Term(english=tidy(english), source=PROPOSAL_SOURCE, **reading)
    note = tidy(note) or term.note
    return _write(term, "propose", revision, user, standing=Standing.SUBMITTED.value, note=note)


@transaction.atomic
def approve_term(*, term: Term, user: User | None, alone: bool = False) -> Term:
    """Make this the reading that drafts use. `alone`: it is no longer flagged as ambiguous."""
    _require(user, Permission.EDIT_TERMS)
    revision = next_revision()
    _reload(term, None)
    return _approve(term, "approve", revision, user, ambiguous=term.ambiguous and not alone)


@transaction.atomic
def reject_term(*, term: Term, user: User | None) -> Term:
    _require(user, Permission.EDIT_TERMS)
    revision = next_revision()
    _reload(term, None)
    return _write(term, "reject", revision, user, standing=Standing.REJECTED.value)


@transaction.atomic
def keep_all_meanings(*, term: Term, user: User | None) -> None:
    """The translations are different meanings: context picks one, and `term` is the usual one."""
    _require(user, Permission.EDIT_TERMS)
    revision = next_revision()
    _reload(term, None)
    for other in terms_in_use().filter(key=term.key).exclude(pk=term.pk).exclude(chinese=""):
        _write(other, "keep", revision, user, ambiguous=True)
    _approve(term, "approve", revision, user, ambiguous=True)


@transaction.atomic
def report_wrong_class(
    *, english: str, slot_class: str, user: User | None, suggested_class: str = "", note: str = ""
) -> ClassReport:
    """`english` is the text that was tagged as `slot_class`. Reporting it twice adds nothing."""
    _require(user, Permission.PROPOSE)
    if not 0 < len(tidy(english)) <= MAX_TERM_LENGTH:
        raise InputError(_("Say which words have the wrong class."))
    fields = {
        "english": tidy(english),
        "slot_class": _class(slot_class).value,
        "suggested_class": suggested_class and _class(suggested_class).value,
        "note": tidy(note),
    }
    report = ClassReport.objects.filter(is_open=True, **fields).first()
    report = report or ClassReport.objects.create(reported_by=user, **fields)
    audit.record(user, "term.report", report)
    return report


@transaction.atomic
def close_report(*, report: ClassReport, user: User | None) -> None:
    _require(user, Permission.EDIT_TERMS)
    ClassReport.objects.filter(pk=report.pk).update(is_open=False)
    audit.record(user, "term.close_report", report)
