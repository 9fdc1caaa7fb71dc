"""Importing lists of terms, and undoing that."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import timedelta
from itertools import islice
from typing import Any

from django.db import connection, transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from core import audit, jobs
from core.errors import ConflictError, InputError
from core.files import File, refuse
from core.models import StoredFile, User
from core.roles import Permission
from language.entries import STARTER_SOURCE
from language.slots import SlotClass
from language.standing import Standing
from language.starter import starter_terms
from terminology.classes import MEDICAL_CLASSES
from terminology.live import MAX_CHANGES_TO_CATCH_UP, next_revision
from terminology.models import Product, SemanticTypeChoice, Term, TermImport
from terminology.planning import Existing, Plan, Readings, compare, gather
from terminology.readers.rows import Item, TermRow
from terminology.readers.semantic_types import semantic_types

PREVIEW_JOB = "terminology.preview"
IMPORT_JOB = "terminology.import"

NO_NAME = "—"

_CHANGED_FIELDS = (
    "slot_class", "chinese", "standing", "priority", "ambiguous", "settled", "last_import_id",
)  # fmt: skip
_ROWS_PER_INSERT = 500
_DOUBLE_CLICK = timedelta(minutes=1)


def _require(user: User | None) -> None:
    if user:
        user.require(Permission.IMPORT_DATA)


def _existing() -> Iterator[Existing]:
    columns = (*Existing._fields[:-2], "changed_by_id", "last_import_id")
    return map(Existing._make, Term.objects.order_by("pk").values_list(*columns).iterator())


def preview(readings: Readings, plan: Plan, *, approved: bool) -> dict[str, Any]:
    compare(readings, _existing(), plan, approved=approved)
    return plan.report()


@transaction.atomic
def load_starter_terms() -> int:
    """Add the starter terms that are missing, and return how many. Nobody's edit is undone."""
    rows = (
        TermRow(
            "", 0, row["english"], SlotClass(row["class"]), row["chinese"], STARTER_SOURCE, "",
            row["note"],
        )
        for row in starter_terms()
    )  # fmt: skip
    plan = Plan()
    compare(gather(rows, plan), _existing(), plan, approved=False)
    if plan.additions or plan.changes:
        _write(plan, None, approved=False)
        audit.record(None, "terms.load_starter", added=len(plan.additions))
    return len(plan.additions)


def import_terms(
    *,
    name: str,
    rows: Iterable[Item],
    approved: bool,
    user: User | None,
    skip_bad_rows: bool = False,
    dry_run: bool = False,
) -> dict[str, Any]:
    """Import at once, as a command does, and return the report."""
    _require(user)
    plan = Plan()
    readings = gather(rows, plan)
    if (bad := plan.first_malformed) and not (skip_bad_rows or dry_run):
        raise refuse(bad.file, _(bad.reason), bad.number)
    if dry_run:
        return preview(readings, plan, approved=approved)
    with transaction.atomic():
        batch = TermImport.objects.create(name=name[:255], approved=approved, created_by=user)
        apply_import(batch=batch, readings=readings, plan=plan, user=user)
    return plan.report()


@transaction.atomic
def apply_import(*, batch: TermImport, readings: Readings, plan: Plan, user: User | None) -> None:
    next_revision()  # The lock, so that the terms stay as they were compared.
    batch.refresh_from_db()
    if batch.status != TermImport.Status.PREVIEW:
        raise ConflictError(_("This list has been imported already."))
    batch.report = preview(readings, plan, approved=batch.approved)
    batch.replaced = _write(plan, batch.pk, approved=batch.approved)
    batch.held = plan.held
    batch.status = TermImport.Status.APPLIED
    batch.save()
    Product.objects.bulk_create(
        Product(term_import=batch, **each._asdict()) for each in plan.products
    )
    _forget_files(batch)
    details: dict[str, Any] = {"approved": batch.approved, **plan.counts}
    audit.record(user, "terms.import", batch, **details)


