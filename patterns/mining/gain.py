"""The order of expected gain: how often a pattern occurs, times how much it needs a doctor."""

from collections.abc import Callable, Mapping, Sequence

from patterns.mining.algorithms import clustering
from patterns.mining.algorithms.clustering import Cluster, Counts
from patterns.mining.algorithms.corpus import Pattern

# For each pattern, from 0 to 1: the chance that today's drafts have it wrong.
Judge = Callable[[Sequence[Pattern], Callable[[], None]], Mapping[Pattern, float]]

JUDGED = 2000  # The commonest of each queue. Judging one costs a draft.
ROUND = 100

_judge: Judge | None = None


def provide_judge(judge: Judge) -> None:
    """Drafting builds on patterns, so the queues hand this in at start-up."""
    global _judge
    _judge = judge


def by_gain(clusters: Sequence[Cluster], counts: Counts, beat: Callable[[], None]) -> list[Pattern]:
    """`beat` is called now and then, so that the job can be cancelled."""
    commonest = clustering.by_frequency(counts, counts)[:JUDGED]
    doubts = _judge(commonest, beat) if _judge else {}
    usual = sum(doubts.values()) / len(doubts) if doubts else 1.0
    gains = {pattern: count * doubts.get(pattern, usual) for pattern, count in counts.items()}
    return clustering.in_rounds(clusters, gains, ROUND)
