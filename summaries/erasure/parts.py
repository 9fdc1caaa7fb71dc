"""Each app's part in an erasure, which it declares in its `erasure.py`.

A table whose rows go with their summary, by cascade, needs none.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, Generic, TypeVar

from django.db.models import QuerySet
from django.utils.module_loading import autodiscover_modules

from core.jobs import JobContext
from summaries.erasure.traces import Traces

BATCH = 500
Part = TypeVar("Part")


@dataclass(frozen=True)
class Erasing:
    summary_ids: Sequence[int]
    traces: Traces


@dataclass
class Stage(Generic[Part]):
    _parts: list[Part] = field(default_factory=list)

    def add(self, part: Part) -> Part:
        self._parts.append(part)
        return part

    def __iter__(self) -> Iterator[Part]:
        autodiscover_modules("erasure")
        return iter(self._parts)


# The Chinese of some summaries, by their ids. Clinicians type names into it.
translations: Stage[Callable[[Sequence[int]], Iterable[tuple[int, str]]]] = Stage()
# While the summaries are still stored, so that an erasure that is cut short can be run again.
sweeps: Stage[Callable[[Erasing], None]] = Stage()
# In the transaction that deletes some summaries, just before it does.
deletions: Stage[Callable[[Sequence[int]], None]] = Stage()
# The slow work, in a job afterwards. It is told nothing, and one run serves every erasure so far.
clearings: Stage[Callable[[JobContext], None]] = Stage()


def batches(ids: Sequence[Any]) -> Iterator[Sequence[Any]]:
    return (ids[start : start + BATCH] for start in range(0, len(ids), BATCH))


def where(rows: QuerySet[Any], test: Callable[[str], bool], *fields: str) -> list[QuerySet[Any]]:
    """The rows with a text in `fields` that passes the test, in batches to update or delete."""
    found = [
        pk
        for pk, *values in rows.values_list("pk", *fields).iterator()
        if any(map(test, texts_in(values)))
    ]
    return [rows.filter(pk__in=batch) for batch in batches(found)]


def texts_in(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, list | tuple | dict):
        for each in value.values() if isinstance(value, dict) else value:
            yield from texts_in(each)
