"""What the boundary-word rules lose, beside spaCy parsing every sample of every n-gram."""

import argparse
from collections import Counter

import numpy as np

from benchmarks.mining_corpus import sentences
from language.starter import starter_pairs
from medsum_site.settings.mining import MEDSUM_SPACY_MODEL
from patterns.mining.algorithms.boundaries import looks_like_phrase, may_be_phrase
from patterns.mining.algorithms.corpus import Corpus
from patterns.mining.algorithms.counting import count_ngrams
from patterns.mining.algorithms.forms import forms, keys_of, words_of
from patterns.mining.algorithms.sampling import SharedOrder, lottery_number
from patterns.mining.parsers.spacy_parser import SpacyParser
from terminology.starter import starter_tagger

MIN_COUNT = 5


def compare(texts: list[str], parser: SpacyParser) -> None:
    tagger = starter_tagger()
    tagged = Corpus.from_sentences([forms(tagger.tag(text)) for text in texts])
    corpus, words = keys_of(tagged), words_of(tagged)
    shared = SharedOrder(corpus, np.array([lottery_number(text, 0) for text in texts]))
    parses = parser.parse([words.sentence(index) for index in shared.sentences])
    frequent, kept = Counter[tuple[str, ...]](), set()
    for grams in count_ngrams(corpus, np.zeros(len(texts), int), MIN_COUNT):
        patterns = grams.patterns(corpus)
        frequent.update(dict(zip(patterns, grams.counts.tolist(), strict=True)))
        for pattern, rank, offset in zip(
            *shared.sample(grams.counts, grams.positions), strict=True
        ):
            if parses[rank][offset] >> grams.order & 1:
                kept.add(patterns[pattern])
    possible = set(filter(may_be_phrase, frequent))
    guessed = set(filter(looks_like_phrase, frequent))
    lost = sorted(kept - possible, key=frequent.__getitem__, reverse=True)
    print(
        f"{len(texts):,} sentences, {len(frequent):,} frequent n-grams, {len(possible):,} possible"
    )
    print(f"  The parser alone keeps {len(kept):,}; the rule before parsing drops {len(lost):,}")
    print("  The commonest of those:", "; ".join(map(" ".join, lost[:12])))
    agreed = len(guessed & kept)
    print(
        f"  With no parser {len(guessed):,} are kept: {agreed / len(guessed):.0%} of them are the "
        f"parser's too, and they include {agreed / len(kept & possible):.0%} of a parsed run's"
    )


def main() -> None:
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("--one-in", type=int, default=100, help="take every Nth document")
    options = arguments.parse_args()
    parser = SpacyParser(MEDSUM_SPACY_MODEL)
    compare([pair.en for pair in starter_pairs()], parser)
    compare(list(sentences(options.one_in)), parser)


if __name__ == "__main__":
    main()
