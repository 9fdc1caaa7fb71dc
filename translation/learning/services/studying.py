"""Scoring the work that each release took, and proposing the corrections that recur."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import timedelta
from itertools import islice

from django.db import transaction
from django.db.models import Exists, OuterRef
from django.utils import timezone

from core.errors import InputError
from language.flags import Severity
from patterns.models import BilingualPattern
from patterns.services import propose_pattern
from terminology.services import propose_term
from translation.drafts.models import Release
from translation.drafts.selectors import ReleasedPair, released_pairs
from translation.learning import selectors
from translation.learning.corrections import stored_pieces
from translation.learning.fixes import Kind
from translation.learning.models import PatternUse, ReleaseScore, Wording
from translation.pieces import Origin
from translation.pipeline.scoring import edit_rate

EVIDENCE = 5
_MOST_PROPOSALS = 500
_TOKEN = re.compile(r"[A-Za-z0-9.]+|\S")
_COVERING = frozenset(Origin) - {Origin.ENGINE, Origin.UNKNOWN}


def propose_recurring() -> int:
    """Put what was corrected alike for several patients before the doctors."""
    proposed = 0
    wordings = list(selectors.recurring_corrections().filter(beside=[])[:_MOST_PROPOSALS])
    for wording in (each for each in wordings if not _follows_from_another(each, wordings)):
        # The queues have their own limits on length and form; what they refuse is not proposed.
        with suppress(InputError):
            _propose(wording)
            proposed += 1
    return proposed


def _follows_from_another(wording: Wording, others: Sequence[Wording]) -> bool:
    """Of two phrases, one inside the other, a doctor need see only one."""
    return any(
        (_is_inside(other, wording) and wording.count < other.count)
        or (_is_inside(wording, other) and wording.count <= other.count)
        for other in others
    )


def _is_inside(part: Wording, whole: Wording) -> bool:
    is_part = part.phrase != whole.phrase and f" {part.phrase} " in f" {whole.phrase} "
    return is_part and part.kind == whole.kind and part.after in whole.after


def _propose(correction: Wording) -> None:
    count, patients = correction.count, correction.patients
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
        scores = [_score(pairs) for pairs in groups.values()]
        with transaction.atomic():
            still = set(Release.objects.filter(pk__in=chosen).values_list("pk", flat=True))
            pairs = [
                pair for group in groups.values() for pair in group if pair.release_id in still
            ]
            PatternUse.objects.bulk_create(_pattern_uses(pairs), ignore_conflicts=True)
            scores = [score for score in scores if score.release_id in still]
            ReleaseScore.objects.bulk_create(scores, ignore_conflicts=True)


def _pattern_uses(pairs: Sequence[ReleasedPair]) -> Iterator[PatternUse]:
    used = {
        (pair.id, piece["entry_id"], pair.draft == pair.zh)
        for pair in pairs
        for piece in pair.pieces
        if piece["origin"] == Origin.PATTERN and piece["entry_id"]
    }
    stored = BilingualPattern.objects.in_bulk({pattern_id for _, pattern_id, _ in used})
    for sentence_id, pattern_id, unchanged in used:
        if pattern_id in stored:
            yield PatternUse(sentence_id=sentence_id, pattern_id=pattern_id, unchanged=unchanged)


def _score(pairs: Sequence[ReleasedPair]) -> ReleaseScore:
    day = timezone.localdate(pairs[0].released_at)
    rate = edit_rate([pair.draft for pair in pairs], [pair.zh for pair in pairs])
    tokens = sum(len(_TOKEN.findall(pair.zh)) for pair in pairs)
    pieces = [piece for pair in pairs for piece in stored_pieces(pair.pieces)]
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
        unflagged_edited=sum(not pair.draft_flags and pair.draft != pair.zh for pair in pairs),
        edits=round(rate * tokens / 100),
        tokens=tokens,
        editing_ms=sum(pair.editing_ms for pair in pairs),
        characters=sum(len(piece.text) for piece in pieces),
        covered=sum(len(piece.text) for piece in pieces if piece.origin in _COVERING),
    )
