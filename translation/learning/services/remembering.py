"""Putting sentences into the memory, and taking them out."""

from collections.abc import Callable, Iterable, Sequence
from datetime import datetime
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
from language.slots import TaggedSentence
from language.standing import Standing
from language.tagger import Tagger
from patterns.common_words import character_pairs, common_pairs
from patterns.privacy import identifies
from terminology.models import LexiconState
from terminology.selectors import current_tagger
from translation.checks import check_translation
from translation.drafts.models import ReleasedSentence
from translation.drafts.selectors import ReleasedPair, released_pairs
from translation.learning.additions import without_remarks
from translation.learning.models import (
    LEARNED_KINDS,
    Hold,
    MemoryEntries,
    MemoryEntry,
    OwnWord,
    Wording,
)
from translation.learning.own_words import likely_names
from translation.learning.selectors import summaries_of
from translation.learning.services import carrying, forgetting, sharing
from translation.learning.template import Template, renderings, sentence_key, text_key
from translation.learning.tmx import Unit, write_tmx

BATCH = 500
_RELEASES_AT_ONCE = 20
_LONGEST_OWN_WORD = 200
_IN_USE = {"standing": Standing.APPROVED, "withdrawn_by": None, "withdrawn_at": None}


class Intake(NamedTuple):
    added: int
    held: int
    known: int


def follow_releases() -> int:
    """All that a release or its withdrawal changes without training. Returns the new sentences."""
    count = remember_releases()
    carrying.find_corrections()
    forgetting.forget_withdrawn_releases()
    forgetting.drop_outdated_models()
    return count


def remember_releases() -> int:
    """Take in every released sentence that is not in the memory yet. Safe to repeat."""
    screen_stored()
    waiting = ReleasedSentence.objects.filter(
        ~Exists(MemoryEntry.objects.filter(sentence=OuterRef("pk"))),
        release__withdrawn_at=None,
        withheld=False,
        kind__in=LEARNED_KINDS,
    )
    release_ids = iter(sorted(set(waiting.values_list("release_id", flat=True))))
    revision, tagger, count = _terms_revision(), current_tagger(), 0
    while chosen := list(islice(release_ids, _RELEASES_AT_ONCE)):
        wanted = set(waiting.filter(release__in=chosen).values_list("pk", flat=True))
        screened, private = [], _private_words()
        for pair in released_pairs(release_ids=chosen):
            if pair.id in wanted:
                tagged = tagger.tag(pair.en)
                entry = _from_release(pair, tagged)
                words = _screen_released(entry, pair, tagged, private)
                screened.append((_keyed(entry, tagged, tagger, revision), words))
        _keep_withdrawn([entry for entry, _ in screened if not entry.is_correction])
        with transaction.atomic():
            rows = waiting.filter(release__in=chosen).select_for_update(of=["self"])
            wanted = set(rows.values_list("pk", flat=True))
            screened = [(entry, words) for entry, words in screened if entry.sentence_id in wanted]
            MemoryEntry.objects.bulk_create([entry for entry, _ in screened], BATCH)
            _store_own_words([word for _, words in screened for word in words])
        count += len(screened)
    sharing.honour_sharing()
    return count


def _from_release(pair: ReleasedPair, tagged: TaggedSentence) -> MemoryEntry:
    chinese = without_remarks(tagged, pair.zh, pair.draft, pair.identifiers)
    return MemoryEntry(
        english=pair.en,
        chinese=chinese,
        standing=Standing.APPROVED,
        is_correction=chinese != pair.draft,
        sentence_id=pair.id,
        author_id=pair.editor_id or pair.reviewer_id,
        created_at=pair.released_at,
    )


