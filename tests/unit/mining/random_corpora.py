"""Small corpora over few words, so that n-grams repeat, overlap and tie."""

import random
from collections import Counter


def random_sentences(seed):
    chance = random.Random(seed)
    words = ["DRUG", "DATE", "on", "was", "given", ",", "the"][: chance.randint(1, 7)]
    return [
        tuple(chance.choices(words, k=chance.randint(0, 9))) for _ in range(chance.randint(0, 60))
    ]


def ngrams(sentence, order):
    return [tuple(sentence[i : i + order]) for i in range(len(sentence) - order + 1)]


def random_counts(seed, share=0.3):
    chance = random.Random(seed)
    counts = Counter(g for s in random_sentences(seed) for n in (2, 3, 4, 5) for g in ngrams(s, n))
    return {gram: count for gram, count in counts.items() if chance.random() < share}


def pattern(text):
    return tuple(text.split())
