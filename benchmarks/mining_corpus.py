"""The public corpora that the mining benchmarks read."""

from collections.abc import Iterator
from itertools import chain, islice

from benchmarks.common import json_rows
from summaries.splitting import split_summary

CORPORA = (
    "aci-bench",
    "e3c-en",
    "mts-dialog",
    "mtsamples",
    "multiclinsum-gold",
    "multiclinsum-large",
)


def texts(one_in: int = 1) -> Iterator[str]:
    """Every so-manyth document of each corpus."""
    rows = chain.from_iterable(json_rows(f"corpora/{name}.jsonl.gz") for name in CORPORA)
    return (row["text"] for row in islice(rows, 0, None, one_in))


def sentences(one_in: int = 1) -> Iterator[str]:
    for text in texts(one_in):
        yield from (s.text for section in split_summary(text) for s in section.sentences)
