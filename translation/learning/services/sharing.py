"""Which sentences stay with their patient, and how one comes to be shared."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from typing import NamedTuple

from django.db import transaction

from core import audit
from core.models import User
from core.roles import Permission
from language.slots import TaggedSentence
from patterns.privacy import identifies
from patterns.selectors import current_patterns
from patterns.store import batched
from summaries.identifiers import Record, patient_numbers
from translation.drafts import findings
from translation.drafts.models import Draft, Release
from translation.drafts.selectors import segments_of
from translation.drafts.services.changes import request_learning
from translation.learning.additions import without_remarks
from translation.learning.memory import current_wordings
from translation.learning.models import (
    LEARNED_KINDS,
    PATIENTS_TO_SHARE,
    Correction,
    Hold,
    MemoryEntry,
    OwnWord,
    SharedSentence,
    Wording,
)
from translation.learning.own_words import own_chinese, own_english
from translation.learning.selectors import PATIENT_FIELDS


class Private(NamedTuple):
    segment_id: int
    position: int
    english: str
    chinese: str
    wordings: tuple[str, ...]
    may_share: bool  # False if it names or identifies somebody.


def own_words(tagged: TaggedSentence, chinese: str, draft: str) -> list[str]:
    if chinese == draft:
        return own_english(tagged)
    matches = current_patterns().matches_in(tagged)
    approved = [part for match in matches for part in match.parts if isinstance(part, str)]
    approved += [found.forced.text for found in current_wordings().find(tagged)]
    return list(dict.fromkeys(own_chinese(tagged, chinese, draft, approved) + own_english(tagged)))


def private_corrections(draft: Draft) -> list[Private]:
    """The corrections that would stay with this patient, were the summary released now."""
    summary = draft.summary
    known = [summary.patient_name, summary.chart_number]
    patient = Record(summary.pk, summary.patient_key, summary.patient_name)
    edited = [
        segment
        for segment in segments_of(draft).filter(withheld=False, is_heading=False)
        if segment.kind in LEARNED_KINDS
        and segment.editor_id
        and segment.target != (segment.machine.target if segment.machine else "")
    ]
    listed = []
    for segment, tagged in zip(edited, findings.tag_segments(edited), strict=True):
        drafted = segment.machine.target if segment.machine else ""
        chinese = without_remarks(tagged, segment.target, drafted, known)
        words = own_words(tagged, chinese, drafted)
        seen = _patients_of(words)
        words = [word for word in words if not _are_several([patient, *seen[word]])]
        names = identifies(segment.source, known) or identifies(chinese, known)
        if words or names:
            listed.append(
                Private(
                    segment.pk, segment.position, segment.source, chinese, tuple(words), not names
                )
            )
    return listed


@transaction.atomic
def share_corrections(*, release: Release, segment_ids: Iterable[int], user: User) -> int:
    """The clinician vouches that these sentences say nothing of this one patient."""
    user.require(Permission.RELEASE_SUMMARIES)
    sentences = list(release.sentences.filter(segment__in=list(segment_ids), withheld=False))
    if sentences:
        rows = [SharedSentence(sentence=sentence, user=user) for sentence in sentences]
        SharedSentence.objects.bulk_create(rows, ignore_conflicts=True)
        honour_sharing()
        audit.record(user, "memory.share", release.draft.summary, sentences=len(sentences))
        request_learning()  # Its entries may be on their way in as this is written.
    return len(sentences)


def honour_sharing() -> None:
    chosen = MemoryEntry.objects.filter(sentence__in=SharedSentence.objects.values("sentence"))
    chosen.filter(hold=Hold.PRIVATE).update(hold="", is_shared=True)


def settle(words: Collection[str]) -> None:
    """Count the patients of these words again, and hold or free the entries that have them."""
    for batch in batched(words):
        seen = _patients_of(batch)
        common = [word for word in batch if _are_several(seen[word])]
        rows = OwnWord.objects.filter(text__in=batch)
        rows.update(is_common=False)
        rows.filter(text__in=common).update(is_common=True)
        # A word is cut out of each sentence anew, but a carried wording has two patients too.
        carried = Correction.objects.filter(
            key__in=Wording.objects.in_force().values("key"), entry__own_words__text__in=batch
        )
        found = carried.values_list(
            "entry__own_words", "entry__own_words__text", "english", "after"
        )
        inside = [pk for pk, word, english, after in found if word in f"{english.lower()} {after}"]
        rows.filter(pk__in=inside).update(is_common=True)

        entries = MemoryEntry.objects.filter(pk__in=rows.values("entry"), is_shared=False)
        private = OwnWord.objects.filter(is_common=False).values("entry")
        entries.filter(hold="", pk__in=private).update(hold=Hold.PRIVATE)
        entries.filter(hold=Hold.PRIVATE).exclude(pk__in=private).update(hold="")


def _patients_of(words: Collection[str]) -> dict[str, list[Record]]:
    rows = OwnWord.objects.filter(
        text__in=words, was_written=True, entry__in=MemoryEntry.objects.learnable()
    )
    seen = defaultdict(list)
    for word, *record in rows.values_list(
        "text", *(f"entry__{f}" for f in PATIENT_FIELDS)
    ).distinct():
        seen[word].append(Record(*record))
    return seen


def _are_several(records: Iterable[Record]) -> bool:
    return len(set(patient_numbers(records).values())) >= PATIENTS_TO_SHARE
