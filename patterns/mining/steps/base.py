from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from patterns.mining.algorithms.bundles import Bundle, unpack
from patterns.mining.models import Run, Step


@dataclass
class Outcome:
    """Stored in the one transaction that ends the chunk's job."""

    output: bytes = b""
    run_fields: dict[str, Any] = field(default_factory=dict)
    # The next step's chunks. Without any, it gets one that has no input.
    next_inputs: list[bytes] = field(default_factory=list)


def outputs(run: Run, step: Step) -> Iterator[Bundle]:
    """Of the step's finished chunks, in the order they were cut, whoever finished first."""
    done = run.chunks.filter(step=step, output__isnull=False).order_by("pk")
    for output in done.values_list("output", flat=True).iterator(chunk_size=20):
        yield unpack(output or b"")
