"""Drafting from the memory, and finding released sentences like a given one."""

from collections.abc import Iterable, Sequence
from datetime import datetime

from django.db.models import Count, Max
from rapidfuzz import fuzz, process

from core.caching import Latest
from language.slots import TaggedSentence
from language.standing import Standing
from language.tagger import Tagger
from patterns.common_words import character_pairs
from patterns.models import BilingualPattern
from patterns.selectors import book_version
from summaries.identifiers import mask_identifiers
from translation.engines.base import Engine, Request
from translation.learning.models import Hold, MemoryEntry, Wording
from translation.learning.rewording import Carried, Found, Wordings, apart, reword
from translation.learning.template import Template, sentence_key, text_key, with_todays_terms
from translation.pieces import Pair, Translation
from translation.pipeline.forcing import error_count

CANDIDATES = 20
SIMILAR = 3
SEARCHED_FOR_SIMILAR = 50_000
_LEAST_SIMILARITY = 60

_searched: Latest[dict[int, str]] = Latest()
_wordings: Latest[Wordings] = Latest()


class StoredMemory:
    """Reads the database on each call, so a release or a withdrawal counts at once."""

    def __init__(self, tagger: Tagger) -> None:
        self._tagger = tagger

    def recall(self, tagged: TaggedSentence) -> Translation | None:
        """Approved beats unreviewed, a correction beats a draft that was kept, then the newest."""
        entries = MemoryEntry.objects.current().exclude(standing=Standing.REJECTED)
        entries = entries.filter(hold__in=["", Hold.PRIVATE]).order_by(
            "standing", "hold", "-is_correction", "-pk"
        )
        found = {
            entry.pk: entry
            for lookup in ({"text_key": text_key(tagged.text)}, {"key": sentence_key(tagged)})
            for entry in entries.filter(**lookup)[:CANDIDATES]
        }
        private = [entry for entry in found.values() if entry.hold]
        usable = [entry for entry in found.values() if not entry.hold]
        wordings = apart(current_wordings().find(tagged)) if usable else []
        for entry in sorted(usable, key=lambda entry: _rank(entry, tagged), reverse=True):
            if any(_undoes(newer, entry) for newer in private):
                continue
            translation = self._filled(entry, tagged, wordings)
            if translation and not error_count(tagged, translation.text):
                return translation
        return None

    def _filled(
        self, entry: MemoryEntry, tagged: TaggedSentence, wordings: Iterable[Found]
    ) -> Translation | None:
        is_repeat = entry.text_key == text_key(tagged.text)
        own = tagged if is_repeat else self._tagger.tag(entry.english)
        chinese = with_todays_terms(entry.chinese, entry.terms, own, self._tagger.lexicon)
        pieces = chinese and Template.of(own, chinese).fill(tagged, entry.pk)
        if not pieces:
            return None
        # A term that only fills a slot of the entry is none of the entry's say.
        has_say = {(each.wording.phrase, each.match.start) for each in current_wordings().find(own)}
        newer = [
            each
            for each in wordings
            if (each.wording.phrase, each.match.start) not in has_say
            or _overrules(each.wording, entry)
        ]
        translation, missed = reword(tagged, Translation(pieces), newer)
        return None if missed else translation

    def reword(
        self, request: Request, translation: Translation, engine: Engine | None = None
    ) -> Translation:
        """With the wordings that clinicians corrected alike for several patients."""
        return current_wordings().apply(request, translation, engine)

    def similar(self, tagged: TaggedSentence) -> Sequence[Pair]:
        """The nearest released sentences, best first, with the other patients' dates masked."""
        return [pair for pair, _summary_id in self.similar_with_sources(tagged)]

    def similar_with_sources(self, tagged: TaggedSentence) -> list[tuple[Pair, int | None]]:
        """Each with the id of its summary, unless it was imported."""
        added = MemoryEntry.objects.aggregate(last=Max("pk"), count=Count("pk"))
        sentences = _searched.get((added["last"], added["count"]), _sentences_to_search)
        nearest = process.extract(
            tagged.text.lower(),
            sentences,
            scorer=fuzz.ratio,
            score_cutoff=_LEAST_SIMILARITY,
            limit=CANDIDATES,
        )
        ids = [entry_id for _, _, entry_id in nearest]
        entries = (
            MemoryEntry.objects.in_use().select_related("sentence__release__draft").in_bulk(ids)
        )
        shapes: dict[str, MemoryEntry] = {}
        for entry in (entries[entry_id] for entry_id in ids if entry_id in entries):
            shapes.setdefault(entry.shape, entry)
        return [
            (
                Pair(mask_identifiers(entry.english), mask_identifiers(entry.chinese)),
                entry.sentence.release.draft.summary_id if entry.sentence else None,
            )
            for entry in list(shapes.values())[:SIMILAR]
        ]


def _rank(entry: MemoryEntry, tagged: TaggedSentence) -> tuple[bool, bool, datetime, bool, int]:
    """The pairs of a file are equally new, so among them the very same English comes first."""
    is_taught = entry.sentence_id is None and entry.text_key == text_key(tagged.text)
    is_approved = entry.standing == Standing.APPROVED
    return is_approved, entry.is_correction, entry.created_at, is_taught, entry.pk


def _undoes(newer: MemoryEntry, older: MemoryEntry) -> bool:
    """Whether a later correction took out what the earlier one had put in."""
    put_in = character_pairs([older.chinese]) - character_pairs([older.draft])
    taken_out = character_pairs([newer.draft]) - character_pairs([newer.chinese])
    return newer.pk > older.pk and older.is_correction and not put_in.isdisjoint(taken_out)


def _overrules(wording: Carried, entry: MemoryEntry) -> bool:
    is_newer = wording.corrected_at is not None and wording.corrected_at > entry.created_at
    return is_newer or not entry.is_correction


def current_wordings() -> Wordings:
    """Two small queries while nothing has changed."""
    state = Wording.objects.aggregate(last=Max("changed_at"), count=Count("pk"))
    return _wordings.get((state["last"], state["count"], book_version()), _load_wordings)


def _load_wordings() -> Wordings:
    rows = Wording.objects.in_force().from_releases().order_by("corrected_at", "pk")
    approved = BilingualPattern.objects.filter(
        standing=Standing.APPROVED, key__in=rows.values("phrase")
    )
    decided = dict(approved.values_list("key", "changed_at"))
    return Wordings(
        Carried(
            row.pk, row.phrase, row.after, tuple(row.replaces), row.corrected_at, tuple(row.beside)
        )
        for row in rows
        if row.phrase not in decided
        or (row.corrected_at and row.corrected_at > decided[row.phrase])
    )


def _sentences_to_search() -> dict[int, str]:
    newest = MemoryEntry.objects.order_by("-pk")[:SEARCHED_FOR_SIMILAR]
    return {pk: english.lower() for pk, english in newest.values_list("pk", "english")}
