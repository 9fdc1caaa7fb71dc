"""Erasure's part in mining: patterns, the coverage sample, and a run that is under way."""

from collections.abc import Sequence

import numpy as np

from core.jobs import JobContext
from language.i18n import gettext_noop
from patterns.mining import chunks
from patterns.mining.algorithms.bundles import pack, unpack
from patterns.mining.models import CoverageSample, MinedPattern, Run
from patterns.mining.scope import Scope
from patterns.mining.selectors import running_run
from summaries.erasure.parts import Erasing, batches, clearings, deletions, sweeps, where
from summaries.models import Sentence
from terminology.selectors import current_tagger

# Finding more summaries' sentences in the sample would take longer than mining again.
_MOST_SUMMARIES_TO_FIND = 200
_STOPPED = gettext_noop("A summary that this run had read was erased. Start it again.")


@sweeps.add
def sweep_runs(erasing: Erasing) -> None:
    for patterns in where(MinedPattern.objects.all(), erasing.traces.outlives, "key"):
        patterns.delete()
    for run in Run.objects.all():
        chosen = run.scope.get("external_ids", [])
        if any(map(erasing.traces.names, chosen)):
            kept = ["—" if erasing.traces.names(each) else each for each in chosen]
            Run.objects.filter(pk=run.pk).update(scope=run.scope | {"external_ids": kept})


@sweeps.add
def sweep_coverage_sample(erasing: Erasing) -> None:
    for sample in CoverageSample.objects.all():
        corpus, kept = unpack(sample.corpus)["corpus"], []
        if len(erasing.summary_ids) <= _MOST_SUMMARIES_TO_FIND:
            tagger = current_tagger()
            sentences = Sentence.objects.filter(section__summary__in=erasing.summary_ids)
            own = {tuple(tagger.tag(each.text).keys) for each in sentences}
            for index in range(len(corpus.lengths)):
                keys = corpus.sentence(index)
                if keys not in own and not erasing.traces.outlives(" ".join(keys)):
                    kept.append(index)
        remaining = pack(corpus=corpus.take(np.array(kept, np.int64)))
        CoverageSample.objects.filter(pk=sample.pk).update(corpus=remaining)


@deletions.add
def stop_run_that_read(summary_ids: Sequence[int]) -> None:
    """Its chunks hold their sentences."""
    if run := running_run():
        read = Scope(**run.scope).summaries().filter(created_at__lte=run.created_at)
        if read.filter(pk__in=summary_ids).exists():
            chunks.stop(run, Run.Status.FAILED, _STOPPED)


@clearings.add
def delete_patterns_without_samples(context: JobContext) -> None:
    """Their words may be common, and yet only erased summaries had them in this order."""
    stored = np.fromiter(Sentence.objects.values_list("pk", flat=True).iterator(), np.int64)
    exists = np.zeros(int(stored.max(initial=0)) + 1, np.bool_)
    exists[stored] = True
    mined = MinedPattern.objects.filter(run__status=Run.Status.DONE)
    unsupported = [
        pk
        for pk, sample_ids in mined.values_list("pk", "sample_ids").iterator()
        if sample_ids and not any(each < len(exists) and exists[each] for each in sample_ids)
    ]
    for batch in batches(unsupported):
        MinedPattern.objects.filter(pk__in=batch).delete()
