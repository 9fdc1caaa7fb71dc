"""Step (a): replace slots by their classes."""

import numpy as np

from core.jobs import JobContext
from patterns.mining.algorithms.bundles import pack, unpack
from patterns.mining.algorithms.corpus import Corpus
from patterns.mining.algorithms.forms import forms
from patterns.mining.algorithms.sampling import lottery_number
from patterns.mining.algorithms.shared_words import holders
from patterns.mining.models import Chunk
from patterns.mining.scope import Scope
from patterns.mining.steps.base import Outcome
from summaries.identifiers import Record, patient_numbers
from terminology.selectors import current_tagger

CHUNK_WORDS = 100_000
CHUNK_SUMMARIES = 900  # Their ids are the parameters of one query.


def plan(scope: Scope) -> list[bytes]:
    """Cut the chosen summaries into chunks. Those added later are not part of the run."""
    chosen = scope.summaries().distinct().order_by("pk")
    rows = list(chosen.values_list("pk", "patient_key", "patient_name", "word_count"))
    patients = patient_numbers(Record(*row[:3]) for row in rows)
    groups: list[list[int]] = []
    words = CHUNK_WORDS
    # Counting needs each patient's summaries side by side.
    for pk, _, _, word_count in sorted(rows, key=lambda row: patients[row[0]]):
        if words >= CHUNK_WORDS or len(groups[-1]) >= CHUNK_SUMMARIES:
            groups.append([])
            words = 0
        groups[-1].append(pk)
        words += word_count
    return [pack(summary_ids=group, patients=[patients[pk] for pk in group]) for group in groups]


def work(chunk: Chunk, context: JobContext) -> Outcome:
    given = unpack(chunk.input)
    patients = dict(zip(given["summary_ids"], given["patients"], strict=True))
    chosen = Scope(**chunk.run.scope).sentences(given["summary_ids"])
    rows = sorted(
        chosen.values_list("pk", "section__summary_id", "text"), key=lambda row: patients[row[1]]
    )
    tagger = current_tagger()
    sentences = []
    for done, (_, _, text) in enumerate(rows):
        context.progress(done, len(rows))
        sentences.append(forms(tagger.tag(text)))
    return Outcome(
        pack(
            corpus=Corpus.from_sentences(sentences),
            sentence_ids=np.array([pk for pk, _, _ in rows], np.int64),
            summary_ids=np.array([summary_id for _, summary_id, _ in rows], np.int64),
            patients=np.array([patients[summary_id] for _, summary_id, _ in rows], np.int64),
            holders=holders((patients[summary_id], text) for _, summary_id, text in rows),
            lottery=np.array([lottery_number(row[2], chunk.run.seed) for row in rows], np.int64),
        )
    )
