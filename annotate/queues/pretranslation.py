"""Drafts for the waiting patterns, by one of our engines or by Google."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from django.db.models import QuerySet

from annotate.queues.examples import example
from annotate.queues.filling import ENGINE_JOB
from annotate.queues.models import GOOGLE, PROPOSAL, UNREVIEWED, WAITING, QueueItem
from core import audit, jobs
from core.models import Job, User
from core.roles import Permission
from language.slots import TaggedSentence
from language.taiwan_wording import to_taiwan
from patterns import notation
from patterns.notation import NotationError, Part
from translation.catalogue.engines.registry import require_set_up
from translation.pieces import Translation
from translation.pipeline.drafter import Drafter


class Draft(NamedTuple):
    chinese: str
    source: str


def start_engine(*, engine: str, user: User) -> Job:
    """Draft every waiting pattern anew, but for those that Google or a proposal has drafted."""
    user.require(Permission.APPROVE_PATTERNS)
    require_set_up(engine)
    job = jobs.enqueue(ENGINE_JOB, {"engine": engine, "anew": True}, user=user, key=engine)
    audit.record(user, "queue.pretranslate", job, engine=engine)
    return job


def due_for_engine(*, anew: bool) -> QuerySet[QueueItem]:
    items = QueueItem.objects.filter(WAITING).order_by("position", "pk")
    if anew:
        return items.exclude(draft_source__in=(GOOGLE, PROPOSAL))
    return items.filter(draft_source="")


def engine_drafts(drafter: Drafter, items: Sequence[QueueItem]) -> dict[int, Draft]:
    """The engine's, unless the starter pack or an import has a translation of this very pattern."""
    drafts = {
        item.pk: Draft(pattern.chinese, UNREVIEWED)
        for item in items
        if (pattern := drafter.patterns.get(item.keys))
    }
    sentences = {item.pk: example(item.keys) for item in items if item.pk not in drafts}
    answers = drafter.engine.translate([drafter.request(each) for each in sentences.values()])
    for (pk, sentence), answer in zip(sentences.items(), answers, strict=True):
        chinese = _as_notation(sentence, answer) if isinstance(answer, Translation) else ""
        drafts[pk] = Draft(chinese, drafter.engine.name)
    return drafts


def usable_draft(key: str, chinese: str) -> str:
    """In Taiwan's script and in the stored form; empty if it has lost or doubled a slot."""
    if not key.endswith("."):
        chinese = chinese.rstrip().removesuffix("。")  # Engines take it for a sentence.
    try:
        return notation.tidy_chinese(key, to_taiwan(chinese))
    except NotationError:
        return ""


def save_drafts(items: QuerySet[QueueItem], drafts: Mapping[int, Draft]) -> None:
    """Only on those of `items` that still qualify, so that a newer proposal is not overwritten."""
    due = list(items.filter(pk__in=drafts).order_by("pk").select_for_update())
    for item in due:
        item.draft, item.draft_source = drafts[item.pk]
    QueueItem.objects.bulk_update(due, ["draft", "draft_source"])


def _as_notation(sentence: TaggedSentence, translation: Translation) -> str:
    positions = {unit.start: index for index, unit in enumerate(sentence.units) if unit.slot}
    parts: list[Part] = [
        positions.get(piece.slot.start, piece.text) if piece.slot else piece.text
        for piece in translation.pieces
    ]
    return usable_draft(" ".join(sentence.keys), notation.write_chinese(sentence.keys, parts))
