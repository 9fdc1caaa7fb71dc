"""What real notes say and the starter pack lacks: words, senses, phrasal verbs and n-grams.

The lists show what to write next. The summaries that `real-dev.jsonl` scores are left out, and
so is MTS-Dialog, which repeats them.
"""

import argparse
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import islice, pairwise
from typing import NamedTuple

import numpy as np

from benchmarks.common import json_rows
from language.starter import starter_pairs, starter_terms
from patterns.mining.algorithms.boundaries import may_be_phrase
from patterns.mining.algorithms.corpus import Corpus, Pattern
from patterns.mining.algorithms.counting import count_ngrams
from summaries.splitting import split_summary
from terminology.starter import starter_tagger

WEIGHTS = {"discharge summary": 8, "operative note": 1, "radiology report": 1}
OTHER_NOTES = 2
PARTICLES = frozenset({"up", "down", "out", "off", "back", "over", "away", "through", "along"})


class Note(NamedTuple):
    weight: int
    sentences: list[list[str]]  # Words, with its class in place of each slot.


def notes(one_in: int) -> Iterator[Note]:
    """Every discharge summary, and every so-manyth other note."""
    scored = {row["doc"] for row in json_rows("eval/real-dev.jsonl")}
    rows = [
        row
        for name in ("mtsamples", "aci-bench")
        for row in json_rows(f"corpora/{name}.jsonl.gz")
        if row["id"] not in scored
    ]
    others = islice((row for row in rows if row["kind"] != "discharge summary"), 0, None, one_in)
    for row in (*(row for row in rows if row["kind"] == "discharge summary"), *others):
        texts = (each.text for section in split_summary(row["text"]) for each in section.sentences)
        yield Note(WEIGHTS.get(row["kind"], OTHER_NOTES), list(map(keys, texts)))


def keys(sentence: str) -> list[str]:
    return [str(key) for key in starter_tagger().tag(sentence).keys]


def by_weight(found: Iterable[tuple[int, set[str]]]) -> Counter[str]:
    """Each note counts once, so that one long note cannot fill a list."""
    counts: Counter[str] = Counter()
    for weight, items in found:
        counts.update(dict.fromkeys(items, weight))
    return counts


def words_of(note: Note) -> set[str]:
    return {key for sentence in note.sentences for key in sentence if key.islower()}


def phrasal_verbs(sentences: Iterable[list[str]]) -> set[str]:
    pairs = (pair for sentence in sentences for pair in pairwise(sentence))
    return {f"{verb} {after}" for verb, after in pairs if after in PARTICLES and verb.islower()}


def ngrams(sentences: list[list[str]], min_count: int) -> dict[Pattern, int]:
    corpus = Corpus.from_sentences(sentences)
    return {
        pattern: int(count)
        for found in count_ngrams(corpus, np.zeros(len(sentences), np.int32), min_count)
        for pattern, count in zip(found.patterns(corpus), found.counts, strict=True)
    }


def missing_ngrams(real: list[Note], taught: list[list[str]]) -> Counter[str]:
    known = ngrams(taught, 1)
    counts: Counter[str] = Counter()
    for weight in {note.weight for note in real}:
        sentences = [each for note in real if note.weight == weight for each in note.sentences]
        for pattern, count in ngrams(sentences, 2).items():
            if len(pattern) < 5 and pattern not in known and may_be_phrase(pattern):
                counts[" ".join(pattern)] += weight * count
    return counts


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--one-in", type=int, default=3, help="of notes other than summaries")
    parser.add_argument("--top", type=int, default=200, help="entries of each list")
    options = parser.parse_args()

    real = list(notes(options.one_in))
    taught = [keys(pair.en) for pair in starter_pairs()]
    seen = Counter(key for sentence in taught for key in sentence)
    readings = defaultdict(list)
    for row in starter_terms():
        readings[row["english"].lower()].append(row["chinese"])

    words = by_weight((note.weight, words_of(note)) for note in real)
    verbs = by_weight((note.weight, phrasal_verbs(note.sentences)) for note in real)
    known_verbs = phrasal_verbs(taught) | readings.keys()
    lists = {
        "Unknown words": {w: n for w, n in words.items() if not seen[w] and w not in readings},
        "Words known from the dictionary alone, whose sense may be wrong": {
            f"{w}={'/'.join(dict.fromkeys(readings[w]))}": n
            for w, n in words.items()
            if seen[w] < 2 and w in readings
        },
        "Phrasal verbs": {verb: n for verb, n in verbs.items() if verb not in known_verbs},
        "N-grams": missing_ngrams(real, taught),
    }
    for title, counts in lists.items():
        print(f"\n{title}: {len(counts):,}")
        for item, count in Counter(counts).most_common(options.top):
            print(f"{count}\t{item}")


if __name__ == "__main__":
    main()
