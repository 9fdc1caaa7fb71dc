"""Step (b): count n-grams, draw each candidate's samples, and cut the parsing into chunks."""

from collections.abc import Iterator

import numpy as np

from core.errors import InputError
from core.jobs import JobContext
from language.i18n import gettext_noop
from patterns import notation
from patterns.mining.algorithms.boundaries import may_be_phrase
from patterns.mining.algorithms.bundles import pack
from patterns.mining.algorithms.corpus import ORDERS, Corpus, Ints, Pattern, run_starts
from patterns.mining.algorithms.counting import count_ngrams
from patterns.mining.algorithms.forms import keys_of, words_of
from patterns.mining.algorithms.sampling import Samples, SharedOrder
from patterns.mining.algorithms.shared_words import MIN_PATIENTS
from patterns.mining.models import Chunk, Step
from patterns.mining.steps.base import Outcome, outputs

CHUNK_SENTENCES = 3000
MAX_FREQUENT_PER_ORDER = 1_500_000


def work(chunk: Chunk, context: JobContext) -> Outcome:
    run = chunk.run
    parts = list(outputs(run, Step.TAG))
    tagged = Corpus.join(part.pop("corpus") for part in parts)
    sentence_ids, summary_ids, patients, lottery = (
        np.concatenate([part[name] for part in parts])
        for name in ("sentence_ids", "summary_ids", "patients", "lottery")
    )
    corpus, words = keys_of(tagged), words_of(tagged)
    del tagged
    shared = SharedOrder(corpus, lottery)
    summaries = np.cumsum(run_starts(summary_ids))

    keys: list[str] = []
    funnel, figures, sampled = {}, [], []
    for grams in count_ngrams(corpus, summaries, run.min_count, patients):
        context.progress(grams.order - 1, len(ORDERS) + 1)
        if len(grams.counts) > MAX_FREQUENT_PER_ORDER:
            raise InputError(
                gettext_noop("Too many patterns reach the minimum count. Raise it and mine again.")
            )
        patterns = grams.patterns(corpus)
        wanted = np.fromiter(map(_is_candidate, patterns), np.bool_)
        wanted &= grams.patient_counts >= MIN_PATIENTS
        counts = grams.counts[wanted]
        funnel[grams.order] = {
            "ngrams": grams.distinct,
            "frequent": len(patterns),
            "candidates": len(counts),
        }
        drawn = shared.sample(counts, grams.positions[np.repeat(wanted, grams.counts)])
        sampled.append(drawn._replace(patterns=drawn.patterns + len(keys)))
        figures.append([np.full(len(counts), grams.order), counts, grams.summary_counts[wanted]])
        keys += [" ".join(patterns[index]) for index in np.flatnonzero(wanted).tolist()]

    orders, counts, summary_counts = map(np.concatenate, zip(*figures, strict=True))
    samples = Samples(*map(np.concatenate, zip(*sampled, strict=True)))
    shown = samples.where(run_starts(samples.patterns) | run_starts(samples.ranks))
    return Outcome(
        pack(
            keys=keys,
            counts=counts,
            summary_counts=summary_counts,
            sample_patterns=shown.patterns,
            sample_ids=sentence_ids[shared.sentences[shown.ranks]],
        ),
        run_fields={
            "funnel": funnel,
            "summary_count": int(summaries.max(initial=0)),
            "sentence_count": len(corpus.lengths),
            "token_count": len(corpus.tokens),
        },
        next_inputs=list(_parse_inputs(words, shared, samples, orders)) if run.has_parser else [],
    )


def _is_candidate(pattern: Pattern) -> bool:
    # With room for a space and a slot's number after each token, as doctors write it.
    return may_be_phrase(pattern) and sum(map(len, pattern)) <= notation.MAX_LENGTH - 10


def _parse_inputs(
    words: Corpus, shared: SharedOrder, samples: Samples, orders: Ints
) -> Iterator[bytes]:
    """Stretches of the shared order, so that no two chunks have a sentence in common."""
    samples = samples.where(np.argsort(samples.ranks, kind="stable"))
    ranks = samples.ranks[run_starts(samples.ranks)]
    for start in range(0, len(ranks), CHUNK_SENTENCES):
        stretch = ranks[start : start + CHUNK_SENTENCES]
        own = samples.where(slice(*np.searchsorted(samples.ranks, [stretch[0], stretch[-1] + 1])))
        yield pack(
            corpus=words.take(shared.sentences[stretch]),
            patterns=own.patterns,
            ranks=np.searchsorted(stretch, own.ranks).astype(np.int32),
            offsets=own.offsets,
            orders=orders[own.patterns].astype(np.uint8),
        )
