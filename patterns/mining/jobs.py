from collections.abc import Callable

from core.jobs import JobContext, Queue, register
from patterns.mining import chunks
from patterns.mining.models import Chunk, Step
from patterns.mining.steps import cluster, count, cover, parse, tag
from patterns.mining.steps.base import Outcome

_WORK: dict[str, Callable[[Chunk, JobContext], Outcome]] = {
    Step.TAG: tag.work,
    Step.COUNT: count.work,
    Step.PARSE: parse.work,
    Step.COVER: cover.work,
    Step.CLUSTER: cluster.work,
}


@register(chunks.JOB_KIND, Queue.MINING)
def work_on_chunk(context: JobContext) -> None:
    chunk = Chunk.objects.filter(job=context.job).select_related("run").first()
    if chunk is None:  # Its run has ended.
        return
    chunks.stop_if_failed(chunk.run)
    if chunk.run.is_active:
        outcome = _WORK[chunk.step](chunk, context)
        with context.finishing():
            chunks.finish(chunk, outcome)