def _screen_released(
    entry: MemoryEntry, pair: ReleasedPair, tagged: TaggedSentence, private: set[str]
) -> list[OwnWord]:
    """Sets the entry's hold, and returns its own words. `private` holds other entries' own."""
    entry.draft = trusted = pair.draft
    if _has_error(pair.flags):
        entry.hold = Hold.ERROR
    elif any(identifies(text, pair.identifiers) for text in (entry.english, entry.chinese)):
        entry.hold = Hold.IDENTIFIER
    else:
        entry.hold = ""
    # A draft may repeat a name that the memory or a model learned before it was screened.
    if pair.engine == "memory" or pair.model.startswith(("learn", "tune")):
        for word in sorted(_stretches(pair.draft) & private, key=len, reverse=True):
            trusted = trusted.replace(word, " ")
    words = [
        OwnWord(
            entry=entry,
            text=word[:_LONGEST_OWN_WORD],
            was_written=word not in pair.draft or word in pair.en.lower(),
        )
        for word in sharing.own_words(tagged, entry.chinese, trusted)
    ]
    private.update(word.text for word in words if not entry.is_shared and _is_telling(word.text))
    if words and not entry.hold and not entry.is_shared:
        entry.hold = Hold.PRIVATE
    return words


def _private_words() -> set[str]:
    rows = OwnWord.objects.filter(is_common=False, entry__is_shared=False)
    return set(filter(_is_telling, rows.values_list("text", flat=True).distinct()))


def _is_telling(word: str) -> bool:
    return not character_pairs([word]) <= common_pairs()


def _stretches(text: str) -> set[str]:
    return {text[start : start + length] for start in range(len(text)) for length in range(2, 12)}


def _store_own_words(words: list[OwnWord]) -> None:
    OwnWord.objects.bulk_create(words, BATCH)
    sharing.settle({word.text for word in words})


def screen_stored() -> None:
    """Screen again the entries that an upgrade has set aside. Until then they are not used."""
    waiting = MemoryEntry.objects.filter(hold=Hold.UNSCREENED)
    while entries := list(waiting.select_related("sentence").order_by("pk")[:BATCH]):
        tagger, private, words = current_tagger(), _private_words(), []
        release_ids = list({entry.sentence.release_id for entry in entries if entry.sentence})
        pairs = {pair.id: pair for pair in released_pairs(release_ids=release_ids)}
        for entry in entries:
            tagged = tagger.tag(entry.english)
            entry.terms = renderings(tagged, tagger.lexicon)
            if pair := pairs.get(entry.sentence_id or 0):
                drafted = _drafted_terms(pair)
                entry.terms |= {key: drafted[key] for key in drafted.keys() & entry.terms.keys()}
                words += _screen_released(entry, pair, tagged, private)
            elif entry.sentence_id:  # Its release was withdrawn.
                entry.hold = Hold.PRIVATE
            else:
                entry.hold = _hold_of_import(tagged, entry.chinese, entry.is_shared)
        with transaction.atomic():
            ours = waiting.filter(pk__in=[entry.pk for entry in entries]).select_for_update()
            claimed = set(ours.values_list("pk", flat=True))
            entries = [entry for entry in entries if entry.pk in claimed]
            MemoryEntry.objects.bulk_update(entries, ["hold", "draft", "terms"])
            _store_own_words([word for word in words if word.entry_id in claimed])


def _drafted_terms(pair: ReleasedPair) -> dict[str, str]:
    return {
        pair.en[slice(*piece["source_span"])].lower(): piece["text"]
        for piece in pair.pieces
        if piece["is_slot"]
    }


def _hold_of_import(tagged: TaggedSentence, chinese: str, is_shared: bool = False) -> str:
    if identifies(tagged.text) or identifies(chinese):
        return Hold.IDENTIFIER
    return Hold.PRIVATE if not is_shared and likely_names(tagged, chinese) else ""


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


def _keyed(
    entry: MemoryEntry, tagged: TaggedSentence, tagger: Tagger, revision: int
) -> MemoryEntry:
    entry.terms = entry.terms if entry.pk else renderings(tagged, tagger.lexicon)
    entry.text_key, entry.key = text_key(entry.english), sentence_key(tagged)
    entry.shape, entry.terms_revision = Template.of(tagged, entry.chinese).shape, revision
    return entry