def _write(plan: Plan, import_id: int | None, *, approved: bool) -> dict[str, dict[str, Any]]:
    """Returns the changed terms as they were."""
    size = len(plan.additions) + len(plan.changes)
    revision = next_revision(in_bulk=size > MAX_CHANGES_TO_CATCH_UP)
    shared = {
        "standing": (Standing.APPROVED if approved else Standing.UNREVIEWED).value,
        "priority": revision if approved else 0,
        "settled": False,
        "revision": revision,
        "last_import_id": import_id,
    }
    replaced = {}
    for pk, term in Term.objects.in_bulk(list(plan.changes)).items():
        row = plan.changes[pk]
        replaced[str(pk)] = {name: getattr(term, name) for name in _CHANGED_FIELDS}
        Term.objects.filter(pk=pk).update(
            slot_class=row.slot_class.value, chinese=row.chinese, ambiguous=row.ambiguous, **shared
        )
    columns = ("key", "english", "slot_class", "chinese", "source", "code", "note", "ambiguous")
    _insert(
        (*columns, *shared),
        (
            (key, row.english, row.slot_class.value, row.chinese, row.source, row.code, row.note,
             row.ambiguous, *shared.values())
            for key, row in plan.additions
        ),
    )  # fmt: skip
    return replaced


def _insert(columns: Sequence[str], rows: Iterator[tuple[Any, ...]]) -> None:
    """Several times faster than `bulk_create`, and on SQLite every other writer waits for it."""
    names = ", ".join(map(connection.ops.quote_name, columns))
    marks = f"({', '.join(['%s'] * len(columns))})"
    with connection.cursor() as cursor:
        while some := list(islice(rows, _ROWS_PER_INSERT)):
            cursor.execute(
                f"INSERT INTO {Term._meta.db_table} ({names}) "
                f"VALUES {', '.join([marks] * len(some))}",
                [value for row in some for value in row],
            )


def _forget_files(batch: TermImport) -> None:
    StoredFile.objects.filter(pk__in=list(batch.files.values_list("pk", flat=True))).only(
        "pk"
    ).delete()


def _start(batch: TermImport, kind: str, user: User) -> None:
    batch.job = jobs.enqueue(kind, {"import_id": batch.pk}, user=user)
    batch.save(update_fields=["job"])


@transaction.atomic
def upload_terms(
    *,
    files: Sequence[File],
    user: User,
    approved: bool = False,
    default_class: str = "",
    encoding: str = "",
) -> TermImport:
    """Store the files and start their preview. No term changes until `confirm_import`."""
    _require(user)
    User.objects.select_for_update().get(pk=user.pk)  # The second click of two waits here.
    settings = {
        "name": ", ".join(file.name for file in files)[:255],
        "approved": approved,
        "default_class": default_class,
        "encoding": encoding,
        "created_by": user,
    }
    waiting = TermImport.objects.filter(status=TermImport.Status.PREVIEW, **settings)
    if twin := waiting.filter(created_at__gt=timezone.now() - _DOUBLE_CLICK).last():
        stored = [each.read() for each in twin.files.order_by("pk")]
        if stored == [file.content for file in files]:
            return twin
    batch = TermImport.objects.create(**settings)
    batch.files.set([StoredFile.store(file.name, file.content) for file in files])
    _start(batch, PREVIEW_JOB, user)
    audit.record(user, "terms.upload", batch)
    return batch


def _locked(batch: TermImport, status: str) -> TermImport:
    batch = TermImport.objects.select_for_update().get(pk=batch.pk)
    if batch.status != status or (batch.job and batch.job.is_active):
        raise ConflictError(_("This import has moved on. Reload the page to see how."))
    return batch


@transaction.atomic
def confirm_import(*, batch: TermImport, user: User) -> None:
    _require(user)
    batch = _locked(batch, TermImport.Status.PREVIEW)
    if batch.report is None:
        raise ConflictError(_("This list could not be read, so there is nothing to import."))
    _start(batch, IMPORT_JOB, user)


