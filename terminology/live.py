"""The tagger over the database's terms, kept current in each process."""

import threading
import uuid

from django.db.models import F, QuerySet

from core.caching import on_clear
from language.entries import PROPOSAL_SOURCE, Entry
from language.lexicon import Lexicon
from language.slots import SlotClass
from language.standing import Standing
from language.tagger import Tagger
from terminology.models import LexiconState, Term

MAX_CHANGES_TO_CATCH_UP = 1000

_CLASSES = {slot_class.value: slot_class for slot_class in SlotClass}
_STANDINGS = {standing.value: standing for standing in Standing}


def next_revision(*, in_bulk: bool = False) -> int:
    """Call it first in a transaction that changes terms: the lock puts writers in order."""
    LexiconState.objects.get_or_create(pk=1)
    state = LexiconState.objects.filter(pk=1)
    rebuild = {"rebuild_revision": F("revision") + 1} if in_bulk else {}
    state.update(revision=F("revision") + 1, stamp=uuid.uuid4().hex, **rebuild)
    return state.get().revision


def terms_in_use() -> QuerySet[Term]:
    """A proposal is not used until it is approved."""
    return Term.objects.exclude(standing=Standing.REJECTED).exclude(
        standing=Standing.SUBMITTED, source=PROPOSAL_SOURCE
    )


def _entries(terms: QuerySet[Term]) -> list[Entry]:
    fields = (
        "english",
        "slot_class",
        "chinese",
        "standing",
        "source",
        "pk",
        "ambiguous",
        "priority",
    )
    return [
        Entry(english, _CLASSES[slot_class], chinese, _STANDINGS[standing], *rest)
        for english, slot_class, chinese, standing, *rest in terms.values_list(*fields).iterator()
    ]


class _LiveTagger:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self.clear()

    def clear(self) -> None:
        self._tagger = Tagger(Lexicon())
        self._by_id: dict[int | None, Entry] = {}
        self._revision, self._stamp = 0, ""

    def get(self) -> Tagger:
        with self._lock:
            states = LexiconState.objects.values_list("revision", "rebuild_revision", "stamp")
            revision, rebuild_revision, stamp = next(iter(states), (0, 0, ""))
            if stamp != self._stamp:
                if rebuild_revision <= self._revision < revision and self._revision:
                    self._catch_up()
                else:
                    self._rebuild()
                self._revision, self._stamp = revision, stamp
            return self._tagger

    def _rebuild(self) -> None:
        entries = _entries(terms_in_use())
        self._by_id = {entry.term_id: entry for entry in entries}
        self._tagger = Tagger(Lexicon(entries))

    def _catch_up(self) -> None:
        lexicon = self._tagger.lexicon
        changed = Term.objects.filter(revision__gt=self._revision)
        changed_ids = list(changed.values_list("pk", flat=True))
        entries = _entries(terms_in_use().filter(pk__in=changed_ids))
        for term_id in changed_ids:
            if old := self._by_id.pop(term_id, None):
                lexicon.discard(old)
        for entry in entries:
            self._by_id[entry.term_id] = entry
            lexicon.add(entry)
        self._tagger = Tagger(lexicon)  # A new object, for callers that cache by the tagger.


_live = _LiveTagger()
on_clear(_live.clear)


def current_tagger() -> Tagger:
    """Costs one small query, so call it for each sentence. The same object until terms change."""
    return _live.get()
