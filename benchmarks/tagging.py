"""Tagging speed with 120,000 terms, beside spaCy's PhraseMatcher on the same text and terms."""

import argparse
import gc
import re
from collections.abc import Callable
from itertools import islice

import spacy
from spacy.matcher import PhraseMatcher

from benchmarks.common import data_file, json_rows, timed
from language.entries import Entry
from language.lexicon import Lexicon
from language.starter import starter_pairs
from language.tagger import Tagger
from terminology.readers import ReadOptions, read_terms
from terminology.readers.rows import TermRow
from terminology.starter import starter_entries


def all_entries() -> list[Entry]:
    rows = read_terms([data_file("terminology/terms.tsv.gz")], ReadOptions())
    imported = [
        Entry(row.english, row.slot_class, row.chinese, source=row.source)
        for row in rows
        if isinstance(row, TermRow)
    ]
    return [*starter_entries(), *imported]


def corpus(name: str, first: int, stop: int) -> list[str]:
    texts = (row["text"] for row in islice(json_rows(f"corpora/{name}.jsonl.gz"), first, stop))
    return [each for text in texts for each in re.split(r"(?<=[a-z]{2}\.)\s+|\n+", text) if each]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--documents", type=int, default=2000, help="of each corpus")
    documents = parser.parse_args().documents
    entries = all_entries()

    with timed() as ours:
        tagger = Tagger(Lexicon(entries))
    with timed() as theirs:
        nlp = spacy.blank("en")
        matcher = PhraseMatcher(nlp.vocab, attr="LOWER")
        matcher.add("TERM", list(nlp.tokenizer.pipe(entry.english for entry in entries)))
    print(f"{len(entries):,} terms. Building: MedSum {ours.cpu:.2f} s, spaCy {theirs.cpu:.2f} s")
    gc.freeze()  # Or each side's collections would walk the other's terms.

    contenders: dict[str, Callable[[str], object]] = {
        "MedSum": lambda sentence: tagger.tag(sentence).slots,
        "spaCy": lambda sentence: matcher(nlp.tokenizer(sentence)),
    }
    # Both sides fill caches as they meet words, so the first text is reported apart.
    texts = {
        "first text after starting": corpus("mtsamples", 0, 400),
        "US dictations": corpus("mtsamples", 400, 400 + documents),
        "case reports": corpus("multiclinsum-large", 0, documents),
        "starter summaries": [pair.en for pair in starter_pairs()],
    }
    for name, sentences in texts.items():
        words = sum(len(sentence.split()) for sentence in sentences)
        seconds: dict[str, list[float]] = {contender: [] for contender in contenders}
        # Each sentence is seen once, and the two take turns, so both meet the same machine.
        for start in range(0, len(sentences), 500):
            for contender, tag in contenders.items():
                with timed() as timing:
                    for sentence in sentences[start : start + 500]:
                        tag(sentence)
                seconds[contender].append(timing.cpu)
        rates = ", ".join(f"{who} {words / sum(spent):,.0f}" for who, spent in seconds.items())
        print(f"{name}, {words:,} words. Words a CPU second: {rates}")


if __name__ == "__main__":
    main()
