"""Finding what was corrected, and carrying over what was corrected alike for two patients."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from datetime import datetime
from typing import NamedTuple

from django.db import transaction
from django.db.models import Count, F, QuerySet
from django.utils import timezone

from language.slots import TaggedSentence
from language.standing import Standing
from language.tagger import Tagger
from patterns.selectors import current_patterns
from patterns.store import batched
from patterns.word_senses import has_content
from summaries.identifiers import Record, patient_numbers
from terminology.selectors import current_tagger
from translation.catalogue.live import builtin_engine
from translation.learning.company import company_needed, company_of
from translation.learning.corrections import find_fixes, stored_pieces
from translation.learning.fixes import Fix, Kind, phrases_in
from translation.learning.memory import current_wordings
from translation.learning.models import (
    PATIENTS_TO_SHARE,
    Correction,
    MemoryEntries,
    MemoryEntry,
    OwnWord,
    Wording,
)
from translation.learning.own_words import GRAMMAR
from translation.learning.rewording import Found, Wordings
from translation.learning.selectors import PATIENT_FIELDS
from translation.learning.services import sharing
from translation.pieces import Piece
from translation.pipeline.drafter import Drafter

_BATCH = 200
_EARLIER_SENTENCES = 20
_AGREEMENT, _CLOSE_AGREEMENT = 0.6, 0.75
_FIX_FIELDS = Fix._fields
_SETTLED = ("before", "replaces", "beside", "count", "patients", "corrected_at", "changed_at")


class _Support(NamedTuple):
    correction: Correction
    made_at: datetime
    patient: Record


def find_corrections(
    progress: Callable[[int, int], None] = lambda done, total: None, *, imported: bool = False
) -> None:
    """Compare each new entry with its draft. An imported one is compared with today's draft."""
    waiting = _corrected().filter(is_studied=False, sentence__isnull=imported)
    total, done = waiting.count(), 0
    while entries := list(waiting.select_related("sentence__machine").order_by("pk")[:_BATCH]):
        tagger = current_tagger()
        studied = [_study(entry, tagger) for entry in entries]
        MemoryEntry.objects.bulk_update(entries, ["draft"])
        fixes = {fix.key: fix for _, _, own in studied for fix in own}
        rows = [_row(entry, fix) for entry, _, own in studied for fix in own]
        for entry, tagged, _ in studied:
            rows += _made_again(entry, tagged, _known_fixes(tagged))
        for fix in fixes.values():
            for entry in _sentences_with(fix, _corrected()).exclude(corrections__key=fix.key)[
                :_EARLIER_SENTENCES
            ]:
                rows += _made_again(entry, tagger.tag(entry.english), [fix])
        with transaction.atomic():
            ids = {row.entry_id for row in rows}
            still = set(_corrected().filter(pk__in=ids).values_list("pk", flat=True))
            rows = [row for row in rows if row.entry_id in still]
            Correction.objects.bulk_create(rows, ignore_conflicts=True)
            MemoryEntry.objects.filter(pk__in=[e.pk for e in entries]).update(is_studied=True)
            carried = (each for _, tagged, _ in studied for each in current_wordings().find(tagged))
            settle({row.phrase for row in rows} | {each.wording.phrase for each in carried})
        done += len(entries)
        progress(done, total)


def _corrected() -> MemoryEntries:
    return MemoryEntry.objects.learnable().filter(is_correction=True, standing=Standing.APPROVED)


def _study(entry: MemoryEntry, tagger: Tagger) -> tuple[MemoryEntry, TaggedSentence, list[Fix]]:
    pieces: Sequence[Piece] = ()
    if entry.sentence is None:
        drafter = Drafter(tagger, builtin_engine(), current_patterns())
        [drafted] = drafter.draft([entry.english], alone=True)
        entry.draft, pieces = drafted.target, drafted.translation.pieces
    elif (machine := entry.sentence.machine) and machine.source == entry.english:
        pieces = stored_pieces(machine.pieces)
    tagged = tagger.tag(entry.english)
    return entry, tagged, find_fixes(tagged, pieces, entry.chinese, tagger) if pieces else []


