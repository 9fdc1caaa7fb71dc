"""Drafting from the memory, and finding released sentences like a given one."""

from collections.abc import Sequence

from django.db.models import Count, Max
from rapidfuzz import fuzz, process

from core.caching import Latest
from language.flags import Severity
from language.slots import TaggedSentence
from language.standing import Standing
from language.tagger import Tagger
from summaries.identifiers import mask_identifiers
from translation.checks import check_translation
from translation.learning.models import MemoryEntry
from translation.learning.template import Template, sentence_key, text_key
from translation.pieces import Pair, Translation

CANDIDATES = 20
SIMILAR = 3
SEARCHED_FOR_SIMILAR = 50_000
_LEAST_SIMILARITY = 60

_searched: Latest[dict[int, str]] = Latest()


class StoredMemory:
    """Reads the database on each call, so a release or a withdrawal counts at once."""

    def __init__(self, tagger: Tagger) -> None:
        self._tagger = tagger

    def recall(self, tagged: TaggedSentence) -> Translation | None:
        """Approved beats unreviewed, and a correction beats a draft released as it was."""
        entries = MemoryEntry.objects.in_use().order_by("standing", "-is_correction", "-pk")
        found = {
            entry.pk: entry
            for lookup in ({"text_key": text_key(tagged.text)}, {"key": sentence_key(tagged)})
            for entry in entries.filter(**lookup)[:CANDIDATES]
        }
        ranked = []
        for entry in found.values():
            is_repeat = entry.text_key == text_key(tagged.text)
            template = Template.of(
                tagged if is_repeat else self._tagger.tag(entry.english), entry.chinese
            )
            if pieces := template.fill(tagged, entry.pk):
                approved = entry.standing == Standing.APPROVED
                rank = approved, entry.is_correction, template.own_wordings_for(tagged), entry.pk
                ranked.append((rank, Translation(pieces)))
        for _, translation in sorted(ranked, key=lambda candidate: candidate[0], reverse=True):
            flags = check_translation(tagged, translation.text)
            if not any(flag.severity is Severity.ERROR for flag in flags):
                return translation
        return None

    def similar(self, tagged: TaggedSentence) -> Sequence[Pair]:
        """The nearest released sentences, best first, with the other patients' dates masked."""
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
        entries = MemoryEntry.objects.in_use().in_bulk(ids)
        shapes: dict[str, MemoryEntry] = {}
        for entry in (entries[entry_id] for entry_id in ids if entry_id in entries):
            shapes.setdefault(entry.shape, entry)
        return [
            Pair(mask_identifiers(entry.english), mask_identifiers(entry.chinese))
            for entry in list(shapes.values())[:SIMILAR]
        ]


def _sentences_to_search() -> dict[int, str]:
    newest = MemoryEntry.objects.order_by("-pk")[:SEARCHED_FOR_SIMILAR]
    return {pk: english.lower() for pk, english in newest.values_list("pk", "english")}
