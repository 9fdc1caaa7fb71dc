import zlib
from collections import Counter

import numpy as np

from patterns.mining.algorithms import sampling
from patterns.mining.algorithms.corpus import Corpus
from patterns.mining.algorithms.counting import count_ngrams
from patterns.mining.algorithms.sampling import SharedOrder, find_constituents, lottery_number
from tests.unit.mining.random_corpora import ngrams, random_sentences


def sampled_bigrams(sentences, seed):
    corpus = Corpus.from_sentences(sentences)
    numbers = np.array([lottery_number(" ".join(s), seed) for s in sentences], np.int64)
    order = SharedOrder(corpus, numbers)
    bigrams = next(count_ngrams(corpus, np.zeros(len(sentences), int)))
    samples = order.sample(bigrams.counts, bigrams.positions)
    return bigrams.patterns(corpus), corpus.take(order.sentences), samples


def arbitrary_parse(words):
    return bytes(4 * (zlib.crc32(f"{i}{words}".encode()) % 9 == 0) for i in range(len(words)))


def test_a_sample_is_the_first_ten_distinct_sentences_of_the_shared_order():
    for seed in range(30):
        sentences = random_sentences(seed)
        shuffled = sorted(set(sentences), key=lambda s: lottery_number(" ".join(s), seed))
        grams, ranked, samples = sampled_bigrams(sentences, seed)
        for index, gram in enumerate(grams):
            own = samples.where(samples.patterns == index)
            assert [(ranked.sentence(r), o) for _, r, o in zip(*own, strict=True)] == [
                (sentence, offset)
                for sentence in [s for s in shuffled if gram in ngrams(s, 2)][:10]
                for offset, found in enumerate(ngrams(sentence, 2))
                if found == gram
            ]


def test_samples_are_uniform_over_distinct_sentences_however_often_one_repeats():
    sentences = [("on", "DATE", str(i)) for i in range(20)] + [("on", "DATE", "0")] * 50
    drawn = Counter()
    for seed in range(400):
        grams, ranked, samples = sampled_bigrams(sentences, seed)
        own = samples.where(samples.patterns == grams.index(("on", "DATE")))
        drawn.update(ranked.sentence(rank) for rank in own.ranks)
    assert len(drawn) == 20
    assert all(160 < times < 240 for times in drawn.values())  # 200, give or take 4 deviations.


def test_stopping_early_keeps_what_parsing_every_sample_keeps(monkeypatch):
    monkeypatch.setattr(sampling, "BATCH_SENTENCES", 2)
    parsed, sampled = [], 0

    def parse(batch):
        parsed.extend((seed, words) for words in batch)
        return [arbitrary_parse(words) for words in batch]

    for seed in range(30):
        _, ranked, samples = sampled_bigrams(random_sentences(seed), seed)
        samples = samples.where(np.argsort(samples.ranks, kind="stable"))
        orders = np.full(len(samples.ranks), 2, np.uint8)
        kept = find_constituents(ranked, samples, orders, parse, proven=np.array([0]))
        assert set(kept) == {
            gram
            for gram, rank, offset in zip(*samples, strict=True)
            if gram != 0 and arbitrary_parse(ranked.sentence(rank))[offset]
        }
        sampled += len(set(samples.ranks))
    assert len(set(parsed)) == len(parsed) < sampled
