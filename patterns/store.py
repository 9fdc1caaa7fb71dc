"""Writing patterns, together with their history and whatever follows from them."""

import uuid
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple, TypeVar

from django.db import transaction

from core.models import User
from language.standing import Standing
from patterns import notation, vetting
from patterns.models import BilingualPattern, BookVersion, Origin, PatternRevision, Proposal
from patterns.signals import patterns_changing

T = TypeVar("T")

BATCH = 500


class Change(NamedTuple):
    key: str
    chinese: str
    standing: str
    origin: str
    parent_id: int | None = None


def batched(items: Iterable[T]) -> Iterator[list[T]]:
    listed = list(items)
    return (listed[start : start + BATCH] for start in range(0, len(listed), BATCH))


def by_key(keys: Iterable[str]) -> dict[str, BilingualPattern]:
    return {
        pattern.key: pattern
        for batch in batched(keys)
        for pattern in BilingualPattern.objects.filter(key__in=batch)
    }


@contextmanager
def writing() -> Iterator[None]:
    """A transaction that has the patterns to itself."""
    with transaction.atomic():
        BookVersion.objects.select_for_update().get_or_create(pk=1)
        yield


def new_row(change: Change) -> BilingualPattern:
    keys = notation.split_key(change.key)
    return BilingualPattern(**change._asdict(), order=len(keys), is_class=notation.has_class(keys))


def save(changes: Sequence[Change], user: User | None) -> None:
    """Call inside `writing`. Every approval comes through here, and is refused if it is faulty."""
    if approved := {c.key: c.chinese for c in changes if c.standing == Standing.APPROVED}:
        vetting.require_sound(approved)
    _save(changes, user)


def _save(changes: Sequence[Change], user: User | None) -> None:
    if not changes:
        return
    _record(changes, user)
    before = by_key(change.key for change in changes)
    BilingualPattern.objects.bulk_create(
        map(new_row, changes),
        batch_size=BATCH,
        update_conflicts=True,
        unique_fields=["key"],
        update_fields=["chinese", "standing", "origin", "parent", "changed_at"],
    )
    for batch in batched(c.key for c in changes if c.standing == Standing.APPROVED):
        Proposal.objects.filter(key__in=batch).update(is_open=False, evidence=[])
    _update_children(
        {before[c.key].pk: (before[c.key], c) for c in changes if c.key in before}, user
    )


def remove(patterns: Collection[BilingualPattern], user: User | None) -> None:
    """Call inside `writing`. What was derived from them goes too."""
    if not patterns:
        return
    gone = {p.pk: (p, Change(p.key, p.chinese, "", p.origin)) for p in patterns}
    _record([change for _pattern, change in gone.values()], user)
    _update_children(gone, user)
    for batch in batched(gone):
        BilingualPattern.objects.filter(pk__in=batch).delete()


def _record(changes: Sequence[Change], user: User | None) -> None:
    PatternRevision.objects.bulk_create(
        (
            PatternRevision(
                key=c.key, chinese=c.chinese, standing=c.standing, origin=c.origin, user=user
            )
            for c in changes
        ),
        batch_size=BATCH,
    )
    BookVersion.objects.update(token=uuid.uuid4())
    patterns_changing.send(BilingualPattern, changes=changes, user=user)


def _update_children(
    parents: dict[int, tuple[BilingualPattern, Change]], user: User | None
) -> None:
    """A variant shares its parent's fate, and what was derived falls with what it rested on."""
    following, baseless = [], []
    for batch in batched(parents):
        for child in BilingualPattern.objects.filter(parent__in=batch):
            was, now = parents[child.parent_id or 0]
            is_usable = now.standing in (Standing.APPROVED, Standing.UNREVIEWED)
            if child.origin == Origin.VARIANT:
                standing = now.standing or Standing.REJECTED
                following.append(Change(child.key, now.chinese, standing, child.origin, was.pk))
            elif child.awaits_confirmation and (now.chinese != was.chinese or not is_usable):
                baseless.append(child)
            elif child.standing == Standing.APPROVED and _is_withdrawn(was, now):
                following.append(
                    Change(child.key, child.chinese, Standing.REJECTED, child.origin, was.pk)
                )
    _save(following, user)
    remove(baseless, user)


def _is_withdrawn(was: BilingualPattern, now: Change) -> bool:
    """Turning down a guess leaves alone its siblings, which a doctor confirms one by one."""
    return was.standing == Standing.APPROVED and now.standing != Standing.APPROVED
