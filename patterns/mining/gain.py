"""The order of expected gain: the text that a pattern covers, times how much it needs a doctor."""

from collections.abc import Callable, Mapping, Sequence
from statistics import median

import numpy as np

from patterns.mining.algorithms import clustering
from patterns.mining.algorithms.clustering import Cluster
from patterns.mining.algorithms.corpus import Corpus, Ints, Pattern
from patterns.mining.algorithms.text_coverage import Footprints, by_new_text
from summaries.models import Sentence

# For each pattern, from 0 to 1: the chance that today's drafts have it wrong.
Judge = Callable[[Sequence[Pattern], Callable[[], None]], Mapping[Pattern, float]]

JUDGED = 2000  # The commonest of each queue. Judging one costs a draft.
ROUND = 100

# These are dictated from templates, so their patterns are the commonest, but a family seldom
# reads them. The empty key is for a heading that no discharge summary has.
_SELDOM_READ = ("physical_examination", "review_of_systems", "operation", "procedures", "")
_LIGHT, _FULL = 1, 10

_judge: Judge | None = None


def provide_judge(judge: Judge) -> None:
    """Drafting builds on patterns, so the queues hand this in at start-up."""
    global _judge
    _judge = judge


def token_weights(corpus: Corpus, sentence_ids: Ints) -> Ints:
    seldom = Sentence.objects.filter(section__key__in=_SELDOM_READ).values_list("pk", flat=True)
    is_light = np.isin(sentence_ids, np.fromiter(seldom.order_by().iterator(), np.int64))
    return np.repeat(np.where(is_light, _LIGHT, _FULL).astype(np.uint8), corpus.lengths)


def by_gain(
    clusters: Sequence[Cluster], footprints: Footprints, weights: Ints, beat: Callable[[], None]
) -> list[Pattern]:
    """`beat` is called now and then, so that the job can be cancelled."""
    reach = {p: int(weights[footprints[p]].sum()) for cluster in clusters for p in cluster}
    commonest = clustering.by_frequency(reach, reach)
    doubts = _judge(commonest[:JUDGED], beat) if _judge else {}
    usual = median(doubts.values()) if doubts else 1.0
    worths = {pattern: doubts.get(pattern, usual) for pattern in commonest}
    return clustering.in_rounds(clusters, by_new_text(worths, footprints, weights), ROUND)
