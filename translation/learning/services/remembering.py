"""Putting sentences into the memory, and taking them out."""

from collections.abc import Callable, Iterable, Sequence
from itertools import islice
from typing import NamedTuple

from django.db import transaction
from django.db.models import Exists, OuterRef, Q
from django.utils import timezone
from django.utils.translation import gettext as _

from core import audit
from core.errors import ConflictError
from core.models import User
from core.roles import Permission
from language.flags import Flag, Severity
from language.standing import Standing
from language.tagger import Tagger
from terminology.models import LexiconState
from terminology.selectors import current_tagger
from translation.checks import check_translation
from translation.drafts.models import ReleasedSentence
from translation.drafts.selectors import ReleasedPair, released_pairs
from translation.learning.additions import screen
from translation.learning.models import Hold, MemoryEntry
from translation.learning.template import Template, sentence_key, text_key
from translation.learning.tmx import Unit, write_tmx

BATCH = 500
_RELEASES_AT_ONCE = 20


class Intake(NamedTuple):
    added: int
    held: int
    known: int


def remember_releases() -> int:
    """Take in every released sentence that is not in the memory yet. Safe to repeat."""
    waiting = ReleasedSentence.objects.filter(release__withdrawn_at=None, withheld=False).filter(
        ~Exists(MemoryEntry.objects.filter(sentence=OuterRef("pk")))
    )
    release_ids = iter(sorted(set(waiting.values_list("release_id", flat=True))))
    revision, tagger, count = _terms_revision(), current_tagger(), 0
    while chosen := list(islice(release_ids, _RELEASES_AT_ONCE)):
        pairs = list(released_pairs(release_ids=chosen))
        entries = [_keyed(_from_release(pair, tagger), tagger, revision) for pair in pairs]
        _keep_withdrawn([entry for entry in entries if not entry.is_correction])
        MemoryEntry.objects.bulk_create(entries, BATCH, ignore_conflicts=True)
        count += len(entries)
    return count


def _from_release(pair: ReleasedPair, tagger: Tagger) -> MemoryEntry:
    chinese, concern = screen(tagger.tag(pair.en), pair.zh, pair.draft, pair.identifiers)
    return MemoryEntry(
        english=pair.en,
        chinese=chinese,
        standing=Standing.APPROVED,
        hold=Hold.ERROR if _has_error(pair.flags) else concern or "",
        is_correction=chinese != pair.draft,
        sentence_id=pair.id,
        author_id=pair.editor_id or pair.reviewer_id,
        created_at=pair.released_at,
    )


def _has_error(flags: Iterable[Flag]) -> bool:
    return any(flag.severity is Severity.ERROR for flag in flags)


def _keep_withdrawn(entries: Sequence[MemoryEntry]) -> None:
    """A draft made before an entry was withdrawn must not bring its wording back."""
    shapes = {entry.shape for entry in entries}
    withdrawn = MemoryEntry.objects.filter(standing=Standing.REJECTED, shape__in=shapes)
    by_shape = {entry.shape: entry for entry in withdrawn}
    for entry in entries:
        if twin := by_shape.get(entry.shape):
            entry.standing = Standing.REJECTED
            entry.withdrawn_by_id, entry.withdrawn_at = twin.withdrawn_by_id, twin.withdrawn_at


def _terms_revision() -> int:
    return LexiconState.objects.values_list("revision", flat=True).first() or 0


def _keyed(entry: MemoryEntry, tagger: Tagger, revision: int) -> MemoryEntry:
    tagged = tagger.tag(entry.english)
    entry.text_key, entry.key = text_key(entry.english), sentence_key(tagged)
    entry.shape, entry.terms_revision = Template.of(tagged, entry.chinese).shape, revision
    return entry


def follow_terms(progress: Callable[[int, int], None] = lambda done, total: None) -> None:
    """A new term turns words into a slot, so the sentences that hold it need their keys again."""
    revision, tagger = _terms_revision(), current_tagger()
    stale = MemoryEntry.objects.filter(terms_revision__lt=revision)
    total, done = stale.count(), 0
    while entries := list(stale[:BATCH]):
        moved = [entry for entry in entries if sentence_key(tagger.tag(entry.english)) != entry.key]
        with transaction.atomic():
            rekeyed = [_keyed(entry, tagger, revision) for entry in moved]
            MemoryEntry.objects.bulk_update(rekeyed, ["key", "shape"])
            stale.filter(pk__in=[entry.pk for entry in entries]).update(terms_revision=revision)
        done += len(entries)
        progress(done, total)


