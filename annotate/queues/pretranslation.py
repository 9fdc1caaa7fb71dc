"""Drafts for the waiting patterns, by one of our engines or by Google."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from django.db import transaction
from django.db.models import F, QuerySet

from annotate.queues.examples import example
from annotate.queues.filling import ENGINE_JOB
from annotate.queues.models import GOOGLE, PROPOSAL, UNREVIEWED, WAITING, QueueItem
from core import audit, jobs
from core.models import Job, User
from core.roles import Permission
from language.lexicon import Lexicon
from language.slots import TaggedSentence
from language.taiwan_wording import to_taiwan
from patterns import notation
from patterns.notation import NotationError, Part
from translation.catalogue.engines.registry import require_set_up
from translation.catalogue.models import ModelVersion
from translation.engines.base import Engine, Request
from translation.pieces import Translation
from translation.pipeline.drafter import Drafter
from translation.pipeline.forcing import Answer

BUILTIN = "builtin"
_SOON = 60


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


@transaction.atomic
def cancel(*, job: Job, user: User) -> None:
    """The drafts made so far stay."""
    user.require(Permission.APPROVE_PATTERNS)
    if jobs.cancel(job):
        audit.record(user, "queue.cancel_drafts", job)


def keep_current() -> None:
    """Have the front of both queues drafted again if another model has gone live since."""
    live = ModelVersion.objects.filter(is_live=True).first()
    is_due = live and any(item.engine_model != live.name for item in front())
    if is_due and not Job.objects.filter(kind=ENGINE_JOB, status__in=Job.ACTIVE).exists():
        jobs.enqueue(ENGINE_JOB, {"engine": BUILTIN, "front": True}, key="front")


def front(length: int = _SOON) -> list[QueueItem]:
    waiting = QueueItem.objects.filter(WAITING).order_by("position", "pk")
    return [item for kind in (True, False) for item in waiting.filter(is_class=kind)[:length]]


def note_present_drafts(engine: Engine, lexicon: Lexicon, items: Sequence[QueueItem]) -> None:
    """Set, and leave unsaved, what the built-in engine makes of each."""
    stale = [item for item in items if item.engine_model != engine.model]
    sentences = [example(item.keys, lexicon) for item in stale]
    answers = engine.translate([Request(sentence) for sentence in sentences])
    for item, sentence, answer in zip(stale, sentences, answers, strict=True):
        item.engine_draft, item.engine_model = _as_notation(sentence, answer), engine.model


def save_present_drafts(items: Sequence[QueueItem]) -> None:
    QueueItem.objects.bulk_update(items, ["engine_draft", "engine_model"])
    own = QueueItem.objects.filter(pk__in=[item.pk for item in items], draft_source=BUILTIN)
    own.update(draft=F("engine_draft"))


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
    if drafter.engine.name == BUILTIN:
        return {item.pk: Draft(item.engine_draft, BUILTIN) for item in items} | drafts
    lexicon = drafter.tagger.lexicon
    sentences = {item.pk: example(item.keys, lexicon) for item in items if item.pk not in drafts}
    answers = drafter.engine.translate([drafter.request(each) for each in sentences.values()])
    for (pk, sentence), answer in zip(sentences.items(), answers, strict=True):
        drafts[pk] = Draft(_as_notation(sentence, answer), drafter.engine.name)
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
    """Only on those of `items` that still qualify, so that a newer proposal is not overwritten.

    A blank draft never replaces one that is there.
    """
    due = list(items.filter(pk__in=drafts).order_by("pk").select_for_update())
    for item in due:
        if drafts[item.pk].chinese or not item.draft:
            item.draft, item.draft_source = drafts[item.pk]
    QueueItem.objects.bulk_update(due, ["draft", "draft_source"])


def _as_notation(sentence: TaggedSentence, translation: Answer) -> str:
    if not isinstance(translation, Translation):
        return ""
    positions = {unit.start: index for index, unit in enumerate(sentence.units) if unit.slot}
    parts: list[Part] = [
        positions.get(piece.slot.start, piece.text) if piece.slot else piece.text
        for piece in translation.pieces
    ]
    return usable_draft(" ".join(sentence.keys), notation.write_chinese(sentence.keys, parts))
