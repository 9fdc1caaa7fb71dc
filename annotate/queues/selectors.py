"""What the queues' pages show, each in a fixed number of queries."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from django.db.models import Exists, F, OuterRef, Prefetch, Q, QuerySet, Subquery
from django.utils import timezone

from annotate.queues.models import ANSWERS, UNINSPECTED, Decision, Outcome, QueueItem
from core.models import User
from language.slots import Slot
from language.standing import Standing
from patterns.extension import mined_counts
from patterns.mining.models import MinedPattern
from patterns.mining.selectors import Sample
from patterns.models import BilingualPattern, Origin, Proposal
from patterns.selectors import awaiting_confirmation, search_patterns
from patterns.variants import find_variants
from patterns.vetting import Check, current_check
from terminology.selectors import current_tagger

MAX_SIBLINGS = 5
MAX_FAMILY = 15  # More cannot be taken in at a glance; the rest follow once these are confirmed.
MAX_VARIANTS = 100


class Submission(NamedTuple):
    item: QueueItem
    translations: list[tuple[Decision, list[str]]]

    @property
    def is_plain(self) -> bool:
        """One wording, and no check objects: fit to approve along with the rest of the page."""
        wordings = {decision.chinese for decision, _errors in self.translations}
        return self.item.is_decided and len(wordings) == 1 and not self.translations[0][1]


class Family(NamedTuple):
    source: BilingualPattern | None
    members: list[tuple[BilingualPattern, list[str]]]
    more: int


def last_undoable(user: User, *, is_class: bool) -> Decision | None:
    own = Decision.objects.filter(user=user, undone_at=None, verdict="", item__is_class=is_class)
    last = own.select_related("item").order_by("-pk").first()
    return last if last and not last.is_overtaken else None


def answered_today(user: User, *, is_class: bool) -> int:
    midnight = timezone.localtime().replace(hour=0, minute=0, second=0, microsecond=0)
    return Decision.objects.filter(
        ANSWERS, user=user, item__is_class=is_class, created_at__gte=midnight
    ).count()


def skipped_count(user: User, waiting: QuerySet[QueueItem]) -> int:
    skipped = Decision.objects.filter(
        user=user,
        outcome=Outcome.SKIPPED,
        undone_at=None,
        item=OuterRef("pk"),
        round=OuterRef("round"),
    )
    return waiting.filter(Exists(skipped)).count()


def siblings(item: QueueItem) -> list[QueueItem]:
    """The rest of the cluster, each with `chinese` and `standing`; those answered come first."""
    if item.cluster is None:
        return []
    cluster = QueueItem.objects.filter(cluster=item.cluster).exclude(pk=item.pk)
    pattern = BilingualPattern.objects.filter(key=OuterRef("key")).exclude(
        standing=Standing.REJECTED
    )
    # In a large cluster, those one step away say the most.
    nearest = sorted(
        cluster.values_list("pk", "key", "is_decided", "is_settled", "position"),
        key=lambda row: (not (row[2] or row[3]), _distance(item.keys, row[1]), row[4]),
    )
    ids = [row[0] for row in nearest[:MAX_SIBLINGS]]
    found = cluster.annotate(
        chinese=Subquery(pattern.values("chinese")), standing=Subquery(pattern.values("standing"))
    ).in_bulk(ids)
    return [found[pk] for pk in ids if pk in found]


def _distance(keys: Sequence[str], other_key: str) -> int:
    return sum(map(str.__ne__, keys, other_key.split(" ")))


def open_proposals(item: QueueItem) -> QuerySet[Proposal]:
    proposals = Proposal.objects.filter(key=item.key, is_open=True).select_related("user")
    return proposals.order_by("-pk") if item.is_proposed else proposals.none()


def tagged_terms(samples: Sequence[Sample]) -> list[Slot]:
    """The different words that the samples have in the pattern's slots, but for masked ones."""
    slots = (slot for sample in samples for slot in sample.slots.values() if not is_masked(slot))
    return sorted(
        {(slot.slot_class, slot.text.lower()): slot for slot in slots}.values(),
        key=lambda slot: (slot.slot_class, slot.text.lower()),
    )


def is_masked(slot: Slot) -> bool:
    return "[" in slot.text