def prepare_import(
    units: Sequence[Unit], progress: Callable[[int, int], None] = lambda done, total: None
) -> list[MemoryEntry]:
    """Screen and check the pairs. It is the slow half of an import, and writes nothing."""
    revision, tagger, entries = _terms_revision(), current_tagger(), []
    for done, unit in enumerate(units):
        progress(done, len(units))
        tagged = tagger.tag(unit.en)
        chinese, concern = screen(tagged, unit.zh)
        hold = Hold.ERROR if _has_error(check_translation(tagged, chinese)) else concern or ""
        entry = MemoryEntry(english=unit.en, chinese=chinese, hold=hold, author_name=unit.author)
        entries.append(_keyed(entry, tagger, revision))
    return entries


@transaction.atomic
def import_entries(
    *, entries: Sequence[MemoryEntry], source: str, approved: bool, user: User | None
) -> Intake:
    """A pair that is there already is not added again, and one that was withdrawn stays so."""
    if user:
        user.require(Permission.MANAGE_ENGINES)
    standing = Standing.APPROVED if approved else Standing.UNREVIEWED
    new: list[MemoryEntry] = []
    for start in range(0, len(entries), BATCH):
        batch = {(entry.text_key, entry.chinese): entry for entry in entries[start : start + BATCH]}
        stored = MemoryEntry.objects.current().filter(text_key__in=[key for key, _zh in batch])
        twins = [entry for entry in stored if (entry.text_key, entry.chinese) in batch]
        if approved:
            vouched = [twin.pk for twin in twins if twin.standing == Standing.UNREVIEWED]
            MemoryEntry.objects.filter(pk__in=vouched).update(standing=standing)
        for twin in twins:
            batch.pop((twin.text_key, twin.chinese), None)
        for entry in batch.values():
            entry.standing, entry.source, entry.author = standing, source, user
        new += MemoryEntry.objects.bulk_create(batch.values())
    held = sum(bool(entry.hold) for entry in new)
    intake = Intake(len(new) - held, held, len(entries) - len(new))
    audit.record(user, "memory.import", approved=approved, **intake._asdict())
    return intake


def export_tmx(*, user: User) -> bytes:
    """The entries in use. They hold patients' dates and findings, so the export is audited."""
    user.require(Permission.MANAGE_ENGINES)
    entries = MemoryEntry.objects.in_use().select_related("author").order_by("pk")
    units = [Unit(e.english, e.chinese, e.written_by, e.created_at) for e in entries.iterator()]
    audit.record(user, "memory.export", entries=len(units))
    return write_tmx(units)


def may_decide(user: User) -> bool:
    return user.can(Permission.MANAGE_ENGINES) or user.can(Permission.RELEASE_SUMMARIES)


def _require_deciding(user: User) -> None:
    if not may_decide(user):
        user.require(Permission.MANAGE_ENGINES)


@transaction.atomic
def withdraw_entry(*, entry: MemoryEntry, user: User) -> int:
    """Withdraw it with every entry that would draft the same. Returns how many."""
    _require_deciding(user)
    twins = MemoryEntry.objects.filter(Q(pk=entry.pk) | Q(shape=entry.shape, hold=""))
    count = twins.exclude(standing=Standing.REJECTED).update(
        standing=Standing.REJECTED, withdrawn_by=user, withdrawn_at=timezone.now()
    )
    if not count:
        raise ConflictError(_("This entry has been withdrawn already."))
    audit.record(user, "memory.withdraw", entry, entries=count)
    return count


@transaction.atomic
def use_entry(*, entry: MemoryEntry, user: User) -> None:
    """Vouch for an entry that was withdrawn, or held back as a possible addition."""
    _require_deciding(user)
    usable = MemoryEntry.objects.filter(pk=entry.pk, hold__in=["", Hold.ADDITION])
    if not usable.update(standing=Standing.APPROVED, hold="", withdrawn_by=None, withdrawn_at=None):
        raise ConflictError(_("An entry with an open error or an identifier cannot be used."))
    audit.record(user, "memory.use", entry)