def _row(entry: MemoryEntry, fix: Fix) -> Correction:
    return Correction(entry=entry, key=fix.key, phrase=fix.phrase, **fix._asdict())


def _known_fixes(tagged: TaggedSentence) -> list[Fix]:
    rows = (Correction.objects.filter(phrase__in=batch) for batch in batched(phrases_in(tagged)))
    return [Fix(*row) for found in rows for row in found.values_list(*_FIX_FIELDS).distinct()]


def _sentences_with(fix: Fix, entries: MemoryEntries) -> MemoryEntries:
    """Those that may have the phrase and its new wording, newest first."""
    word, wording = fix.telling_words
    return entries.filter(english__icontains=word, chinese__contains=wording).order_by("-pk")


def _made_again(
    entry: MemoryEntry, tagged: TaggedSentence, fixes: Iterable[Fix]
) -> Iterator[Correction]:
    """The fixes that this sentence had too, however its own draft was cut into pieces."""
    for fix in fixes:
        for found in Wordings([fix.carried()]).find(tagged)[:1] if entry.draft else ():
            if _uses(found, entry.chinese) > _uses(found, entry.draft):
                yield _row(entry, fix)


def _uses(found: Found, chinese: str) -> int:
    """Of the new wording, where it is no part of an old one: 經常因 has no 常因."""
    new = found.forced.text
    for old in found.replaces:
        chinese = chinese if old in new else chinese.replace(old, " ")
    return chinese.count(new)


def entries_with(wording: Wording) -> list[MemoryEntry]:
    """The sentences that taught this wording, and those that were drafted with it since."""
    fix, tagger = Fix(*(getattr(wording, name) for name in _FIX_FIELDS)), current_tagger()
    learnable = MemoryEntry.objects.learnable()
    taught = list(learnable.filter(corrections__key=wording.key))
    since = _sentences_with(fix, learnable).filter(created_at__gte=wording.created_at)
    book = Wordings([fix.carried()])
    return taught + [entry for entry in since if book.find(tagger.tag(entry.english))]


def settle_entries(entries: QuerySet[MemoryEntry]) -> None:
    """After these entries were withdrawn or put back to use."""
    settle(
        set(Correction.objects.filter(entry__in=entries).values_list("phrase", flat=True)),
        set(OwnWord.objects.filter(entry__in=entries).values_list("text", flat=True)),
    )


def settle(phrases: Collection[str], words: Collection[str] = ()) -> None:
    """Bring the wordings of these phrases up to date, then what stays private."""
    touched = set(words)
    for batch in batched(phrases):
        by_phrase = _supports(batch)
        wanted = [wording for group in by_phrase.values() for wording in _wordings(group)]
        present = Wording.objects.filter(phrase__in=batch)
        keys = {*present.values_list("key", flat=True), *(wording.key for wording in wanted)}
        rows = OwnWord.objects.filter(entry__corrections__key__in=keys)
        touched.update(rows.values_list("text", flat=True))
        lapsed = present.exclude(key__in=[wording.key for wording in wanted])
        made = Correction.objects.filter(phrase__in=batch).values("key")
        lapsed.exclude(withdrawn_at__isnull=False, key__in=made).delete()
        lapsed.update(replaces=[])
        Wording.objects.bulk_create(
            wanted,
            update_conflicts=True,
            unique_fields=["key"],
            update_fields=_SETTLED,
        )
    sharing.settle(touched)


def _supports(phrases: Collection[str]) -> dict[str, list[_Support]]:
    patient = {f"patient_{at}": F(f"entry__{name}") for at, name in enumerate(PATIENT_FIELDS)}
    rows = Correction.objects.filter(phrase__in=phrases, entry__in=_corrected())
    by_phrase = defaultdict(list)
    for row in rows.annotate(made_at=F("entry__created_at"), **patient).order_by("made_at", "pk"):
        summary_id, key, name = (getattr(row, field) for field in patient)
        # An imported pair counts as a patient of its own.
        record = Record(summary_id or -row.entry_id, key or "", name or "")
        by_phrase[row.phrase].append(_Support(row, row.made_at, record))
    return by_phrase


