"""Finding what was corrected, scoring the work it took, and proposing what recurs."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from datetime import timedelta
from itertools import islice

from django.db import transaction
from django.db.models import Exists, OuterRef
from django.utils import timezone

from core.errors import InputError
from language.flags import Severity
from language.standing import Standing
from patterns.selectors import current_patterns
from patterns.services import propose_pattern
from terminology.selectors import current_tagger
from terminology.services import propose_term
from translation.catalogue.live import builtin_engine
from translation.drafts.models import Release
from translation.drafts.selectors import ReleasedPair, released_pairs
from translation.learning import selectors
from translation.learning.corrections import Kind, find_fixes
from translation.learning.models import Correction, MemoryEntry, ReleaseScore
from translation.learning.template import digest
from translation.pieces import Origin, Piece
from translation.pipeline.drafter import Drafter
from translation.pipeline.scoring import edit_rate

PATIENTS_TO_PROPOSE = 2
EVIDENCE = 5
_BATCH = 200
_MOST_PROPOSALS = 500
_TOKEN = re.compile(r"[A-Za-z0-9.]+|\S")
_COVERING = (Origin.MEMORY, Origin.PATTERN, Origin.TERM)


def find_corrections(progress: Callable[[int, int], None] = lambda done, total: None) -> None:
    """Compare each new entry with its draft. An imported one is compared with today's draft."""
    waiting = MemoryEntry.objects.in_use().filter(
        is_studied=False, is_correction=True, standing=Standing.APPROVED
    )
    total, done = waiting.count(), 0
    while entries := list(waiting.select_related("sentence").order_by("pk")[:_BATCH]):
        corrections = list(_corrections(entries))
        with transaction.atomic():
            ours = MemoryEntry.objects.filter(pk__in=[e.pk for e in entries], is_studied=False)
            claimed = set(ours.select_for_update().values_list("pk", flat=True))
            ours.update(is_studied=True)
            Correction.objects.bulk_create(c for c in corrections if c.entry_id in claimed)
        done += len(entries)
        progress(done, total)


def _corrections(entries: Sequence[MemoryEntry]) -> Iterator[Correction]:
    tagger = current_tagger()
    release_ids = list({entry.sentence.release_id for entry in entries if entry.sentence})
    released = {pair.id: pair for pair in released_pairs(release_ids=release_ids)}
    for entry in entries:
        if pair := released.get(entry.sentence_id or 0):
            pieces = _pieces(pair)
            patient = "\0".join(pair.identifiers) or f"summary {pair.summary_id}"
        else:
            drafter = Drafter(tagger, builtin_engine(), current_patterns())
            pieces = drafter.draft([entry.english], alone=True)[0].translation.pieces
            patient = f"entry {entry.pk}"
        for fix in find_fixes(tagger.tag(entry.english), pieces, entry.chinese, tagger):
            outcome = digest(f"{fix.kind}\0{fix.english.lower()}\0{fix.after}")
            yield Correction(entry=entry, key=outcome, patient=digest(patient), **fix._asdict())


def _pieces(pair: ReleasedPair) -> tuple[Piece, ...]:
    return tuple(
        Piece(piece["text"], Origin(piece["origin"]), tuple(piece["source_span"] or ()) or None)
        for piece in pair.pieces
    )


def propose_recurring() -> int:
    """Put what was corrected alike for several patients before the doctors."""
    recurring = list(selectors.recurring_corrections(PATIENTS_TO_PROPOSE)[:_MOST_PROPOSALS])
    latest = Correction.objects.in_bulk([row["latest"] for row in recurring])
    proposed = 0
    for row in recurring:
        # The queues have their own limits on length and form; what they refuse is not proposed.
        with suppress(InputError):
            _propose(latest[row["latest"]], row["count"], row["patients"])
            proposed += 1
    return proposed


def _propose(correction: Correction, count: int, patients: int) -> None:
    if correction.kind == Kind.TERM:
        propose_term(
            english=correction.english,
            slot_class=correction.slot_class,
            chinese=correction.after,
            user=None,
            note=f"{correction.before} → {correction.after}: {count} 次修改 / corrections, "
            f"{patients} 位病人 / patients",
        )
        return
    alike = selectors.corrections_in_force().filter(key=correction.key).order_by("-pk")
    propose_pattern(
        english=correction.english,
        chinese=correction.after,
        learned=True,
        evidence=list(alike.values_list("entry__english", "entry__chinese")[:EVIDENCE]),
        count=count,
    )


def score_releases() -> None:
    scored = Exists(ReleaseScore.objects.filter(release=OuterRef("pk")))
    waiting = Release.objects.filter(~scored, withdrawn_at=None)
    release_ids = iter(list(waiting.values_list("pk", flat=True)))
    while chosen := list(islice(release_ids, 20)):
        groups = defaultdict(list)
        for pair in released_pairs(release_ids=chosen):
            if pair.draft:
                groups[pair.release_id, pair.engine].append(pair)
        ReleaseScore.objects.bulk_create(map(_score, groups.values()), ignore_conflicts=True)


def _score(pairs: Sequence[ReleasedPair]) -> ReleaseScore:
    day = timezone.localdate(pairs[0].released_at)
    rate = edit_rate([pair.draft for pair in pairs], [pair.zh for pair in pairs])
    tokens = sum(len(_TOKEN.findall(pair.zh)) for pair in pairs)
    pieces = [piece for pair in pairs for piece in _pieces(pair)]
    return ReleaseScore(
        release_id=pairs[0].release_id,
        engine=pairs[0].engine,
        week=day - timedelta(days=day.weekday()),
        sentences=len(pairs),
        unchanged=sum(pair.draft == pair.zh for pair in pairs),
        flagged=sum(bool(pair.draft_flags) for pair in pairs),
        with_errors=sum(
            any(flag.severity is Severity.ERROR for flag in pair.draft_flags) for pair in pairs
        ),
        edits=round(rate * tokens / 100),
        tokens=tokens,
        editing_ms=sum(pair.editing_ms for pair in pairs),
        characters=sum(len(piece.text) for piece in pieces),
        covered=sum(len(piece.text) for piece in pieces if piece.origin in _COVERING),
    )