def follow_terms(progress: Callable[[int, int], None] = lambda done, total: None) -> None:
    """A new term turns words into a slot, so the sentences that hold it need their keys again."""
    revision, tagger = _terms_revision(), current_tagger()
    stale = MemoryEntry.objects.filter(terms_revision__lt=revision)
    total, done = stale.count(), 0
    while entries := list(stale[:BATCH]):
        rekeyed = [
            _keyed(entry, tagged, tagger, revision)
            for entry in entries
            if sentence_key(tagged := tagger.tag(entry.english)) != entry.key
        ]
        with transaction.atomic():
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
        chinese = without_remarks(tagged, unit.zh)
        has_error = _has_error(check_translation(tagged, chinese))
        hold = Hold.ERROR if has_error else _hold_of_import(tagged, chinese)
        entry = MemoryEntry(english=unit.en, chinese=chinese, hold=hold, author_name=unit.author)
        entries.append(_keyed(entry, tagged, tagger, revision))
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
    now = timezone.now()
    for start in range(0, len(entries), BATCH):
        batch = {(entry.text_key, entry.chinese): entry for entry in entries[start : start + BATCH]}
        stored = MemoryEntry.objects.current().filter(text_key__in=[key for key, _zh in batch])
        twins = [entry for entry in stored if (entry.text_key, entry.chinese) in batch]
        if approved:
            vouched = [twin.pk for twin in twins if twin.standing == Standing.UNREVIEWED]
            MemoryEntry.objects.filter(pk__in=vouched).update(standing=standing)
            again = [twin.pk for twin in twins if twin.sentence_id is None]
            MemoryEntry.objects.filter(pk__in=again).update(created_at=now)  # Taught last, it wins.
        for twin in twins:
            batch.pop((twin.text_key, twin.chinese), None)
        for entry in batch.values():
            entry.standing, entry.source, entry.author = standing, source, user
            entry.created_at = now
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
    audit.record(user, "memory.export", entries=len(units), summaries=summaries_of(entries))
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
    if not (count := _withdraw(twins, user, timezone.now())):
        raise ConflictError(_("This entry has been withdrawn already."))
    audit.record(user, "memory.withdraw", entry, entries=count)
    return count


def _withdraw(entries: MemoryEntries, user: User, now: datetime) -> int:
    count = entries.exclude(standing=Standing.REJECTED).update(
        standing=Standing.REJECTED, withdrawn_by=user, withdrawn_at=now
    )
    carrying.settle_entries(entries)
    forgetting.drop_outdated_models()
    return count


@transaction.atomic
def use_entry(*, entry: MemoryEntry, user: User) -> None:
    """Vouch for an entry that was withdrawn, or kept private."""
    _require_deciding(user)
    usable = MemoryEntry.objects.filter(pk=entry.pk, hold__in=["", Hold.PRIVATE])
    if not usable.update(hold="", is_shared=True, **_IN_USE):
        raise ConflictError(_("An entry with an open error or an identifier cannot be used."))
    carrying.settle_entries(usable)
    audit.record(user, "memory.use", entry)


@transaction.atomic
def withdraw_wording(*, wording: Wording, user: User) -> None:
    """The sentences that have it leave the memory too, or they would bring it back."""
    if not user.can(Permission.APPROVE_PATTERNS):
        _require_deciding(user)
    now, row = timezone.now(), Wording.objects.in_force().filter(pk=wording.pk)
    if not row.update(withdrawn_by=user, withdrawn_at=now, changed_at=now):
        raise ConflictError(_("This wording has been withdrawn already."))
    ids = [entry.pk for entry in carrying.entries_with(wording)]
    _withdraw(MemoryEntry.objects.filter(pk__in=ids), user, now)
    audit.record(user, "correction.withdraw", wording, entries=len(ids))


@transaction.atomic
def restore_wording(*, wording: Wording, user: User) -> None:
    if not user.can(Permission.APPROVE_PATTERNS):
        _require_deciding(user)
    if wording.withdrawn_at:
        withdrawn = MemoryEntry.objects.filter(withdrawn_at=wording.withdrawn_at)
        entries = MemoryEntry.objects.filter(pk__in=list(withdrawn.values_list("pk", flat=True)))
        entries.update(**_IN_USE)
        Wording.objects.filter(pk=wording.pk).update(
            withdrawn_by=None, withdrawn_at=None, changed_at=timezone.now()
        )
        audit.record(user, "correction.restore", wording)
        carrying.settle_entries(entries)
        carrying.settle({wording.phrase})