def _wordings(supports: Sequence[_Support]) -> Iterator[Wording]:
    """The wordings of one phrase. One lapses once two later patients agree on another."""
    by_key = defaultdict(list)
    for support in supports:
        by_key[support.correction.key].append(support)
    for key, own in by_key.items():
        released = [each for each in own if each.patient.summary_id > 0]
        last = own[-1].correction
        is_replaced = any(
            _patients(_released_after(own[-1].made_at, others)) >= PATIENTS_TO_SHARE
            for others in by_key.values()
            if last.after not in others[0].correction.after  # Adding to it does not undo it.
        )
        fix = Fix(*(getattr(last, name) for name in _FIX_FIELDS))
        if _patients(own) < PATIENTS_TO_SHARE or is_replaced:
            continue
        since = released[0].made_at if _patients(released) >= PATIENTS_TO_SHARE else None
        beside = _company_needed(fix, [each.correction.entry_id for each in own[-_BATCH:]])
        if beside is None or not _is_agreed(fix, beside, since):
            continue
        old = {
            text for each in supports for text in (each.correction.before, each.correction.after)
        }
        old |= {bare for text in old if len(bare := text.strip("有的了")) > 1}
        yield Wording(
            key=key,
            phrase=last.phrase,
            replaces=sorted(old - {last.after}),
            beside=beside,
            count=len(own),
            patients=_patients(own),
            corrected_at=released[-1].made_at if released else None,
            changed_at=timezone.now(),
            **fix._asdict(),
        )


def _released_after(time: datetime, supports: Iterable[_Support]) -> list[_Support]:
    return [each for each in supports if each.made_at > time and each.patient.summary_id > 0]


def _patients(supports: Iterable[_Support]) -> int:
    return len(set(patient_numbers(each.patient for each in supports).values()))


def _company_needed(fix: Fix, entry_ids: Sequence[int]) -> list[str] | None:
    if fix.kind == Kind.TERM:  # A term has one meaning, wherever it stands.
        return []
    if partners := _partners(fix, entry_ids):
        return partners
    book, tagger = Wordings([fix.carried()]), current_tagger()
    sentences = MemoryEntry.objects.filter(pk__in=entry_ids).values_list("english", flat=True)
    seen = [
        company_of(tagged, found.match.start, found.match.end)
        for tagged in map(tagger.tag, sentences)
        for found in book.find(tagged)[:1]
    ]
    return company_needed(fix.phrase, fix.before, fix.after, seen, tagger)


def _partners(fix: Fix, entry_ids: Sequence[int]) -> list[str]:
    """The words that it was changed with each time: 清潔乾爽 says nothing of a dry mouth."""
    wider = Correction.objects.filter(
        entry__in=entry_ids, phrase__contains=fix.phrase, entry__draft__contains=F("before")
    )
    for other in wider.values("phrase", "before", "after").annotate(times=Count("entry")):
        words = set(other["phrase"].split()) - set(fix.phrase.split())
        changed = set(other["before"].replace(fix.before, fix.after)) ^ set(other["after"])
        is_joint = "and" in words or not GRAMMAR.issuperset(changed)
        partners = sorted(filter(has_content, words))
        if other["times"] == len(entry_ids) and is_joint and partners:
            return partners
    return []


def _is_agreed(fix: Fix, beside: Sequence[str], since: datetime | None) -> bool:
    """Two long edits often agree by chance. Most edited sentences with the phrase must have it.

    Those from before its first correction have no say, unless it comes from imports alone.
    """
    book, tagger = Wordings([fix.carried(beside)]), current_tagger()
    entries = _corrected().filter(english__icontains=fix.telling_words[0]).order_by("-pk")
    entries = entries.filter(created_at__gte=since) if since else entries
    agree = [
        bool(_uses(found, chinese))
        for english, chinese in entries.values_list("english", "chinese")[:_BATCH]
        for found in book.find(tagger.tag(english))[:1]
    ]
    only_adds = fix.before in fix.after
    share = _AGREEMENT if since and not only_adds else _CLOSE_AGREEMENT
    return bool(agree) and sum(agree) >= share * len(agree)