def submitted_items(*, is_class: bool) -> QuerySet[QueueItem]:
    waiting = Decision.objects.filter(UNINSPECTED)
    listed = waiting.select_related("user").order_by("pk")
    in_force = BilingualPattern.objects.filter(key=OuterRef("key"), standing=Standing.APPROVED)
    return (
        QueueItem.objects.filter(pk__in=waiting.values("item"), is_class=is_class)
        .annotate(in_force=Subquery(in_force.values("chinese")))
        .prefetch_related(Prefetch("decisions", listed, to_attr="uninspected"))
        .order_by("-count", "pk")
    )


def set_aside() -> QuerySet[QueueItem]:
    """Answered with no translation, each with its `answers`."""
    answers = Decision.objects.filter(ANSWERS, round=F("item__round"))
    translated = answers.filter(outcome=Outcome.TRANSLATED).values("item")
    items = QueueItem.objects.filter(is_decided=True, is_settled=False).exclude(pk__in=translated)
    listed = Prefetch("decisions", answers.select_related("user"), to_attr="answers")
    mined = MinedPattern.objects.values("key")
    items = items.filter(Q(key__in=mined) | Q(is_proposed=True))
    return items.prefetch_related(listed).order_by("-count", "pk")


def library(
    *, text: str, standing: str, is_class: bool | None = None
) -> QuerySet[BilingualPattern]:
    """Each with what is `submitted` for it, which may stand beside an older translation."""
    waiting = Decision.objects.filter(UNINSPECTED, item__key=OuterRef("key")).order_by("pk")
    wants_submitted = standing == Standing.SUBMITTED
    found = search_patterns(
        text=text, standing="" if wants_submitted else standing, is_class=is_class
    )
    found = found.filter(Exists(waiting)) if wants_submitted else found
    return found.annotate(submitted=Subquery(waiting.values("chinese")[:1]))


def submission(item: QueueItem, faults_in: Check | None = None) -> Submission:
    """`item` is one of `submitted_items`."""
    waiting: list[Decision] = item.uninspected  # type: ignore[attr-defined]
    faults_in = faults_in or current_check()
    return Submission(item, [(d, faults_in(item.keys, d.chinese)) for d in waiting])


def derived_by_source() -> list[tuple[int | None, list[int]]]:
    """The ids of the unconfirmed patterns, under the id of the one they go back to."""
    parents = dict(
        awaiting_confirmation().order_by("-order", "parent", "pk").values_list("pk", "parent")
    )
    families = defaultdict(list)
    for pk, source in parents.items():
        while source in parents:
            source = parents[source]
        families[source].append(pk)
    return sorted(families.items(), key=lambda family: -len(family[1]))


def families(groups: Sequence[tuple[int | None, list[int]]]) -> list[Family]:
    ids = [pk for source, members in groups for pk in (source, *members[:MAX_FAMILY]) if pk]
    patterns = BilingualPattern.objects.select_related("parent").in_bulk(ids)
    faults_in = current_check()
    return [
        Family(
            patterns.get(source),
            [
                (pattern, faults_in(pattern.keys, pattern.chinese))
                for pattern in filter(None, map(patterns.get, members[:MAX_FAMILY]))
            ],
            max(0, len(members) - MAX_FAMILY),
        )
        for source, members in groups
    ]


def likely_variants() -> list[tuple[BilingualPattern, BilingualPattern, bool]]:
    """A mined form (unsaved), the approved pattern it seems to mean, and whether it is a typo."""
    decided = BilingualPattern.objects.filter(
        Q(standing=Standing.APPROVED) | Q(origin=Origin.VARIANT)
    )
    known = {pattern.keys: pattern for pattern in decided}
    lexicon = current_tagger().lexicon
    variants = find_variants(
        (keys for keys, pattern in known.items() if pattern.origin != Origin.VARIANT),
        (keys for keys in mined_counts() if keys not in known),
        is_word=lambda word: bool(lexicon.lookup(word)),
    )
    return [
        (BilingualPattern(key=" ".join(variant.keys)), known[variant.correct], variant.is_typo)
        for variant in sorted(variants, key=lambda variant: not variant.is_typo)[:MAX_VARIANTS]
    ]
