"""Step (e): cluster, put the two queues in each order, and store the run's patterns."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np
from django.db.models import Model

from core.jobs import JobContext
from language.standing import Standing
from patterns import notation
from patterns.mining.algorithms import clustering, text_coverage
from patterns.mining.algorithms.bundles import Bundle, pack
from patterns.mining.algorithms.clustering import Cluster
from patterns.mining.algorithms.corpus import ORDERS, Corpus, Pattern
from patterns.mining.algorithms.forms import keys_of
from patterns.mining.algorithms.shared_words import shared
from patterns.mining.gain import by_gain, token_weights
from patterns.mining.models import (
    Chunk,
    Clustering,
    Cover,
    CoverageSample,
    MinedPattern,
    QueueOrder,
    Run,
    SharedWords,
    Step,
)
from patterns.mining.steps.base import Outcome, outputs
from patterns.selectors import current_patterns

COVERAGE_SAMPLE_TOKENS = 500_000
_ROWS_PER_TRANSACTION = 2000  # On SQLite a draft cannot be saved while these are written.
_METHODS = {
    Clustering.SINGLE_LINK: clustering.single_link,
    Clustering.SHARED_FRAME: clustering.shared_frame,
}


def work(chunk: Chunk, context: JobContext) -> Outcome:
    run = chunk.run
    (kept,) = outputs(run, Step.COVER)
    rows = _rows(run, kept)
    dropped = {part for _, _, part in kept["covers"]}
    queued = [pattern for number, pattern in enumerate(rows) if number not in dropped]

    corpus = Corpus.join(keys_of(part["corpus"]) for part in outputs(run, Step.TAG))
    approved = [p.keys for p in current_patterns() if p.standing == Standing.APPROVED]
    footprints = text_coverage.find_footprints(corpus, [*rows, *approved])
    covered = np.zeros(len(corpus.tokens), np.bool_)
    text_coverage.cover(covered, approved, footprints)
    for pattern, row in rows.items():
        row.token_count = len(footprints[pattern])
    sentence_ids = np.concatenate([part["sentence_ids"] for part in outputs(run, Step.TAG)])
    weights = token_weights(corpus, sentence_ids) * ~covered

    coverage, figures, numbered = {}, {}, 0
    for done, (kind, is_class) in enumerate([("class", True), ("lexical", False)], 1):
        context.progress(done, 4)
        counts = {p: rows[p].count for p in queued if rows[p].is_class == is_class}
        found = {method.value: cluster(counts) for method, cluster in _METHODS.items()}
        if is_class:
            figures = {method: _figures(clusters) for method, clusters in found.items()}
        for members in found[run.clustering]:
            numbered += 1
            for pattern in members:
                rows[pattern].cluster = numbered
        frequent_first = clustering.by_frequency(counts, counts)
        orders = {
            QueueOrder.GAIN.value: by_gain(
                found[run.clustering], footprints, weights, partial(context.progress, done, 4)
            ),
            QueueOrder.NEW_TEXT.value: text_coverage.by_new_text(
                dict.fromkeys(frequent_first, 1), footprints, ~covered
            ),
            QueueOrder.ROUND_ROBIN.value: clustering.round_robin(found[run.clustering]),
            QueueOrder.FREQUENCY.value: frequent_first,
        }
        for order, patterns in orders.items():
            for position, pattern in enumerate(patterns, 1):
                setattr(rows[pattern], QueueOrder(order).field, position)
                if order == run.queue_order:
                    rows[pattern].position = position
        coverage[kind] = text_coverage.compare_orders(orders, footprints, covered)

    context.progress(3, 4)
    words = shared(np.concatenate([part["holders"] for part in outputs(run, Step.TAG)]))
    with context.step():
        SharedWords.objects.update_or_create(
            run=run, defaults={"hashes": words.astype("<i8").tobytes()}
        )
    _store(run, list(rows.values()), kept["covers"], _sample(corpus, run.seed), context)
    return Outcome(run_fields={"coverage": coverage, "cluster_figures": figures})


def _rows(run: Run, kept: Bundle) -> dict[Pattern, MinedPattern]:
    columns = (kept[name] for name in ("keys", "counts", "summary_counts", "sample_ids"))
    rows = {}
    for key, count, summary_count, sample_ids in zip(*columns, strict=True):
        pattern = notation.split_key(key)
        rows[pattern] = MinedPattern(
            run=run,
            key=key,
            order=len(pattern),
            is_class=notation.has_class(pattern),
            count=count,
            summary_count=summary_count,
            sample_ids=sample_ids,
        )
    return rows


def _figures(clusters: list[Cluster]) -> dict[int, dict[str, int]]:
    sizes = {n: [len(members) for members in clusters if len(members[0]) == n] for n in ORDERS}
    return {
        order: {"patterns": sum(own), "clusters": len(own), "largest": max(own, default=0)}
        for order, own in sizes.items()
    }


def _sample(corpus: Corpus, seed: int) -> Corpus:
    shuffled = np.random.default_rng(seed).permutation(len(corpus.lengths))
    return corpus.take(shuffled[np.cumsum(corpus.lengths[shuffled]) <= COVERAGE_SAMPLE_TOKENS])


def _store(
    run: Run, rows: list[MinedPattern], covers: list[list[int]], sample: Corpus, context: JobContext
) -> None:
    """Nothing reads these rows until the run is done, so they can be written in pieces."""
    with context.step():
        run.patterns.all().delete()  # Those of an attempt that was killed.
        CoverageSample.objects.update_or_create(run=run, defaults={"corpus": pack(corpus=sample)})
    _insert(MinedPattern, rows, context)
    relations = [
        Cover(whole_id=rows[whole].pk, start=start, part_id=rows[part].pk)
        for whole, start, part in covers
    ]
    _insert(Cover, relations, context)


def _insert(model: type[Model], rows: Sequence[Any], context: JobContext) -> None:
    for start in range(0, len(rows), _ROWS_PER_TRANSACTION):
        with context.step():
            model._default_manager.bulk_create(rows[start : start + _ROWS_PER_TRANSACTION])