@transaction.atomic
def discard_import(*, batch: TermImport, user: User) -> None:
    _require(user)
    if batch.job and batch.status == TermImport.Status.PREVIEW:
        jobs.cancel(batch.job)
    batch = _locked(batch, TermImport.Status.PREVIEW)
    audit.record(user, "terms.discard_upload", batch)
    _forget_files(batch)
    batch.delete()


@transaction.atomic
def undo_import(*, batch: TermImport, user: User | None) -> int:
    """Take back what nobody has touched since and no later import holds. Returns how many."""
    _require(user)
    revision = next_revision(in_bulk=True)
    batch = _locked(batch, TermImport.Status.APPLIED)
    batch.status = TermImport.Status.UNDONE
    batch.name, batch.held = NO_NAME, {}
    batch.report = {"counts": (batch.report or {}).get("counts", {}), "samples": {}}
    batch.save(update_fields=["status", "name", "held", "report"])
    batch.products.all().delete()
    _hand_over(batch, revision)
    count = batch.terms.count()
    # A term may go back to the state an earlier import left, and that one may be undone as well.
    for undone in TermImport.objects.filter(status=batch.status, pk__lte=batch.pk).order_by("-pk"):
        _hand_over(undone, revision)
        _revert(undone, revision)
    audit.record(user, "terms.undo_import", batch, terms=count)
    return count


def _hand_over(batch: TermImport, revision: int) -> None:
    """Give its terms to later imports that hold them too, as those would have left them."""
    own = set(batch.terms.values_list("pk", flat=True))
    later = TermImport.objects.filter(status=TermImport.Status.APPLIED, pk__gt=batch.pk)
    for other in later.order_by("-approved", "pk") if own else ():
        changes: dict[str, Any] = {"last_import": other, "revision": revision}
        if not other.approved:
            changes |= {"standing": Standing.UNREVIEWED.value, "priority": 0}
        for source, ids in other.held.items():
            shared = [pk for pk in ids if pk in own]
            own.difference_update(shared)
            for at in range(0, len(shared), _ROWS_PER_INSERT):
                some = shared[at : at + _ROWS_PER_INSERT]
                Term.objects.filter(pk__in=some).update(**changes)
                added = [pk for pk in some if str(pk) not in batch.replaced]
                Term.objects.filter(pk__in=added).update(source=source)
            other.replaced |= {
                str(pk): batch.replaced[str(pk)] for pk in shared if str(pk) in batch.replaced
            }
        other.save(update_fields=["replaced"])


def _revert(batch: TermImport, revision: int) -> None:
    for pk, key in list(batch.terms.values_list("pk", "key")):
        if before := batch.replaced.get(str(pk)):
            reading = {"key": key, "slot_class": before["slot_class"], "chinese": before["chinese"]}
            if not Term.objects.filter(**reading).exclude(pk=pk).exists():
                Term.objects.filter(pk=pk).update(revision=revision, **before)
    batch.terms.all().delete()


@transaction.atomic
def map_semantic_types(*, mapping: Mapping[str, str], user: User | None) -> None:
    """Set the class, or "" for none, that later UMLS imports give each of these types."""
    _require(user)
    defaults = {each.tui: each.slot_class or "" for each in semantic_types()}
    if any(
        tui not in defaults or name not in ("", *MEDICAL_CLASSES) for tui, name in mapping.items()
    ):
        raise InputError(_("A semantic type maps to one of the five medical classes, or to none."))
    chosen = {tui: name for tui, name in mapping.items() if name != defaults[tui]}
    SemanticTypeChoice.objects.filter(tui__in=list(mapping)).delete()
    SemanticTypeChoice.objects.bulk_create(
        SemanticTypeChoice(tui=tui, slot_class=name) for tui, name in chosen.items()
    )
    audit.record(user, "terms.map_semantic_types", chosen=chosen)
